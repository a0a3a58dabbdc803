"""What an operator with the database and the signing key can do to a log."""

import json
from uuid import UUID

from games.engine.log.entries import hash_of
from games.engine.log.logfile import Head, write_log
from games.engine.log.signing import sign
from games.store.log.keys import signing_key


def entries_of(log):
    return [json.loads(line)["entry"] for line in log.splitlines()[:-1]]


def resigned(entries):
    """The entries as a log file with a whole chain and a good signature."""
    rows, previous = [], None
    for entry in entries:
        body = json.dumps(entry | {"previous": previous}).encode()
        previous = hash_of(body)
        rows.append((body, previous))
    return write_log(rows, {}, sign(Head(game=UUID(_game(entries)), entries=len(rows), head=previous), signing_key()))


def _game(entries):
    return next(entry["game"] for entry in reversed(entries) if len(str(entry.get("game"))) == 36)
