"""The Kaps to offer a scorekeeper when one flips. It runs at every recorded move, so it is plain SQL and cached."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from uuid import UUID

from msgspec import Struct, json, structs

from games.catalogue import kaps
from games.catalogue.models import BroughtTube, CatalogueKap
from games.catalogue.naming import later_names
from games.engine.rules.kaps import Kap
from games.engine.rules.table import Table
from games.leagues.names import folded
from games.store.log import sql
from games.store.log.models import Game

CATALOGUE_OFFERS = 200

Design = tuple[str, int, int]

_BROUGHT = """
SELECT tube.id FROM catalogue_broughttube AS tube
JOIN projector_seat AS seat ON seat.game_id = tube.game_id AND seat.player_id = tube.player_id
WHERE tube.game_id = %s AND seat.position = %s
"""
_CATALOGUE = """
SELECT name, attack, defense, kind, statement, photo, id FROM catalogue_cataloguekap
WHERE league_id = %s ORDER BY folded LIMIT %s
"""


class Offer(Struct, frozen=True, omit_defaults=True, gc=False):
    """`left` is how many the player's registered tube still holds, and is absent for a Kap from the catalogue."""

    name: str
    attack: int
    defense: int
    kind: str = "character"
    statement: str = ""
    photo: str | None = None  # an address
    left: int | None = None


def offers(game: Game, table: Table, seat: int) -> list[Offer]:
    """What is still in the seat's registered tube or, without one, the start of the catalogue. Both are by name."""
    if (tube := registered(game, seat)) is None:
        rows = sql.fetch(_CATALOGUE, [game.league_id, CATALOGUE_OFFERS])
        return [
            Offer(name, attack, defense, kind, statement, _photo_url(game, id) if photo else None)
            for name, attack, defense, kind, statement, photo, id in rows
        ]
    flipped = [table.kaps[kap] for kap, owner in table.owners.items() if owner == seat]
    played = Counter(designs(flipped, {} if all(kap.name for kap in flipped) else later_names(game, table)))
    return [
        structs.replace(offer, left=count - played[design]) if design in played else offer
        for design, (offer, count) in tube.items()
        if count > played.get(design, 0)
    ]


def search(game: Game, text: str) -> list[Offer]:
    """For a Kap that `offers` leaves out: from outside the tube, or from further on in a long catalogue."""
    return [offer_of(game, kap) for kap in kaps.search(game.league, text)[:CATALOGUE_OFFERS]]


def registered(game: Game, seat: int) -> dict[Design, tuple[Offer, int]] | None:
    """The tube that the seat brought, which must not be changed."""
    found = sql.fetch(_BROUGHT, [game.pk, seat])
    return _contents(found[0][0]) if found else None


@lru_cache(256)
def _contents(tube: UUID | str) -> dict[Design, tuple[Offer, int]]:
    held = json.decode(BroughtTube.objects.get(pk=tube).contents, type=list[Offer])
    return {(_folded(each.name), each.attack, each.defense): (each, each.left or 0) for each in held}


_folded = lru_cache(8192)(folded)


def designs(played: Iterable[Kap], names: dict[str, str]) -> list[Design]:
    """A played Kap is one of a tube's when its name and both its points match."""
    return [(_folded(kap.name or names.get(kap.id, "")), kap.attack, kap.defense) for kap in played]


def offer_of(game: Game, kap: CatalogueKap, left: int | None = None) -> Offer:
    photo = _photo_url(game, kap.pk) if kap.photo else None
    return Offer(kap.name, kap.attack, kap.defense, kap.kind, kap.statement, photo, left)


def _photo_url(game: Game, kap: UUID | str) -> str:
    # Under the game, which is all that a scoring link's holder may see. `reverse` would cost more than the query.
    return f"/games/{game.uuid}/kaps/{UUID(str(kap))}/photo/"
