"""The organiser's phone, on a network that takes no passwords. Its link opens Tonight's actions and nothing else.

The QR code may be on a projector, so it works once and not for long. The phone that uses it gets a link of its own.
"""

from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from games.access import grants
from games.access.models import Grant, Grants, Scope
from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League
from games.leagues.roles import Role
from games.nights import hall
from games.nights.models import Night
from games.store.service.callers import Caller

CODE_MINUTES = 5
MOST_HOURS = 12
MOST_PHONES = 10


def _all(league: League) -> Grants:
    return league.grants.of(Scope.TONIGHT_LINK)


def in_use(league: League) -> Grants:
    return _all(league).working().filter(max_uses=None)


@transaction.atomic
def new_code(night: Night, caller: Caller) -> tuple[Grant, str]:
    """The code, and its path for `absolute_url`. It takes the place of any that is still unused."""
    if caller.by_link:
        raise NotAllowed("role_needed", "Only an organiser who has signed in can add a phone.")
    if in_use(night.league).count() >= MOST_PHONES:
        raise Rejected("too_many_links", f"{MOST_PHONES} phones are running tonight already. Stop them first.")
    _all(night.league).filter(max_uses=1, uses=0).delete()
    code = _grant(night, timedelta(minutes=CODE_MINUTES))
    code.max_uses = 1
    return code, reverse("tonight-link", args=[grants.issue(code, caller, Role.ORGANISER)])


def _grant(night: Night, lasting: timedelta) -> Grant:
    until = min(night.ends_at, timezone.now() + lasting)
    return Grant(
        scope=Scope.TONIGHT_LINK, league=night.league, role=Role.ORGANISER, label="Organiser’s phone", expires_at=until
    )


def code_of(secret: str) -> Grant | None:
    code = grants.find(Scope.TONIGHT_LINK, secret)
    return code if code and hall.current(code.league) else None


@transaction.atomic
def use(code: Grant) -> Grant | None:
    """The phone's own link, unless another phone was first."""
    night = hall.current(code.league)
    if not night or not _all(code.league).working().filter(pk=code.pk).select_for_update(no_key=True).exists():
        return None
    link = _grant(night, timedelta(hours=MOST_HOURS))
    grants.issue(link, _caller(code), Role.ORGANISER)
    _all(code.league).filter(pk=code.pk).update(uses=1)
    return link


def stop(league: League) -> None:
    grants.revoke(_all(league).filter(revoked_at=None))


def holder(request: HttpRequest, league: League) -> Caller | None:
    """They act as whoever showed the code, so they cannot settle that organiser's own game either."""
    link = grants.held(request, Scope.TONIGHT_LINK, league)
    return _caller(_all(league).get(pk=link)) if link and hall.current(league) else None


def _caller(link: Grant) -> Caller:
    return Caller(Role.ORGANISER, link.actor, link.issued_by_id, guest=True)
