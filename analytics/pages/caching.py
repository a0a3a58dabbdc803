"""Keeps dashboards that have been drawn, for as long as nothing that they show has changed.

The figures are shared among readers with the same role and the same view of names. The page around them, which has
the reader's own links and tokens, is kept only for that reader. Access is checked before either is looked for.
"""

from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from django.contrib.messages import get_messages
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render

from analytics.pipeline.work import count_games
from games.access.network import may_send_password
from games.access.pages import LeagueRequest
from games.leagues.readers import short_names
from games.seasons.counting import count_season
from games.store.log.sql import fetch

LARGEST = 1_000_000  # characters

_figures, _pages = (
    LocMemCache(name, {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 100}})
    for name in ("dashboard-figures", "dashboards")
)

# A row for each season, as the filters list them. While any game is waiting to be counted there is none.
_STAMP = """
SELECT edition, wanted, CAST(season.id AS text), season.name FROM analytics_statsstate AS state
LEFT JOIN seasons_season AS season ON season.league_id = state.league_id
WHERE state.league_id = %s AND edition <> ''
    AND NOT EXISTS (SELECT 1 FROM common_job WHERE "group" = %s AND kind = %s)
ORDER BY season.starts_on, season.name
"""
_SEASON = """
SELECT season.*, history FROM seasons_season AS season LEFT JOIN seasons_storedcount ON season_id = id
WHERE id = %s AND NOT EXISTS (SELECT 1 FROM common_job WHERE "key" = %s AND kind = %s)
"""


class Drawn(NamedTuple):
    """The same for every reader with one role and one view of names."""

    title: str
    head: str
    content: str
    status: int = 200


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()


def _stamp(request: LeagueRequest, more: Callable[[], object]) -> str | None:
    """It differs after any change to the league's statistics or to the season chosen. None means that one is due."""
    league, season = request.league.pk, None
    if chosen := request.GET.get("season"):
        try:
            id = UUID(chosen)
        except ValueError:
            return None
        if not (season := fetch(_SEASON, [id.hex, str(id), count_season.name])):
            return None
    rows = fetch(_STAMP, [league, str(league), count_games.name])
    return _digest(rows, season, more()) if rows else None


def _around(request: LeagueRequest, drawn: Drawn) -> HttpResponse:
    return render(request, "analytics/page.html", {"drawn": drawn}, status=drawn.status)


def cached(request: LeagueRequest, draw: Callable[[], Drawn], depends_on: Callable[[], object]) -> HttpResponse:
    """`depends_on` gives whatever else the page shows, or something that changes with it."""
    league, caller = request.league, request.caller
    if not (stamp := _stamp(request, depends_on)):
        return _around(request, draw())
    settings = [getattr(league, field.attname) for field in league._meta.concrete_fields]
    shared = _digest(settings, request.get_full_path(), short_names(), caller.role)
    token = request.META.get("CSRF_COOKIE") if request.user.is_authenticated else None
    own = _digest(shared, caller, request.user.pk, token, may_send_password(request))
    has_news = len(get_messages(request)) > 0

    kept_at, content = _pages.get(own, (None, b""))
    if kept_at == stamp and not has_news:
        if token:
            get_token(request)  # renews the cookie, as drawing the form to sign out does
        return HttpResponse(content)
    kept_at, drawn = _figures.get(shared, (None, None))
    if kept_at != stamp:
        drawn = draw()
        if drawn.status != 200 or len(drawn.content) > LARGEST or _stamp(request, depends_on) != stamp:
            return _around(request, drawn)
        _figures.set(shared, (stamp, drawn))
    page = _around(request, drawn)
    other_token = request.META.get("CSRF_COOKIE_NEEDS_UPDATE") and request.META["CSRF_COOKIE"] != token
    if not has_news and not other_token:
        _pages.set(own, (stamp, page.content))
    return page
