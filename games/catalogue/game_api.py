"""What the catalogue knows of one game."""

from typing import Annotated

from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, operation
from games.catalogue import naming
from games.catalogue.flags import outside_tube
from games.catalogue.picker import GameCatalogue
from games.catalogue.shapes import Search
from games.engine.display.picker import Offer
from games.engine.rejections import Rejected
from games.engine.rules.kaps import Id, Kap
from games.leagues.roles import Role
from games.store.projector import heads, tables


class OfferQuery(Struct):
    seat: Annotated[int, Meta(ge=0, le=3)] = 0
    q: Search | None = None


class Offers(Endpoint):
    @operation(Role.SCOREKEEPER, query=OfferQuery, answer=list[Offer], name="game_offers")
    def get(self, query: OfferQuery) -> list[Offer]:
        """What may flip for `seat`, counted from 0: the rest of their registered tube or, without one, the first 200
        Kaps of the catalogue. With `q`, the first 200 of the whole catalogue that have it in their name."""
        if query.q is not None:
            return GameCatalogue(self.game).search(query.q)
        if query.seat >= len(self.game.player_ids):
            raise Rejected("no_such_seat", f"This game has {len(self.game.player_ids)} seats, counted from 0.")
        return GameCatalogue(self.game).offers(heads.peek(self.game), query.seat)


class KapOutsideTube(Struct):
    move: int
    player: str
    kap: Kap


class GameKapFacts(Struct):
    """`unnamed` are the Kaps that the log has no name for, and `names` what they have been called since, by id."""

    unnamed: list[Kap]
    names: dict[str, str]
    outside_tube: list[KapOutsideTube]


class KapNames(Struct, forbid_unknown_fields=True):
    """An empty name takes back an earlier one. With `to_catalogue`, new names join the league's catalogue."""

    names: dict[Id, Search]
    to_catalogue: bool = False


class GameKaps(Endpoint):
    def _facts(self) -> GameKapFacts:
        game = self.game
        flagged = outside_tube(game, tables.line(game))
        outside = [KapOutsideTube(each.move, game.player_ids[each.seat], each.kap) for each in flagged]
        return GameKapFacts(naming.unnamed(heads.peek(game)), naming.later_names(game), outside)

    @operation(answer=GameKapFacts, name="game_kaps")
    def get(self) -> GameKapFacts:
        """The Kaps recorded with no name, and those played from outside their owner's registered tube."""
        return self._facts()

    @operation(Role.SCOREKEEPER, body=KapNames, answer=GameKapFacts, name="game_kaps_name")
    def patch(self, body: KapNames) -> GameKapFacts:
        """Name Kaps that were recorded by their points alone. The log does not change."""
        naming.name_kaps(self.game, self.caller, body.names, body.to_catalogue)
        return self._facts()
