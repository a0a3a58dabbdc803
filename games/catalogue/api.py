"""The calls for the catalogue, registered tubes, and one game's Kaps."""

from collections import Counter
from io import BytesIO
from typing import Annotated
from uuid import UUID

from django.db.models import Q
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from games.api.endpoints import Endpoint, Paged, Paging, matching, operation, shaped
from games.catalogue import kaps, naming, tubes
from games.catalogue.kaps import Count, KapKind, Name, Search, Words
from games.catalogue.models import MAX_TUBE, CatalogueKap, Tube
from games.catalogue.picker import GameCatalogue
from games.catalogue.tubes import outside_tube
from games.common import pictures
from games.engine.display.picker import Offer
from games.engine.rejections import Rejected
from games.engine.rules.kaps import Id, Kap, Points
from games.leagues.roles import Role
from games.store.projector import table_cache, tables


class NewKap(Struct, forbid_unknown_fields=True):
    name: Name
    attack: Points
    defense: Points
    kind: KapKind = "character"
    statement: Words = ""


class KapChanges(Struct, forbid_unknown_fields=True):
    name: Name | UnsetType = UNSET
    attack: Points | UnsetType = UNSET
    defense: Points | UnsetType = UNSET
    kind: KapKind | UnsetType = UNSET
    statement: Words | UnsetType = UNSET


class KapListed(Struct):
    id: UUID
    name: str
    attack: int
    defense: int
    kind: str
    statement: str
    has_photo: bool


class KapFilters(Paging):
    q: Search = ""
    kind: KapKind | None = None


class KapPhoto(Struct, forbid_unknown_fields=True):
    """A JPEG, HEIC, PNG, WebP or GIF file in base64. It is stored, and comes back, as a JPEG with no metadata."""

    image: bytes


def _kap_listed(kap: CatalogueKap) -> KapListed:
    return shaped(KapListed, kap, has_photo=bool(kap.photo))


class Kaps(Endpoint):
    @operation(query=KapFilters, answer=Paged[KapListed], name="kaps_list")
    def get(self, query: KapFilters) -> Paged[KapListed]:
        """The catalogue, by name. `q` is any part of a name."""
        return self.paged(matching(kaps.search(self.league, query.q), kind=query.kind), query, _kap_listed, "folded")

    @operation(Role.SCOREKEEPER, body=NewKap, answer=KapListed, status=201, name="kaps_create")
    def post(self, body: NewKap) -> KapListed:
        """Add a Kap to the catalogue."""
        return _kap_listed(kaps.save(kaps.describe(CatalogueKap(league=self.league), *structs.astuple(body))))


class OneKap(Endpoint):
    @operation(answer=KapListed, name="kap_read")
    def get(self, kap: UUID) -> KapListed:
        """One Kap of the catalogue."""
        return _kap_listed(get_object_or_404(self.league.kaps, pk=kap))

    @operation(Role.SCOREKEEPER, body=KapChanges, answer=KapListed, name="kap_change")
    def patch(self, kap: UUID, body: KapChanges) -> KapListed:
        """Change a Kap. Games in play offer it as corrected, and no recorded move changes."""
        found = get_object_or_404(self.league.kaps, pk=kap)
        facts = {fact: getattr(found, fact) if new is UNSET else new for fact, new in structs.asdict(body).items()}
        return _kap_listed(kaps.save(kaps.describe(found, **facts)))

    @operation(Role.SCOREKEEPER, status=204, name="kap_remove")
    def delete(self, kap: UUID) -> None:
        """Remove a Kap that is in no registered tube."""
        kaps.remove(get_object_or_404(self.league.kaps, pk=kap))


class Photo(Endpoint):
    @operation(answer=KapPhoto, name="kap_photo_read")
    def get(self, kap: UUID) -> KapPhoto:
        """The Kap's photo."""
        return KapPhoto(pictures.read_or_404(get_object_or_404(self.league.kaps.exclude(photo=""), pk=kap).photo))

    @operation(Role.SCOREKEEPER, body=KapPhoto, answer=KapListed, name="kap_photo_set")
    def post(self, kap: UUID, body: KapPhoto) -> KapListed:
        """Give the Kap a photo, in place of any that it has."""
        found = get_object_or_404(self.league.kaps, pk=kap)
        kaps.set_photo(found, pictures.cleaned(BytesIO(body.image), kaps.PHOTO_SIDE))
        return _kap_listed(found)

    @operation(Role.SCOREKEEPER, status=204, name="kap_photo_remove")
    def delete(self, kap: UUID) -> None:
        """Remove the Kap's photo."""
        kaps.set_photo(get_object_or_404(self.league.kaps, pk=kap), None)


