"""API tokens. Any member may make one, for no more than they may do themselves."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League, Token
from games.leagues.names import MAX_NAME, tidy
from games.leagues.roles import Role
from games.people.leagues import locked
from games.store.service.callers import Caller

MAX_WORKING = 100  # for one issuer in one league


def token_of(caller: Caller) -> UUID | None:
    return caller.actor.id if caller.actor and caller.actor.kind == "token" else None


def require_may_grant(league: League, caller: Caller, role: Role) -> None:
    """Asks again under the league's lock, so that nothing is handed out while its issuer is being removed."""
    if token := token_of(caller):
        holds = league.tokens.filter(pk=token, revoked_at=None, role__gte=role).exists()
    else:
        holds = league.memberships.filter(account__in=[caller.account], role__gte=role).exists()
    if not holds:
        raise NotAllowed("role_too_high", "You cannot hand out a role above your own.", field="role")


def tokens_for(league: League, caller: Caller) -> QuerySet[Token]:
    """An organiser sees them all. A lesser token sees only itself and those made with it, not its issuer's others."""
    tokens = league.tokens.select_related("issued_by")
    if caller.may_organise:
        return tokens
    if token := token_of(caller):
        return tokens.filter(Q(pk=token) | Q(made_with=token))
    return tokens.filter(issued_by=caller.account)


@transaction.atomic
def issue_token(league: League, caller: Caller, role: Role, label: str = "") -> tuple[Token, str]:
    require_may_grant(locked(league), caller, role)
    if league.tokens.filter(issued_by=caller.account, revoked_at=None).count() >= MAX_WORKING:
        raise Rejected("too_many_tokens", f"One member may have {MAX_WORKING} working tokens. Revoke one first.")
    token = Token(league=league, role=role, label=tidy(label)[:MAX_NAME])
    token.issued_by_id, token.made_with_id = caller.account, token_of(caller)
    return token, token.mint()


@transaction.atomic
def revoke_token(league: League, caller: Caller, token: UUID) -> None:
    """What was made with a token ends with it, or a leaked one could outlive its revocation."""
    ending, now = [get_object_or_404(tokens_for(locked(league), caller), pk=token).pk], timezone.now()
    while ending:
        league.tokens.filter(pk__in=ending, revoked_at=None).update(revoked_at=now)
        league.invitations.filter(made_with__in=ending, revoked_at=None).update(revoked_at=now)
        ending = list(league.tokens.filter(made_with__in=ending, revoked_at=None).values_list("pk", flat=True))
