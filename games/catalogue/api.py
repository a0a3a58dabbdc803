"""The catalogue and tubes."""

from collections import Counter
from io import BytesIO
from typing import Annotated, Literal
from uuid import UUID

from django.db.models import Q
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from games import pictures
from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.catalogue import kaps, tubes
from games.catalogue.models import MAX_STATEMENT, MAX_TUBE, CatalogueKap, Tube
from games.leagues.names import MAX_NAME
from games.leagues.roles import Role
from games.rules.kaps import Points
from games.service.rejections import Rejected

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Search = Annotated[str, Meta(max_length=MAX_NAME)]
KapKind = Literal["character", "action"]
Words = Annotated[str, Meta(max_length=MAX_STATEMENT)]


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
    """A JPEG, PNG, WebP or GIF file in base64. It is stored, and comes back, as a JPEG with no metadata."""

    image: bytes


def kap_listed(kap: CatalogueKap) -> KapListed:
    return KapListed(kap.pk, kap.name, kap.attack, kap.defense, kap.kind, kap.statement, bool(kap.photo))


class Kaps(Endpoint):
    @operation(query=KapFilters, answer=Paged[KapListed], name="kaps_list")
    def get(self, query: KapFilters) -> Paged[KapListed]:
        """The catalogue, by name. `q` is any part of a name."""
        rows = kaps.search(self.league, query.q)
        return self.paged(rows.filter(kind=query.kind) if query.kind else rows, query, kap_listed, "folded")

    @operation(Role.SCOREKEEPER, body=NewKap, answer=KapListed, status=201, name="kaps_create")
    def post(self, body: NewKap) -> KapListed:
        """Add a Kap to the catalogue."""
        return kap_listed(kaps.save(kaps.describe(CatalogueKap(league=self.league), *structs.astuple(body))))


class OneKap(Endpoint):
    @operation(answer=KapListed, name="kap_read")
    def get(self, kap: UUID) -> KapListed:
        """One Kap of the catalogue."""
        return kap_listed(get_object_or_404(self.league.kaps, pk=kap))

    @operation(Role.SCOREKEEPER, body=KapChanges, answer=KapListed, name="kap_change")
    def patch(self, kap: UUID, body: KapChanges) -> KapListed:
        """Change a Kap. Games that have started keep it as it was."""
        found = get_object_or_404(self.league.kaps, pk=kap)
        facts = {fact: getattr(found, fact) if new is UNSET else new for fact, new in structs.asdict(body).items()}
        return kap_listed(kaps.save(kaps.describe(found, **facts)))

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
        try:
            kaps.set_photo(found, pictures.cleaned(BytesIO(body.image), kaps.PHOTO_SIDE))
        except pictures.BadPicture as error:
            raise Rejected("bad_picture", str(error)) from None
        return kap_listed(found)

    @operation(Role.SCOREKEEPER, status=204, name="kap_photo_remove")
    def delete(self, kap: UUID) -> None:
        """Remove the Kap's photo."""
        kaps.set_photo(get_object_or_404(self.league.kaps, pk=kap), None)


class TubeCount(Struct, forbid_unknown_fields=True):
    kap: UUID
    count: Annotated[int, Meta(ge=1, le=MAX_TUBE)] = 1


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
    held = [TubeHolding(kap_listed(kap), count) for kap, count in tubes.counts_of(tube).items()]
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
        tubes.require_keeper(self.caller, player)
        return _tube_state(tubes.save(Tube(player=player.person), body.name, _counts(self, body.kaps)))


class OneTube(Endpoint):
    def _kept(self, id: UUID) -> Tube:
        tube = get_object_or_404(tubes.of_league(self.league), pk=id)
        tubes.require_keeper(self.caller, tube.player)
        return tube

    @operation(Role.PLAYER, answer=TubeState, name="tube_read")
    def get(self, tube: UUID) -> TubeState:
        """A tube and what it holds."""
        return _tube_state(get_object_or_404(tubes.of_league(self.league), pk=tube))

    @operation(Role.PLAYER, body=TubeChanges, answer=TubeState, name="tube_change")
    def patch(self, tube: UUID, body: TubeChanges) -> TubeState:
        """Change a tube. Games that have started keep it as it was."""
        found = self._kept(tube)
        counts = tubes.counts_of(found) if body.kaps is None else _counts(self, body.kaps)
        return _tube_state(tubes.save(found, body.name or found.name, counts))

    @operation(Role.PLAYER, status=204, name="tube_remove")
    def delete(self, tube: UUID) -> None:
        """Delete a tube. Games that have started keep it."""
        tubes.remove(self._kept(tube))
