"""Invitation links: the only way into a league, and the only way to an account after the first."""

from uuid import UUID

from django.db import transaction
from django.urls import reverse

from games.access import grants
from games.access.models import Grant, Grants, Scope
from games.engine.rejections import Rejected
from games.leagues.models import Account, League, Membership
from games.leagues.roles import Role
from games.people.claims import link_account, require_unclaimed
from games.people.leagues import locked, locked_open
from games.people.players import person_in
from games.store.service.callers import Caller

USUAL_DAYS, MAX_DAYS = 7, 90
MAX_USES = 500
MAX_OPEN = 1000
CLOSED_TO_YOU = "Your role in this league changed after this invitation was made. Ask an organiser for a new one."


def invitations_of(league: League) -> Grants:
    return league.grants.of(Scope.INVITATION).select_related("issued_by", "player__merged_into")


@transaction.atomic
def invite(
    league: League,
    caller: Caller,
    role: Role,
    days: int = USUAL_DAYS,
    max_uses: int = 1,
    label: str = "",
    player: UUID | None = None,
) -> tuple[Grant, str]:
    """The invitation, and its path. The path cannot be had again, as only its digest is kept."""
    if invitations_of(locked_open(league)).working().count() >= MAX_OPEN:
        raise Rejected("too_many_invitations", f"A league may have {MAX_OPEN:,} open invitations. Revoke one first.")
    if player:
        require_unclaimed(person_in(league, player))
        if max_uses != 1:
            raise Rejected("one_use_only", "An invitation that names a player is for one person.", field="max_uses")
    invitation = Grant(scope=Scope.INVITATION, league=league, role=role, label=label, player_id=player)
    invitation.max_uses, invitation.expires_at = max_uses, grants.in_hours(24 * days)
    return invitation, reverse("invitation", args=[grants.issue(invitation, caller, Role.ORGANISER)])


@transaction.atomic
def accept(invitation: Grant, account: Account) -> Membership:
    """Never lowers a role, and spends a use only where it gives something."""
    league = locked(invitation.league)
    if league.archived or not (fresh := league.grants.working().filter(pk=invitation.pk).first()):
        raise Rejected("invitation_closed", "This invitation has just been used up or withdrawn. Ask for a new one.")
    if fresh.closed_to.contains(account):
        raise Rejected("invitation_closed", CLOSED_TO_YOU)
    member = league.memberships.filter(account=account).first() or Membership(league=league, account=account, role=0)
    person = fresh.player.person if fresh.player else None
    gives_record = person and not person.account_id and not league.players.filter(account=account).exists()
    if fresh.role > member.role or gives_record:
        member.role = max(member.role, fresh.role)
        member.save()
        fresh.uses += 1
        fresh.save(update_fields=["uses"])
    if person and gives_record:
        link_account(person, account)
    return member
