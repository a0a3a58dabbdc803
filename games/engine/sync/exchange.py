"""What a phone and the server send each other."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct
from msgspec.structs import replace

from games.engine.display.picker import KnownKaps
from games.engine.log.entries import Actor, Correction, Entry, Seated, ZonedTime
from games.engine.messages import AnyWrite, Count
from games.engine.storage import Holds

MOST_WRITES = 1000


class Facts(Struct):
    """What scoring needs from outside the log."""

    actor: Actor
    names: list[str]
    ids: list[str]
    kaps: KnownKaps
    holds: Holds


class Push(Struct, tag="push", forbid_unknown_fields=True):
    """The phone has the first `version` entries. The last was written `last_at`, which tells a log that has since
    been restored from a backup. `facts_tag` is that of the facts it has, or null if it wants none."""

    version: Count
    last_at: ZonedTime | None
    sent_at: ZonedTime
    writes: Annotated[list[AnyWrite], Meta(max_length=MOST_WRITES)]
    facts_tag: str | None


class HandOver(Struct, tag="hand_over", forbid_unknown_fields=True):
    """The whole queue of a phone whose engine no longer starts, for the server to merge."""

    sent_at: ZonedTime
    writes: Annotated[list[AnyWrite], Meta(min_length=1)]


class Refused(Struct):
    key: str
    code: str
    message: str


class Pull(Struct, omit_defaults=True):
    """`entries` are those that the phone lacks, or the whole log if it does not start as the phone's does."""

    now: datetime
    entries: list[Entry]
    refused: Refused | None = None
    facts: Facts | None = None
    facts_tag: str = ""


def for_phone(entry: Entry, holder: Actor | None) -> Entry:
    """Without other people's ids, a ruling's reason and dispute, or seals, none of which the entry page shows."""
    actor = entry.actor if entry.actor == holder else Actor(entry.actor.kind)
    shown = replace(entry, actor=actor, previous=None, phone_at=None, waited=None)
    if entry.correction:
        shown.correction = Correction(entry.correction.kind)
    if entry.setup:
        nobody = [Seated(UUID(int=0), "")] * len(entry.setup.players)
        shown.setup = replace(entry.setup, players=nobody, origin=None, sealed_origin=None)
    return shown
