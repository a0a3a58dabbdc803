import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slamopolis.settings")
application = get_wsgi_application()
# Loads every view and compiles every address now. A move would otherwise wait while the first dashboard did that.
get_resolver().reverse_dict  # noqa: B018
