"""Whose inbox it is: an account in one of its leagues, a pass, or an API token."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.log.entries import Actor
from games.leagues.models import League, Membership, Player
from games.leagues.roles import Role
from games.people.players import rows_of
from games.store.projector.models import Seat
from games.store.service.callers import Caller


@dataclass
class Reader:
    league: League
    caller: Caller
    player: Player | None = None  # whom they act as, unmerged

    @property
    def account(self) -> UUID | None:
        """Signed in. A token is not its issuer in person."""
        return self.caller.account if self.caller.actor and self.caller.actor.kind == "account" else None

    @cached_property
    def rows(self) -> list[UUID]:
        return list(rows_of(self.player).values_list("pk", flat=True)) if self.player else []

    def sits_in(self, game: str = "game") -> Exists:
        return Exists(Seat.objects.filter(game=OuterRef(game), player__in=self.rows))


def of_members(memberships: QuerySet[Membership]) -> list[Reader]:
    found = list(memberships.filter(league__archived=False).select_related("league").order_by("league__name"))
    leagues, accounts = {each.league_id for each in found}, {each.account_id for each in found}
    players = Player.objects.filter(league__in=leagues, account__in=accounts, merged_into=None)
    own = {(each.league_id, each.account_id): each for each in players}
    return [
        Reader(
            each.league,
            Caller(Role(each.role), Actor("account", each.account_id), each.account_id),
            own.get((each.league_id, each.account_id)),
        )
        for each in found
    ]


def of_player(league: League, player: Player) -> Reader:
    """For one who has a pass that works."""
    return Reader(league, Caller(Role.VISITOR, Actor("pass", player.pk), player=player.person.pk), player.person)


def of_request(request: HttpRequest, token: Grant | None = None) -> list[Reader]:
    """A browser reads for its account and for each pass that it holds. An archived league needs nobody."""
    if token and token.scope == Scope.TOKEN:
        caller = Caller(Role(token.role), token.actor, token.issued_by_id)
        return [] if token.league.archived else [Reader(token.league, caller)]
    signed_in = not token and request.user.is_authenticated
    readers = of_members(Membership.objects.filter(account=request.user.pk)) if signed_in else []
    for held in [token] if token else grants.held_passes(request):
        if held.player and not held.league.archived and all(each.player != held.player.person for each in readers):
            readers.append(of_player(held.league, held.player))
    return readers
