"""Scoring and watch links. Opening one puts it in the browser's session, and it is checked again at every request."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TypeVar
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.access.models import Link, ScoringLink, WatchLink
from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League
from games.leagues.names import tidy
from games.leagues.secrets import digest_of, new_secret
from games.store.log import sql
from games.store.log.models import Game
from games.store.service.callers import Caller

USUAL_HOURS = 12
MAX_HOURS = 30 * 24
MAX_LINKS = 100
MAX_HELD = 20

L = TypeVar("L", ScoringLink, WatchLink)

_HELD = "links"
_WORKS = "SELECT 1 FROM {} WHERE id = %s AND revoked_at IS NULL AND expires_at > %s"


def issue(game: Game, caller: Caller, label: str = "", until: datetime | None = None) -> tuple[ScoringLink, str]:
    """The link, and its path for `absolute_url`. The path cannot be had again, as only its digest is kept."""
    link, secret = ScoringLink(game=game), new_secret()
    _issue(link, game.scoring_links.all(), secret, caller, label, until)
    return link, reverse("scoring-link", args=[secret])


def issue_watch(
    league: League, caller: Caller, label: str = "", until: datetime | None = None
) -> tuple[WatchLink, str]:
    """Nothing cites a watch link, so those that no longer work make room."""
    link = WatchLink(league=league)
    _issue(link, league.watch_links.filter(working()), _watch_secret(link.pk), caller, label, until)
    league.watch_links.exclude(working()).delete()
    return link, watch_path(link.pk)


def _issue(link: L, others: QuerySet[L], secret: str, caller: Caller, label: str, until: datetime | None) -> None:
    if not caller.may_organise:
        raise NotAllowed("role_needed", "Only an organiser can hand out links.")
    caller.writing_to(link.league)
    if others.count() >= MAX_LINKS:
        raise Rejected("too_many_links", f"There are {MAX_LINKS} {link._meta.verbose_name_plural} already, the limit.")
    link.label, link.digest, link.issued_by_id = tidy(label), digest_of(secret), caller.account
    link.expires_at = until or in_hours(USUAL_HOURS)
    link.save(force_insert=True)


def watch_path(link: UUID) -> str:
    return reverse("watch-link", args=[_watch_secret(link)])


def _watch_secret(link: UUID) -> str:
    """Made from the installation's key, so that a big screen can show it to the room though it is stored nowhere."""
    return salted_hmac("watch link", link.hex, algorithm="sha256").hexdigest()[:32]


def in_hours(hours: int) -> datetime:
    return timezone.now() + timedelta(hours=hours)


def working() -> Q:
    return Q(revoked_at=None, expires_at__gt=timezone.now())


def revoke(links: QuerySet[L]) -> None:
    links.filter(revoked_at=None).update(revoked_at=timezone.now())


def labels(ids: Iterable[UUID | None]) -> dict[UUID, str]:
    """What to call the links that entries cite. One that an imported log cites is unknown here, and left out."""
    return {link.pk: str(link) for link in ScoringLink.objects.filter(pk__in={each for each in ids if each})}


def opened_by(kind: type[L], secret: str) -> L | None:
    link = kind.objects.filter(working(), digest=digest_of(secret)).first()
    return link if link and not link.league.archived else None


def hold(request: HttpRequest, link: ScoringLink | WatchLink) -> None:
    opens = link.game.uuid.hex if isinstance(link, ScoringLink) else str(link.league_id)
    others = [pair for pair in request.session.get(_HELD, {}).items() if pair[0] != opens]
    request.session.cycle_key()
    request.session[_HELD] = dict([*others, (opens, link.pk.hex)][-MAX_HELD:])


def held(request: HttpRequest, game: Game) -> UUID | None:
    """The id of the working scoring link to this game that the browser holds."""
    return _held(request, ScoringLink, game.uuid.hex, game.league)


def held_watch(request: HttpRequest, league: League) -> UUID | None:
    return _held(request, WatchLink, str(league.pk), league)


def _held(request: HttpRequest, kind: type[Link], opens: str, league: League) -> UUID | None:
    link = request.session.get(_HELD, {}).get(opens)
    if not link or league.archived:
        return None
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return UUID(link) if sql.fetch(_WORKS.format(kind._meta.db_table), [link, now]) else None
