"""Invitation links: the only way into a league, and the only way to an account after the first."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from games.engine.rejections import Rejected
from games.leagues.models import Account, League, Membership
from games.leagues.names import MAX_NAME, tidy
from games.leagues.roles import Role
from games.leagues.secrets import digest_of, new_secret
from games.people.claims import link_account, require_unclaimed
from games.people.leagues import locked, locked_open
from games.people.models import Invitation
from games.people.players import person_in
from games.people.tokens import require_may_grant, token_of
from games.store.service.callers import Caller

USUAL_DAYS, MAX_DAYS = 7, 90
MAX_USES = 500
MAX_OPEN = 1000


def invitations_of(league: League) -> QuerySet[Invitation]:
    return league.invitations.select_related("issued_by", "player__merged_into")


@transaction.atomic
def invite(
    league: League,
    caller: Caller,
    role: Role,
    days: int = USUAL_DAYS,
    max_uses: int = 1,
    label: str = "",
    player: UUID | None = None,
) -> tuple[Invitation, str]:
    """The invitation, and its path. The path cannot be had again, as only its digest is kept."""
    require_may_grant(locked_open(league), caller, Role.ORGANISER)
    if league.invitations.filter(Invitation.working()).count() >= MAX_OPEN:
        raise Rejected("too_many_invitations", f"A league may have {MAX_OPEN:,} open invitations. Revoke one first.")
    if player:
        require_unclaimed(person_in(league, player))
        if max_uses != 1:
            raise Rejected("one_use_only", "An invitation that names a player is for one person.", field="max_uses")
    secret = new_secret()
    invitation = league.invitations.create(
        role=role,
        label=tidy(label)[:MAX_NAME],
        player_id=player,
        digest=digest_of(secret),
        max_uses=max_uses,
        issued_by_id=caller.account,
        made_with_id=token_of(caller),
        expires_at=timezone.now() + timedelta(days),
    )
    return invitation, reverse("invitation", args=[secret])


def revoke_invitation(league: League, invitation: UUID) -> None:
    get_object_or_404(league.invitations, pk=invitation)
    league.invitations.filter(pk=invitation, revoked_at=None).update(revoked_at=timezone.now())


def _working() -> QuerySet[Invitation]:
    return Invitation.objects.filter(Invitation.working(), league__archived=False)


def opened_by(secret: str) -> Invitation | None:
    return _working().filter(digest=digest_of(secret)).first()


@transaction.atomic
def accept(invitation: Invitation, account: Account) -> Membership:
    """Never lowers a role, and spends a use only where it gives something."""
    league = locked(invitation.league)
    if not (fresh := _working().filter(pk=invitation.pk).first()):
        raise Rejected("invitation_closed", "This invitation has just been used up or withdrawn. Ask for a new one.")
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
