"""Linking a member's account to their player: they claim the record, and an organiser approves."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import Account, League, Player
from games.people.leagues import locked_open
from games.people.models import Claim
from games.people.players import person_in, remember_account, rows_of
from games.store.service.callers import Caller


def claims_for(league: League, caller: Caller) -> QuerySet[Claim]:
    claims = league.claims.select_related("account", "player__merged_into")
    return claims if caller.may_organise else claims.filter(account__in=[caller.account])


@transaction.atomic
def make_claim(league: League, caller: Caller, player: UUID) -> Claim:
    """A member has one claim at a time, so a new one takes the old one's place."""
    person = person_in(locked_open(league), player)
    if not (member := league.memberships.filter(account__in=[caller.account]).first()):
        raise NotAllowed("account_needed", "Only a member with an account can claim a record.")
    _require_linkable(person, member.account)
    league.claims.filter(account=member.account).delete()
    return league.claims.create(account=member.account, player=person)


@transaction.atomic
def decide_claim(league: League, claim: UUID, approve: bool) -> Claim:
    found = get_object_or_404(locked_open(league).claims, pk=claim)
    found.refused = not approve
    found.save()
    if approve:
        link_account(found.player.person, found.account)
    return found


def withdraw_claim(league: League, caller: Caller, claim: UUID) -> None:
    get_object_or_404(claims_for(league, caller), pk=claim).delete()


def link_account(person: Player, account: Account) -> None:
    _require_linkable(person, account)
    person.account = account
    person.save()
    person.league.claims.filter(account=account).delete()
    person.league.claims.filter(player__in=rows_of(person)).update(refused=True)


@transaction.atomic
def unlink_account(league: League, player: UUID) -> None:
    remember_account(person := person_in(locked_open(league), player))
    rows_of(person).update(account=None)


def require_unclaimed(person: Player) -> None:
    if person.account_id:
        raise Rejected("already_claimed", f"{person.name} already has an account.")


def _require_linkable(person: Player, account: Account) -> None:
    require_unclaimed(person)
    if own := person.league.players.filter(account=account, merged_into=None).first():
        message = f"{account} is already {own} here. If these are one person, an organiser can merge them."
        raise Rejected("already_a_player", message)
