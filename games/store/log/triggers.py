"""Makes the database itself refuse to change history.

The triggers are installed after every `migrate` and not in a migration: SQLite drops a table's triggers whenever Django
alters it, and cannot rebuild a table while another's trigger names it.
"""

from django.db import connection

REFUSAL = "the log is append-only"
_PUBLISHED = "NOT (SELECT staged FROM log_game WHERE id = OLD.game_id)"

# Name, event, table, and the condition under which the event is refused.
_GUARDS = [
    ("entry_never_updated", "UPDATE", "log_entry", "TRUE"),
    ("entry_never_deleted", "DELETE", "log_entry", _PUBLISHED),
    ("game_stays_published", "UPDATE OF staged", "log_game", "NEW.staged AND NOT OLD.staged"),
]


def _sqlite() -> list[str]:
    # INSERT OR REPLACE deletes without firing delete triggers, unless the connection asks for them.
    replaces = "EXISTS (SELECT 1 FROM log_entry WHERE game_id = NEW.game_id AND number = NEW.number)"
    rekeys = "NEW.key IS NOT NULL AND EXISTS (SELECT 1 FROM log_entry WHERE game_id = NEW.game_id AND key = NEW.key)"
    return [
        f"CREATE TRIGGER IF NOT EXISTS {name} BEFORE {event} ON {table} WHEN {condition} "
        f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
        for name, event, table, condition in [
            *_GUARDS,
            ("entry_never_replaced", "INSERT", "log_entry", f"{replaces} OR {rekeys}"),
        ]
    ]


def _postgresql() -> list[str]:
    guards = [(*guard, "ROW") for guard in _GUARDS]
    return [
        f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF {condition} THEN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END IF; "
        f"RETURN COALESCE(NEW, OLD); END $$; "
        f"CREATE OR REPLACE TRIGGER {name} BEFORE {event} ON {table} FOR EACH {each} EXECUTE FUNCTION {name}()"
        for name, event, table, condition, each in [
            *guards,
            ("entry_never_truncated", "TRUNCATE", "log_entry", "TRUE", "STATEMENT"),
        ]
    ]


def install(**_: object) -> None:
    if "log_entry" not in connection.introspection.table_names():
        return
    with connection.cursor() as cursor:
        for statement in _sqlite() if connection.vendor == "sqlite" else _postgresql():
            cursor.execute(statement)


def remove(plan: object = True, **_: object) -> None:
    """`plan` is the migrations that are about to run."""
    if plan and connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for name in [*(guard[0] for guard in _GUARDS), "entry_never_replaced"]:
                cursor.execute(f"DROP TRIGGER IF EXISTS {name}")
