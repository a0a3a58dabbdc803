"""A league's games in play, for a screen that the whole room sees."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import chain, repeat
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.urls import reverse
from django.utils import timezone
from msgspec import Struct, json, structs

from games.common import steady
from games.leagues.models import League
from games.leagues.readers import short_names
from games.store.log import sql
from games.store.log.models import Game, Status
from games.store.projector import table_cache
from games.venue.clocks import ClockFace
from games.venue.models import Clock

MOST_GAMES = 64
MOST_KEPT = 2000
RESULTS_STAY = timedelta(minutes=30)
SAME_EVENING = timedelta(hours=24)

_LATEST = f"""
SELECT game.id, game.head, game.disputed, CAST(clock.stamp AS text)
FROM log_game AS game LEFT JOIN venue_clock AS clock ON clock.game_id = game.id
WHERE game.league_id = %s AND NOT game.staged AND NOT game.withdrawn AND {{}}
ORDER BY game.played_at DESC, game.id DESC LIMIT {MOST_GAMES}
"""
_PLAYING = _LATEST.format("game.status = 'playing'")
_ENDED = _LATEST.format("game.status = 'finished' AND game.played_at >= %s AND game.ended_at >= %s")
_SEATS = """
SELECT seat.game_id, COALESCE(person.{0}, player.{0}), seat.circle, seat.rank
FROM projector_seat AS seat JOIN leagues_player AS player ON player.id = seat.player_id
LEFT JOIN leagues_player AS person ON person.id = player.merged_into_id
WHERE seat.game_id IN ({1}) ORDER BY seat.position
"""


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


class _Kept(NamedTuple):
    stamp: list[object]
    played_at: datetime
    game: BoardGame


_kept: dict[int, _Kept] = {}


def tag(league: League) -> str:
    """Differs whenever `state` would, but for a change of name."""
    return _tag(league, _listed(league))


def state(league: League) -> Scoreboard:
    """With `hide_live` it leaves out games in play whoever asks: the organiser's own laptop drives the screen."""
    listed = _listed(league)
    games = _games(league, [row[:3] for row in listed])
    if league.hide_live:  # one may have been reopened since it was listed
        games = {pk: game for pk, game in games.items() if game.status != Status.PLAYING}
    seats, running, now = _seats(games), Clock.objects.in_bulk(games), steady.now()
    shown = []
    for pk, game in games.items():
        named = [
            structs.replace(at_table, name=name) if at_table else BoardSeat(name, circle, None, rank)
            for (name, circle, rank), at_table in zip(seats[pk], chain(game.seats, repeat(None)), strict=False)
        ]
        clock = _face(running[pk], now) if pk in running and game.status == Status.PLAYING else None
        shown.append(structs.replace(game, seats=named, clock=clock))
    return Scoreboard(_tag(league, listed), league.hide_live, shown)


def _listed(league: League) -> list[Any]:
    now, moment = timezone.now(), connection.ops.adapt_datetimefield_value
    playing = [] if league.hide_live else sql.fetch(_PLAYING, [league.pk])
    ended = sql.fetch(_ENDED, [league.pk, moment(now - SAME_EVENING), moment(now - RESULTS_STAY)])
    return (playing + ended)[:MOST_GAMES]


def _tag(league: League, listed: list[Any]) -> str:
    return sha256(json.encode((league.hide_live, short_names(), listed))).hexdigest()[:16]


def _games(league: League, listed: list[Any]) -> dict[int, BoardGame]:
    """By when they started, so that a game keeps its place on the screen when it ends. The board is made five times a
    second, so only the games that have changed are read."""
    found = {pk: kept for pk, *stamp in listed if (kept := _kept.get(pk)) and kept.stamp == stamp}
    if changed := [pk for pk, *_ in listed if pk not in found]:
        if len(_kept) > MOST_KEPT:
            _kept.clear()
        for game in league.games.filter(pk__in=changed):
            found[game.pk] = _kept[game.pk] = _Kept([game.head, game.disputed], game.played_at, _nameless(game))
    return {pk: found[pk].game for pk in sorted(found, key=lambda pk: (found[pk].played_at, pk))}


def _nameless(game: Game) -> BoardGame:
    """It has no clock, and no seats unless it is in play."""
    live = reverse("live", args=[game.uuid])
    url = live if game.status == Status.PLAYING else game.get_absolute_url()
    shown = BoardGame(
        game.uuid, url, None if game.result_only else live, game.status, game.disputed, game.simulated, []
    )
    if game.status == Status.PLAYING:
        table = table_cache.peek(game)
        shown.seats = [
            BoardSeat("", len(place.circle), place.unslammed, None, number == table.turn.seat, number in table.out)
            for number, place in enumerate(table.seats)
        ]
        shown.turn, shown.battle, shown.time_called = table.turn.number, bool(table.battle), table.time_called
    return shown


def _face(clock: Clock, now: float) -> ClockFace:
    """All are read at one time, which on PostgreSQL takes a query."""
    return ClockFace(clock.minutes, round(clock.left_at(now), 1), clock.ends_at is not None)


def _seats(games: Collection[int]) -> dict[int, list[Any]]:
    query = _SEATS.format("short_name" if short_names() else "name", ",".join(["%s"] * len(games)))
    seats = defaultdict(list)
    for game, *seat in sql.fetch(query, list(games)) if games else []:
        seats[game].append(seat)
    return seats
