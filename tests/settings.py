"""The real settings, on a throw-away data folder. DATABASE_URL picks PostgreSQL, as it does for the product."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

os.environ["SLAMOPOLIS_DATA"] = _folder = tempfile.mkdtemp(prefix="slamopolis-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
# Playwright's synchronous API runs an event loop in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from slamopolis.settings import *  # noqa: E402, F403
from slamopolis.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
PYODIDE_DIR = Path(_folder)  # empty, so that only tests with the `engine` fixture wait for it to start
WHITENOISE_AUTOREFRESH = True  # or each test's client would list every static file
DATABASES["default"]["CONN_MAX_AGE"] = 0  # the live server makes a thread for each connection
if DATABASES["default"]["ENGINE"] == "slamopolis.sqlite":
    # A file, so that threads lock it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
