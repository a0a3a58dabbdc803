"""Scoring links. Opening one puts it in the browser's session, and it is checked again at every request."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from games.access.models import ScoringLink
from games.leagues.names import tidy
from games.leagues.secrets import digest_of, new_secret
from games.log import sql
from games.log.models import Game
from games.service.callers import Caller
from games.service.rejections import NotAllowed, Rejected

USUAL_HOURS = 12
MAX_HOURS = 30 * 24
MAX_PER_GAME = 100
MAX_HELD = 20

_HELD = "scoring_links"
_WORKS = "SELECT 1 FROM access_scoringlink WHERE id = %s AND revoked_at IS NULL AND expires_at > %s"


def issue(game: Game, caller: Caller, label: str = "", until: datetime | None = None) -> tuple[ScoringLink, str]:
    """The link, and its path for `absolute_url`. The path cannot be had again, as only its digest is kept."""
    if not caller.may_organise:
        raise NotAllowed("role_needed", "Only an organiser can hand out scoring links.")
    caller.writing_to(game.league)
    if game.scoring_links.count() >= MAX_PER_GAME:
        raise Rejected("too_many_links", f"A game may have {MAX_PER_GAME} scoring links at most.")
    secret = new_secret()
    link = game.scoring_links.create(
        label=tidy(label),
        digest=digest_of(secret),
        issued_by_id=caller.account,
        expires_at=until or in_hours(USUAL_HOURS),
    )
    return link, reverse("scoring-link", args=[secret])


def in_hours(hours: int) -> datetime:
    return timezone.now() + timedelta(hours=hours)


def working() -> Q:
    return Q(revoked_at=None, expires_at__gt=timezone.now())


def revoke(links: QuerySet[ScoringLink]) -> None:
    links.filter(revoked_at=None).update(revoked_at=timezone.now())


def labels(ids: Iterable[UUID | None]) -> dict[UUID, str]:
    """What to call the links that entries cite. One that an imported log cites is unknown here, and left out."""
    return {link.pk: str(link) for link in ScoringLink.objects.filter(pk__in={each for each in ids if each})}


def opened_by(secret: str) -> ScoringLink | None:
    link = ScoringLink.objects.select_related("game__league").filter(digest=digest_of(secret)).first()
    return link if link and link.works and not link.game.league.archived else None


def hold(request: HttpRequest, link: ScoringLink) -> None:
    game = link.game.uuid.hex
    others = [pair for pair in request.session.get(_HELD, {}).items() if pair[0] != game]
    request.session.cycle_key()
    request.session[_HELD] = dict([*others, (game, link.pk.hex)][-MAX_HELD:])


def held(request: HttpRequest, game: Game) -> UUID | None:
    """The id of the working link to this game that the browser holds."""
    link = request.session.get(_HELD, {}).get(game.uuid.hex)
    if not link or game.league.archived:
        return None
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return UUID(link) if sql.fetch(_WORKS, [link, now]) else None
