"""A real `slamopolis serve`, with its worker, on the test's own database, so that `club` can set the scene."""

import os
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection


def share_database(installation):
    """The test needs `transactional_db`."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    installation.env |= {"DATABASE_URL": url, "SLAMOPOLIS_DATA": str(settings.DATA_DIR)}


def serve_club(installation):
    share_database(installation)
    installation.serve()
    return installation.url
