"""Keeps one-time links out of the logs. Every address that holds a secret starts with /link/<kind>/."""

import logging
import re

_SECRET = re.compile(r"(/link/[\w-]+/)\S+")


class HideSecrets(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = _SECRET.sub(r"\1[hidden]", record.getMessage()), None
        return True
