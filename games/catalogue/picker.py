"""The picker's Kaps, from the league's catalogue and the tubes that a game's players brought."""

from typing import Any

from django.db.models import F
from django.urls import reverse

from games.catalogue import naming
from games.catalogue.kaps import FACTS
from games.catalogue.models import CatalogueKap
from games.engine.display.picker import CATALOGUE_OFFERS, KnownKaps, Offer, left_in
from games.engine.rules.table import Table
from games.leagues.names import folded
from games.store.log.models import Game

MOST_ON_A_PHONE = 5000


class GameCatalogue:
    """The `KapSource` of a stored game."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def later_names(self, table: Table) -> dict[str, str]:
        return naming.later_names(self.game, table) if naming.unnamed(table) else {}

    def offers(self, table: Table, seat: int) -> list[Offer]:
        """What is still in the seat's registered tube or, without one, the start of the catalogue. Both are by name."""
        tube = self.tube(seat)
        return self.search() if tube is None else left_in(tube, table, seat, self.later_names(table))

    def search(self, text: str = "", most: int = CATALOGUE_OFFERS) -> list[Offer]:
        found = CatalogueKap.objects.filter(league=self.game.league_id, folded__contains=folded(text))
        rows = found.order_by("folded").values_list("id", "photo", *FACTS, named=True)
        return [offer_of(self.game, row) for row in rows[:most]]

    def for_a_phone(self, table: Table) -> KnownKaps:
        tubes = {seat: tube for seat in range(len(table.seats)) if (tube := self.tube(seat)) is not None}
        return KnownKaps(self.search(most=MOST_ON_A_PHONE), tubes, self.later_names(table))

    def tube(self, seat: int) -> list[Offer] | None:
        brought = self.game.tubes.filter(game__seats__position=seat, game__seats__player=F("player"))
        return next((tube.offers for tube in brought), None)


def offer_of(game: Game, kap: Any, left: int | None = None) -> Offer:
    """`kap` is a `CatalogueKap` or its values. The photo is under the game, which is all that a scoring link opens."""
    photo = reverse("picker-photo", args=[game.uuid, kap.id]) if kap.photo else None
    return Offer(kap.name, kap.attack, kap.defense, kap.kind, kap.statement, photo, left)
