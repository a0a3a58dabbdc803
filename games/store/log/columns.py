"""Columns that are stored in fewer bytes than they are read in."""

import zlib
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    Column = models.Field[Any, Any]
else:
    Column = models.Field

PACKED = b"\x01"  # no JSON starts with it
_WINDOW = -11  # 2 kB, with no header
# What first entries usually hold. Never change it: they cannot be unpacked without it. Another needs a mark of its own.
_USUAL = (
    b'"simulated":true,"sealed_origin":"","id":"actor":{"kind":"account","id":"token"link"pass"circle":null},'
    b'{"after":0,"setup":{"format":1,"rules":1,"played_at":"2026-01-01T12:00:00Z","players":[{"player":"","name":""},'
    b'{"player":""}],"tube_size":null,"options":{"chill_chain":false,"counter_attacks":true,"battle_slams":"alternate",'
    b'"confrontations":"groups","ties":"standoff","spoils":"all","grand_slammer":"battle","mercenary_stacks":8},'
    b'"origin":"result:","local_offset":0},"result":[{"rank":1,"circle":1},{"rank":2,"circle":2}],"game":"",'
    b'"number":1,"at":"2026-01-01T00:00:00.000000Z","actor":{"kind":"import"},"previous":null}'
)


def pack(body: bytes) -> bytes:
    """For a log's first entry, which is all that a bare result has, and is mostly the same in every game."""
    packer = zlib.compressobj(wbits=_WINDOW, memLevel=6, strategy=zlib.Z_FILTERED, zdict=_USUAL)
    return PACKED + packer.compress(body) + packer.flush()


def unpack(stored: bytes) -> bytes:
    """What was not packed comes back as it is. So does what is damaged, which then fails its hash."""
    if stored[:1] != PACKED:
        return stored
    try:
        return zlib.decompressobj(_WINDOW, _USUAL).decompress(stored[1:])
    except zlib.error:
        return stored


class Body(models.BinaryField):
    def from_db_value(self, value: bytes, *_: object) -> bytes:
        return unpack(value)


def as_hex(stored: bytes | str) -> str:
    """SQLite gives text back where someone has written text."""
    return stored if isinstance(stored, str) else stored.hex()


class Hex(Column):
    """Hex digits, stored in half the bytes."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else bytes.fromhex(value)

    def from_db_value(self, value: bytes | None, *_: object) -> str | None:
        return None if value is None else as_hex(value)
