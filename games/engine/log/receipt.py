"""A receipt: the installation's signed word that a game's log had this head, and gave this result. It names nobody."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta

from games.engine.log.entries import Entry, Placed
from games.engine.log.errors import Unreadable, VerificationFailed
from games.engine.log.line import Line, line_of
from games.engine.log.signing import Signed
from games.engine.rules.record import Malformed, decode

RECEIPT_FORMAT = "slamopolis-receipt/1"
MAX_RECEIPT_BYTES = 16 * 1024


class SignedPlace(Placed, frozen=True, forbid_unknown_fields=True):
    pass


class Receipt(Signed, frozen=True, kw_only=True, tag=RECEIPT_FORMAT):
    result: Annotated[list[SignedPlace], Meta(min_length=2, max_length=4)]  # in playing order
    seat: Annotated[int, Meta(ge=0, le=3)]  # who confirmed it
    at: Annotated[datetime, Meta(tz=True)]


def write_receipt(receipt: Receipt) -> str:
    """One short line, as the file and its QR code hold the same text."""
    return msgspec.json.encode(receipt).decode()


def looks_like_receipt(data: bytes) -> bool:
    return len(data) <= MAX_RECEIPT_BYTES and b"slamopolis-receipt" in data and b'"entry"' not in data


def read_receipt(data: bytes) -> Receipt:
    """Raises `Unreadable` for what is not a receipt, and `VerificationFailed` for one whose signature fails."""
    if len(data) > MAX_RECEIPT_BYTES:
        raise Unreadable(f"it is larger than a receipt's limit of {MAX_RECEIPT_BYTES // 1024} KB")
    try:
        receipt = decode(data, Receipt)
    except Malformed as error:
        raise Unreadable(str(error)) from None
    receipt.check_signature()
    return receipt


def result_of(line: Line) -> list[SignedPlace] | None:
    """None unless the game is finished and stands."""
    if line.void or not line.finished:
        return None
    if line.result:
        return [SignedPlace(placed.rank, placed.circle) for placed in line.result]
    table = line.table()
    return list(map(SignedPlace, table.ranks or (), table.circles))


def check_extends(receipt: Receipt, entries: Sequence[Entry], hashes: Sequence[str]) -> None:
    """`entries` and `hashes` are of a log that has been verified."""
    signed = receipt.entries
    if receipt.game != entries[0].game:
        raise VerificationFailed("the receipt is for another game")
    if signed > len(entries):
        raise VerificationFailed(f"it is missing: the receipt was signed over {signed} entries", len(entries) + 1)
    if hashes[signed - 1] != receipt.head:
        raise VerificationFailed(
            "the receipt was signed over another head, so this entry or an earlier one was rewritten", signed
        )
    if result_of(line_of(entries[:signed])) != receipt.result or receipt.seat >= len(receipt.result):
        raise VerificationFailed("the result on the receipt is not the one that the log gives there", signed)