class TubeCount(Struct, forbid_unknown_fields=True):
    kap: UUID
    count: Count = 1


Contents = Annotated[list[TubeCount], Meta(max_length=MAX_TUBE)]


class NewTube(Struct, forbid_unknown_fields=True):
    player: UUID
    name: Name
    kaps: Contents


class TubeChanges(Struct, forbid_unknown_fields=True):
    """`kaps` replaces all that the tube holds."""

    name: Name | None = None
    kaps: Contents | None = None


class TubeListed(Struct):
    id: UUID
    player: UUID
    player_name: str
    name: str
    size: int


class TubeHolding(Struct):
    kap: KapListed
    count: int


class TubeState(TubeListed):
    kaps: list[TubeHolding]


class TubeFilters(Paging):
    q: Search = ""
    player: UUID | None = None


def _tube_listed(tube: Tube) -> TubeListed:
    return TubeListed(tube.pk, tube.player.person.pk, tube.player.person.name, tube.name, tube.size)


def _tube_state(tube: Tube) -> TubeState:
    held = [TubeHolding(_kap_listed(kap), count) for kap, count in tubes.counts_of(tube).items()]
    return TubeState(**structs.asdict(_tube_listed(tube)), kaps=held)


def _counts(endpoint: Endpoint, contents: list[TubeCount]) -> dict[CatalogueKap, int]:
    found, counts = endpoint.league.kaps.in_bulk([each.kap for each in contents]), Counter[CatalogueKap]()
    for each in contents:
        if each.kap not in found:
            raise Rejected("unknown_kap", f"This league’s catalogue has no Kap {each.kap}.")
        counts[found[each.kap]] += each.count
    return counts


class Tubes(Endpoint):
    @operation(Role.PLAYER, query=TubeFilters, answer=Paged[TubeListed], name="tubes_list")
    def get(self, query: TubeFilters) -> Paged[TubeListed]:
        """Registered tubes, the latest used first. `q` is any part of a tube's or a player's name."""
        rows = tubes.search(self.league, query.q)
        if query.player:
            rows = rows.filter(Q(player=query.player) | Q(player__merged_into=query.player))
        return self.paged(rows, query, _tube_listed, "-used_at")

    @operation(Role.PLAYER, body=NewTube, answer=TubeState, status=201, name="tubes_create")
    def post(self, body: NewTube) -> TubeState:
        """Register a tube: your own or, as a scorekeeper, anyone's."""
        if not (player := self.league.players.filter(pk=body.player, erased=False).first()):
            raise Rejected("unknown_player", f"This league has no player {body.player}.")
        tubes.require_may_change(self.caller, player)
        return _tube_state(tubes.save(Tube(player=player.person), body.name, _counts(self, body.kaps)))


class OneTube(Endpoint):
    def _changeable(self, id: UUID) -> Tube:
        tube = get_object_or_404(tubes.of_league(self.league), pk=id)
        tubes.require_may_change(self.caller, tube.player)
        return tube

    @operation(Role.PLAYER, answer=TubeState, name="tube_read")
    def get(self, tube: UUID) -> TubeState:
        """A tube and what it holds."""
        return _tube_state(get_object_or_404(tubes.of_league(self.league), pk=tube))

    @operation(Role.PLAYER, body=TubeChanges, answer=TubeState, name="tube_change")
    def patch(self, tube: UUID, body: TubeChanges) -> TubeState:
        """Change a tube. Games that have started keep it as it was."""
        found = self._changeable(tube)
        counts = tubes.counts_of(found) if body.kaps is None else _counts(self, body.kaps)
        return _tube_state(tubes.save(found, body.name or found.name, counts))

    @operation(Role.PLAYER, status=204, name="tube_remove")
    def delete(self, tube: UUID) -> None:
        """Delete a tube. Games that have started keep it."""
        tubes.remove(self._changeable(tube))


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
        return GameCatalogue(self.game).offers(table_cache.peek(self.game), query.seat)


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
        return GameKapFacts(naming.unnamed(table_cache.peek(game)), naming.later_names(game), outside)

    @operation(answer=GameKapFacts, name="game_kaps")
    def get(self) -> GameKapFacts:
        """The Kaps recorded with no name, and those played from outside their owner's registered tube."""
        return self._facts()

    @operation(Role.SCOREKEEPER, body=KapNames, answer=GameKapFacts, name="game_kaps_name")
    def patch(self, body: KapNames) -> GameKapFacts:
        """Name Kaps that were recorded by their points alone. The log does not change."""
        naming.name_kaps(self.game, self.caller, body.names, body.to_catalogue)
        return self._facts()
