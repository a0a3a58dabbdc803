"""The Kaps to offer a scorekeeper when one flips."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from games.engine.names import folded
from games.engine.rules.kaps import Kap
from games.engine.rules.table import Table

CATALOGUE_OFFERS = 200

Design = tuple[str, int, int]

_folded = lru_cache(8192)(folded)


class Offer(Struct, frozen=True, omit_defaults=True, gc=False):
    """`left` is how many the player's registered tube still holds, and is absent for a Kap from the catalogue."""

    name: str
    attack: int
    defense: int
    kind: str = "character"
    statement: str = ""
    photo: str | None = None  # an address
    left: int | None = None


class KapSource(Protocol):
    """What is known of a game's Kaps outside its log. `table` is the game's latest."""

    def later_names(self, table: Table) -> Mapping[str, str]: ...
    def offers(self, table: Table, seat: int) -> list[Offer]: ...


class KnownKaps(Struct):
    """A `KapSource` that is plain data. `tubes` is by seat, and `names` by Kap id."""

    catalogue: list[Offer] = []
    tubes: dict[int, list[Offer]] = {}
    names: dict[str, str] = {}

    def later_names(self, table: Table) -> Mapping[str, str]:
        return self.names

    def offers(self, table: Table, seat: int) -> list[Offer]:
        return left_in(self.tubes[seat], table, seat, self.names) if seat in self.tubes else self.search()

    def search(self, text: str = "") -> list[Offer]:
        wanted = folded(text)
        return list(islice((offer for offer in self.catalogue if wanted in _folded(offer.name)), CATALOGUE_OFFERS))


def design(kap: Kap | Offer, later_name: str = "") -> Design:
    """A played Kap is one of a tube's when its name and both its points match."""
    return _folded(kap.name or later_name), kap.attack, kap.defense


def left_in(tube: list[Offer], table: Table, seat: int, later_names: Mapping[str, str]) -> list[Offer]:
    played = Counter(design(table.kaps[id], later_names.get(id, "")) for id in table.owned(seat, table.kaps))
    counted = (replace(offer, left=(offer.left or 0) - played[design(offer)]) for offer in tube)
    return [offer for offer in counted if (offer.left or 0) > 0]
