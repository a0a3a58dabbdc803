"""A league's games in play, for a screen that the whole room sees."""

from datetime import timedelta
from functools import lru_cache
from hashlib import sha256
from time import time
from typing import Any
from uuid import UUID

from django.db import connection
from django.urls import reverse
from django.utils import timezone
from msgspec import Struct, json

from games.leagues.models import League
from games.leagues.readers import short_names
from games.store.log import sql
from games.store.log.models import Game, Status
from games.store.projector import reading, table_cache
from games.venue import clocks
from games.venue.clocks import ClockFace
from games.venue.models import Clock

MOST_GAMES = 64
RESULTS_STAY = timedelta(minutes=30)
SAME_EVENING = timedelta(hours=24)

_LATEST = f"""
SELECT game.id, game.head, game.disputed, CAST(clock.stamp AS text)
FROM log_game AS game LEFT JOIN venue_clock AS clock ON clock.game_id = game.id
WHERE game.league_id = %s AND NOT game.staged AND {{}} ORDER BY game.played_at DESC, game.id DESC LIMIT {MOST_GAMES}
"""
_PLAYING = _LATEST.format("game.status = 'playing'")
_ENDED = _LATEST.format("game.status = 'finished' AND game.played_at >= %s AND game.ended_at >= %s")


class BoardSeat(Struct):
    name: str
    circle: int | None
    unslammed: int | None
    rank: int | None
    to_play: bool = False
    out: bool = False


class BoardGame(Struct):
    """`live_url` is null for a game that has only a result."""

    id: UUID
    url: str
    live_url: str | None
    status: str
    disputed: bool
    simulated: bool
    seats: list[BoardSeat]
    turn: int | None = None
    battle: bool = False
    time_called: bool = False
    clock: ClockFace | None = None


class Scoreboard(Struct):
    """`hides_live` is true where the league hides its games until they end."""

    version: str
    hides_live: bool
    games: list[BoardGame]


def tag(league: League) -> str:
    """Differs whenever `state` would, but for a change of name."""
    return _tag(league, _listed(league))


def state(league: League) -> Scoreboard:
    """With `hide_live` it leaves out games in play whoever asks: the organiser's own laptop drives the screen."""
    listed = _listed(league)
    return _state(league, _tag(league, listed), tuple(row[0] for row in listed), int(time()), short_names())


def _listed(league: League) -> list[Any]:
    now, moment = timezone.now(), connection.ops.adapt_datetimefield_value
    playing = [] if league.hide_live else sql.fetch(_PLAYING, [league.pk])
    ended = sql.fetch(_ENDED, [league.pk, moment(now - SAME_EVENING), moment(now - RESULTS_STAY)])
    return (playing + ended)[:MOST_GAMES]


def _tag(league: League, listed: list[Any]) -> str:
    return sha256(json.encode((league.hide_live, short_names(), listed))).hexdigest()[:16]


@lru_cache(16)
def _state(league: League, version: str, listed: tuple[int, ...], second: int, short: bool) -> Scoreboard:
    """Made once for all who ask within the same second, which keeps its clocks right."""
    # By when they started, so that a game keeps its place on the screen when it ends.
    games = reading.with_seats(league.games.filter(pk__in=listed)).order_by("played_at", "id")
    if league.hide_live:  # one may have been reopened since it was listed
        games = games.exclude(status=Status.PLAYING)
    running = Clock.objects.in_bulk(listed)
    return Scoreboard(version, league.hide_live, [_game(game, running.get(game.pk)) for game in games])


def _game(game: Game, clock: Clock | None) -> BoardGame:
    seats = [BoardSeat(seat.name, seat.circle, None, seat.rank) for seat in game.seats.all()]
    live = reverse("live", args=[game.uuid])
    url = live if game.status == Status.PLAYING else game.get_absolute_url()
    shown = BoardGame(
        game.uuid, url, None if game.result_only else live, game.status, game.disputed, game.simulated, seats
    )
    if game.status == Status.PLAYING:
        table = table_cache.peek(game)
        for number, (seat, place) in enumerate(zip(seats, table.seats, strict=False)):
            seat.circle, seat.unslammed = len(place.circle), place.unslammed
            seat.to_play, seat.out = number == table.turn.seat, number in table.out
        shown.turn, shown.battle, shown.time_called = table.turn.number, bool(table.battle), table.time_called
        shown.clock = clocks.face(game, clock)
    return shown
