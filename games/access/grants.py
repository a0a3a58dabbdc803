"""Issuing, finding, holding and revoking grants: every token, invitation, link, table code, pass and share."""

from datetime import datetime, timedelta
from hashlib import sha256
from secrets import token_urlsafe
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.access.models import Grant, Scope
from games.engine.rejections import NotAllowed
from games.leagues.models import League, Membership
from games.leagues.names import MAX_NAME, tidy
from games.leagues.roles import Role
from games.store.log.models import Game
from games.store.log.sql import Lookup
from games.store.service.callers import COMMAND_LINE, Caller

MAX_HELD = 20
PASS_PREFIX = "pass_"

_HELD = "links"
# An archived league can still be read, receipts included.
_OPEN_WHEN_ARCHIVED = (Scope.TOKEN, Scope.SIGN_OFF_LINK, Scope.PASS)
# Every move looks one up, and building the query in the ORM would be a quarter of its time.
_by_id, _by_digest = Lookup(Grant, "id", "league"), Lookup(Grant, "digest", "league")


@transaction.atomic
def issue(grant: Grant, caller: Caller, needs: Role = Role.PLAYER) -> str:
    """Saves the grant and gives its secret, of which only a digest is kept. `needs` is the role that may issue it."""
    if caller != COMMAND_LINE and not _lock_issuer(grant.league, caller, max(needs, grant.role)):
        raise NotAllowed("role_too_high", "You cannot hand out a role above your own.", field="role")
    secret = _new_secret(grant)
    grant.issued_by_id, grant.parent_id = caller.account, used_by(caller)
    grant.label, grant.digest = tidy(grant.label)[:MAX_NAME], _digest(secret)
    grant.save(force_insert=True)
    return secret


def used_by(caller: Caller) -> UUID | None:
    """The token or link that the caller came in with."""
    return caller.actor.id if caller.actor and caller.actor.kind in ("token", "link") else None


def _lock_issuer(league: League, caller: Caller, role: int) -> bool:
    """Revoking and demoting lock the same row, so they either see the new grant or stop it from being made."""
    issuer: QuerySet[Grant] | QuerySet[Membership] = league.memberships.filter(account__in=[caller.account])
    if parent := used_by(caller):
        issuer = league.grants.working().filter(pk=parent)
    return issuer.filter(role__gte=role).select_for_update(no_key=True).exists()


def _new_secret(grant: Grant) -> str:
    if grant.scope == Scope.WATCH_LINK:
        return watch_secret(grant.pk)
    if grant.scope == Scope.PASS:
        return pass_secret(grant.pk)
    if grant.scope == Scope.SHARE:
        return share_secret(grant.pk)
    return ("slam_" if grant.scope == Scope.TOKEN else "") + token_urlsafe(24)


def watch_secret(link: UUID) -> str:
    """Made from the installation's key, so that a big screen can show it to the room though it is stored nowhere."""
    return salted_hmac("watch link", link.hex, algorithm="sha256").hexdigest()[:32]


def pass_secret(grant: UUID) -> str:
    """Made like a watch link's, so that the same card can be printed again."""
    return PASS_PREFIX + salted_hmac("pass", grant.hex, algorithm="sha256").hexdigest()[:24]


def share_secret(grant: UUID) -> str:
    """Made like a watch link's, so that the organiser can copy it again."""
    return salted_hmac("share", grant.hex, algorithm="sha256").hexdigest()[:32]


def can_be_shown_again(grant: Grant) -> bool:
    """Not so once the installation's key has changed, nor for a secret that was drawn at random."""
    return grant.digest == _digest(_new_secret(grant))


def _digest(secret: str) -> str:
    # The secrets are random and too long to guess, so a fast hash is enough.
    return sha256(secret.encode()).hexdigest()


def in_hours(hours: int) -> datetime:
    return timezone.now() + timedelta(hours=hours)


def _if_it_opens(scope: Scope, grant: Grant | None) -> Grant | None:
    if not grant or grant.scope != scope or not grant.works:
        return None
    return grant if scope in _OPEN_WHEN_ARCHIVED or not grant.league.archived else None


def find(scope: Scope, secret: str) -> Grant | None:
    """The grant of this scope that the secret stands for, while it works."""
    return _if_it_opens(scope, _by_digest(_digest(secret)))


def hold(request: HttpRequest, link: Grant) -> None:
    """Keeps the link in the browser's session, in place of an earlier one that opens the same thing."""
    request.session.cycle_key()
    put_first(request, link)


def put_first(request: HttpRequest, link: Grant) -> None:
    """Of several passes, the one that was used last acts wherever an address names no player."""
    opens = f"{link.scope} {link.league_id} {link.player_id or link.game_id}"
    others = [pair for pair in request.session.get(_HELD, {}).items() if pair[0] != opens]
    request.session[_HELD] = dict([*others, (opens, link.pk.hex)][-MAX_HELD:])


def put_away(request: HttpRequest, link: Grant) -> None:
    """This browser no longer holds it. It goes on working elsewhere."""
    links = request.session.get(_HELD, {})
    request.session[_HELD] = {opens: held_id for opens, held_id in links.items() if held_id != link.pk.hex}


def held_passes(request: HttpRequest, league: League | None = None) -> list[Grant]:
    """The browser's passes that still work, the one used last first."""
    kind = f"{Scope.PASS} {league.pk} " if league else f"{Scope.PASS} "
    ids = [held_id for opens, held_id in reversed(request.session.get(_HELD, {}).items()) if opens.startswith(kind)]
    return [found for held_id in ids if (found := _if_it_opens(Scope.PASS, _by_id(held_id)))]


def held(request: HttpRequest, scope: Scope, league: League, game: Game | None = None) -> UUID | None:
    """The id of such a link that the browser holds. It is checked at every request, so revoking acts at once."""
    for held_id in reversed(request.session.get(_HELD, {}).values()):
        link = _if_it_opens(scope, _by_id(held_id))
        if link and (link.league_id, link.game_id) == (league.pk, game and game.pk):
            return link.pk
    return None


@transaction.atomic
def revoke(grants: QuerySet[Grant]) -> None:
    """Ends all that was made with them too, at any depth, or a leaked secret could outlive its revocation."""
    while ids := list(grants.values_list("pk", flat=True)):
        Grant.objects.filter(pk__in=ids, revoked_at=None).update(revoked_at=timezone.now())
        grants = Grant.objects.filter(parent__in=ids)


def revoke_one(among: QuerySet[Grant], grant: UUID) -> Grant:
    found = get_object_or_404(among, pk=grant)
    revoke(among.filter(pk=grant))
    return found
