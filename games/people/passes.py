"""Players' passes: a card each, with which they take part from a phone without an account."""

from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.access import grants
from games.access.models import Grant, Grants, Scope
from games.engine.rejections import NotAllowed
from games.leagues.models import League, Player
from games.leagues.roles import Role
from games.people.leagues import locked, locked_open
from games.people.players import people_of, person_in, rows_of
from games.store.service.callers import Caller

LIFE = timedelta(days=400)  # a year's season, from whenever the card was last printed


class Card(NamedTuple):
    player: Player
    secret: str
    expires_at: datetime

    @property
    def path(self) -> str:
        return reverse("pass", args=[self.secret])


def working(league: League) -> Grants:
    return league.grants.of(Scope.PASS).working()


def holders(league: League) -> set[UUID]:
    """The players who have a pass that works."""
    return {merged or own for own, merged in working(league).values_list("player", "player__merged_into")}


@transaction.atomic
def cards(league: League, caller: Caller, player: UUID | None = None) -> list[Card]:
    """Everyone's card, or one player's. Whoever has a pass keeps it, so printing again shuts nobody out.

    The caller becomes its issuer, which is how an organiser takes the cards over from one who is leaving.
    """
    _require_organiser(caller)
    league = locked_open(league)
    people = [person_in(league, player)] if player else list(people_of(league).order_by("search_name"))
    until = timezone.now() + LIFE
    existing = working(league).filter(player=player) if player else working(league)
    # One that was made under another secret key still works, but cannot be drawn again.
    drawn = {each.player_id: each.pk for each in existing if grants.can_be_shown_again(each)}
    existing.filter(pk__in=drawn.values()).update(
        expires_at=until, issued_by=caller.account, parent=grants.used_by(caller)
    )
    return [
        Card(each, grants.pass_secret(drawn[each.pk]) if each.pk in drawn else _issue(each, caller, until), until)
        for each in people
    ]


def _issue(player: Player, caller: Caller, until: datetime) -> str:
    grant = Grant(scope=Scope.PASS, league=player.league, player=player, expires_at=until)
    return grants.issue(grant, caller, Role.ORGANISER)


@transaction.atomic
def replace(league: League, caller: Caller, player: UUID | None = None) -> list[Card]:
    """The old card stops at once, on every phone that holds it."""
    stop(league, caller, player)
    return cards(league, caller, player)


@transaction.atomic
def stop(league: League, caller: Caller, player: UUID | None = None) -> None:
    """A merged player may have a card under each name, and all of them stop. An archived league allows this too."""
    _require_organiser(caller)
    passes = working(locked(league))
    grants.revoke(passes.filter(player__in=rows_of(person_in(league, player))) if player else passes)


def _require_organiser(caller: Caller) -> None:
    if not caller.may_organise:
        raise NotAllowed("role_needed", "Only an organiser can hand out passes.")
