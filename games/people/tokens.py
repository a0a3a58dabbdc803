"""API tokens. Any member may make one, for no more than they may do themselves."""

from django.db import transaction
from django.db.models import Q

from games.access import grants
from games.access.models import Grant, Grants, Scope
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.roles import Role
from games.people.leagues import locked
from games.store.service.callers import Caller

MAX_WORKING = 100  # for one issuer in one league


def tokens_for(league: League, caller: Caller) -> Grants:
    """An organiser sees them all. A lesser token sees only itself and those made with it, not its issuer's others."""
    tokens = league.grants.of(Scope.TOKEN).select_related("issued_by")
    if caller.may_organise:
        return tokens
    if token := grants.used_by(caller):
        return tokens.filter(Q(pk=token) | Q(parent=token))
    return tokens.filter(issued_by=caller.account)


@transaction.atomic
def issue_token(league: League, caller: Caller, role: Role, label: str = "") -> tuple[Grant, str]:
    if locked(league).grants.of(Scope.TOKEN).working().filter(issued_by=caller.account).count() >= MAX_WORKING:
        raise Rejected("too_many_tokens", f"One member may have {MAX_WORKING} working tokens. Revoke one first.")
    token = Grant(scope=Scope.TOKEN, league=league, role=role, label=label)
    return token, grants.issue(token, caller)
