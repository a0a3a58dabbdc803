"""The picker's Kaps, from the league's catalogue and the tubes that a game's players brought."""

from django.urls import reverse

from games.catalogue import naming
from games.catalogue.models import CatalogueKap
from games.engine.display.picker import Offer, left_in
from games.engine.rules.table import Table
from games.leagues.names import folded
from games.store.log.models import Game

CATALOGUE_OFFERS = 200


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

    def search(self, text: str = "") -> list[Offer]:
        found = CatalogueKap.objects.filter(league=self.game.league_id, folded__contains=folded(text))
        return [offer_of(self.game, kap) for kap in found.order_by("folded")[:CATALOGUE_OFFERS]]

    def tube(self, seat: int) -> list[Offer] | None:
        player = self.game.seats.filter(position=seat).values("player")
        brought = self.game.tubes.filter(player__in=player).first()
        return brought.offers if brought else None


def offer_of(game: Game, kap: CatalogueKap, left: int | None = None) -> Offer:
    # The photo's address is under the game, which is all that a scoring link's holder may see.
    photo = reverse("picker-photo", args=[game.uuid, kap.pk]) if kap.photo else None
    return Offer(kap.name, kap.attack, kap.defense, kap.kind, kap.statement, photo, left)
