"""The loop in each worker that queues whatever the database says is due."""

import logging
import time
from typing import NoReturn

from django.db import connection

from games.common.background import SWEEPERS

EVERY = 0.25
AFTER_FAILURE = 2.0

log = logging.getLogger(__name__)


def sweep_forever() -> NoReturn:
    while True:
        time.sleep(EVERY)
        for sweeper in SWEEPERS:
            try:
                sweeper()
            except Exception as error:  # the database or the broker is away, and the sweep must outlive that
                log.warning("%s failed and will be tried again: %r", sweeper.__name__, error)
                connection.close()
                time.sleep(AFTER_FAILURE)
