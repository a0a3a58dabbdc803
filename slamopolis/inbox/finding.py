"""A reader's whole inbox."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from slamopolis.inbox.for_officials import ClaimWaiting, DisputeWaiting, ImportWaiting, PostsFailing, TableWaiting
from slamopolis.inbox.for_players import CorrectionProposed, GameCalled, GameDisputed, ResultToConfirm, ScoreSent
from slamopolis.inbox.item import Item
from slamopolis.inbox.readers import Reader
from slamopolis.inbox.rulings import RulingMade


def items_of(reader: Reader) -> list[Item[Any]]:
    """The most pressing kind first."""
    plays, caller = bool(reader.player), reader.caller
    kinds: list[tuple[type[Item[Any]], bool]] = [
        (GameCalled, plays),
        (ScoreSent, plays),
        (TableWaiting, caller.may_referee),
        (DisputeWaiting, caller.may_referee),
        (CorrectionProposed, plays),
        (RulingMade, plays or bool(reader.account)),
        (GameDisputed, plays),
        (ResultToConfirm, plays),
        (ClaimWaiting, caller.may_organise),
        (ImportWaiting, caller.may_organise),
        (PostsFailing, caller.may_organise),
    ]
    return [item for kind, theirs in kinds if theirs for item in kind.find(reader)]


def all_items(readers: Iterable[Reader]) -> list[Item[Any]]:
    return [item for reader in readers for item in items_of(reader)]


def version(items: Iterable[Item[Any]]) -> str:
    return sha256(" ".join(each.id for each in items).encode()).hexdigest()[:16]


def mark_read(readers: Iterable[Reader], id: str) -> bool:
    """Only a ruling is cleared by reading it. Says whether there was such an item."""
    for reader in readers:
        for item in RulingMade.find(reader):
            if item.id == id:
                item.mark_read()
                return True
    return False
