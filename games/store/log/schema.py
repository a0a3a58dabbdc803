"""The log's triggers and view, which are installed after every `migrate` and not in a migration.

SQLite drops a table's triggers whenever Django alters it, and cannot rebuild a table while another's trigger names it.
"""

from collections.abc import Sequence

from django.db import connection

from games.store.log import adding, triggers


def install(**_: object) -> None:
    if "log_entry" in connection.introspection.table_names():
        triggers.install()
        adding.install()


def remove(plan: Sequence[object], **_: object) -> None:
    if plan:
        triggers.remove()
        adding.remove()
