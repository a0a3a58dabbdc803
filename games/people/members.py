"""Who has which role in a league."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, QuerySet
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404

from games.access import grants
from games.access.models import Scope
from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import Account, League, Membership
from games.leagues.names import containing
from games.leagues.roles import Role
from games.people.leagues import locked


def members_of(league: League, search: str = "") -> QuerySet[Any]:
    """Memberships, each with a `name` to sort by and their player's `player_id` and `player_name`."""
    player = league.players.filter(account=OuterRef("account"), merged_into=None)
    members = league.memberships.select_related("account").annotate(
        name=Lower("account__username"), player_id=player.values("id"), player_name=player.values("name")
    )
    return members.filter(account__username__iregex=containing(search))


@transaction.atomic
def set_role(league: League, account: UUID, role: Role) -> Membership:
    member = _member(league, account)
    if role < member.role:
        _end_access(member)
    member.role = role
    member.save()
    return member


@transaction.atomic
def remove_member(league: League, account: UUID) -> None:
    """Their player stays linked to them, so that if they come back they still cannot rule on their own games."""
    member = _member(league, account)
    _end_access(member)
    league.claims.filter(account=account).delete()
    member.delete()


@transaction.atomic
def delete_account(account: Account) -> None:
    if account.is_superuser:
        raise NotAllowed("owner_needed", "The account that owns the installation cannot be deleted.")
    for league in League.objects.filter(memberships__account=account).order_by("pk"):
        remove_member(league, account.pk)
    account.delete()


def _member(league: League, account: UUID) -> Membership:
    return get_object_or_404(locked(league).memberships.select_for_update(), account=account)


def _end_access(member: Membership) -> None:
    """Ends all that they handed out and closes the open invitations to them, or a link kept in a pocket would
    give the lost role back."""
    league = member.league
    if member.role == Role.ORGANISER and not league.memberships.filter(role=Role.ORGANISER).exclude(pk=member.pk):
        raise Rejected("last_organiser", "A league cannot lose its only organiser. Give someone else that role first.")
    grants.revoke(league.grants.filter(issued_by=member.account_id))
    member.account.closed_grants.add(*league.grants.of(Scope.INVITATION).working())
