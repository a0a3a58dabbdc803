"""The calls for registered tubes."""

from collections import Counter
from typing import Annotated
from uuid import UUID

from django.db.models import Q
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct, structs

from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.catalogue import tubes
from games.catalogue.kap_api import KapListed, kap_listed
from games.catalogue.models import MAX_TUBE, CatalogueKap, Tube
from games.catalogue.shapes import Count, Name, Search
from games.engine.rejections import Rejected
from games.leagues.roles import Role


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
