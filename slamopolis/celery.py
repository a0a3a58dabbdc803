"""The Celery app. Without Redis its queue lives inside the one worker, which fills it by sweeping."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slamopolis.settings")

app = Celery("slamopolis")
app.set_default()
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost",
    broker_connection_max_retries=None,
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.05},
    # The in-memory transport acknowledges only every two seconds, so with a prefetch limit it would stall.
    worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
app.autodiscover_tasks()
