"""Rates a league's counted games in playing order, from the latest checkpoint that still holds."""

from datetime import date, datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from msgspec import msgpack

from analytics.models import Checkpoint, Counted, RatedDay, RatedGame, StatsState
from analytics.pipeline.writes import Writes
from analytics.ratings.ladder import Places
from analytics.ratings.progress import Progress, read_progress

GAMES_AT_ONCE = 512
# Tables finish out of order all evening, so checkpoints are close together near the end and far apart before it.
NEAR, RECENT, FAR = 16, 128, 512

_THIN = (
    "DELETE FROM analytics_checkpoint WHERE league_id = %s AND games %% %s <> 0 AND (games < %s OR games %% %s <> 0)"
)


class Result(NamedTuple):
    game: int
    played_at: datetime
    day: date
    places: Places


def results(league: int) -> QuerySet[Counted, tuple[int, datetime, date, Places]]:
    return Counted.objects.filter(league=league).order_by("played_at", "game_id").values_list(*Result._fields)


def rate_some(state: StatsState) -> None:
    start = Checkpoint.objects.filter(league=state.pk).order_by("-games").first()
    progress, later = Progress(), results(state.pk)
    if start:
        progress = read_progress(start.progress)
        later = later.filter(Q(played_at__gt=start.played_at) | Q(game__gt=start.game), played_at__gte=start.played_at)
    games = [Result(*row) for row in later[:GAMES_AT_ONCE]]
    writes = Writes(state)
    _rate(writes, progress, games)
    if len(games) == GAMES_AT_ONCE:
        return writes.commit()
    writes.run("DELETE FROM analytics_ratedday WHERE league_id = %s AND number > %s", [state.pk, progress.days])
    return writes.commit(rated=True, progress=msgpack.encode(progress))


def _rate(writes: Writes, progress: Progress, games: list[Result]) -> None:
    league, end = writes.state.pk, progress.games + len(games)
    days, rated, checkpoints = [], [], []
    for game, played_at, day, places in games:
        if progress.last_day not in (None, day):
            days.append(_close_day(league, progress))
        rated.append(RatedGame(game_id=game, ratings=progress.play(game, places, day)))
        done = progress.games
        if done == end or done % FAR == 0 or (done % NEAR == 0 and done >= end - RECENT):
            saved = msgpack.encode(progress)
            checkpoints.append(Checkpoint(league_id=league, games=done, played_at=played_at, game=game, progress=saved))
    if progress.last_day:
        days.append(_close_day(league, progress))
    if games:
        writes.run(_THIN, [league, FAR, end - RECENT, NEAR])
    writes.put_objects(Checkpoint, checkpoints)
    writes.put_objects(RatedDay, days)
    writes.put_objects(RatedGame, rated)


def _close_day(league: int, progress: Progress) -> RatedDay:
    assert progress.last_day
    ladder = msgpack.encode(progress.ladder)
    return RatedDay(league_id=league, number=progress.days, day=progress.last_day, ladder=ladder)
