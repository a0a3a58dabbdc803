"""Between the database and the log file."""

from typing import NamedTuple

from games.engine.log.logfile import Head, SealedText, VerifiedLog, verify_log, write_log
from games.engine.log.signing import sign
from games.leagues.readers import short_names
from games.store.log import repository, sql
from games.store.log.columns import as_hex
from games.store.log.keys import signing_key
from games.store.log.models import Game, Seal


class ReadLog(NamedTuple):
    """`rows` and `seals` are for `drafts.from_log`. `log` has the game's id, signer and names."""

    rows: list[repository.Row]
    seals: list[Seal]
    log: VerifiedLog


def texts_of(game: Game) -> dict[str, SealedText]:
    """A visitor finds none, as with `Seal.objects`."""
    rows = [] if short_names() else sql.fetch("SELECT digest, salt, text FROM log_seal WHERE game_id = %s", [game.pk])
    return {as_hex(digest): SealedText(as_hex(salt), text) for digest, salt, text in rows}


def body_of(row: repository.Row) -> bytes:
    """SQLite gives text back where someone has edited a body with SQL's string functions."""
    body: bytes | str = row.body
    return body.encode() if isinstance(body, str) else body


def export_log(game: Game) -> bytes:
    rows = repository.rows(game)
    head = sign(Head(game=game.uuid, entries=len(rows), head=rows[-1].hash), signing_key())
    return write_log([(body_of(row), row.hash) for row in rows], texts_of(game), head)


def read_log(data: bytes) -> ReadLog:
    """Raises `Unreadable` for what is not a log, and `VerificationFailed` for a log that fails verification."""
    log = verify_log(data)
    rows = [repository.row_of(entry, body=body) for entry, body in zip(log.entries, log.bodies, strict=True)]
    return ReadLog(rows, [Seal(digest=key, salt=each.salt, text=each.text) for key, each in log.texts.items()], log)
