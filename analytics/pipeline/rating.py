"""Rates a league's counted games in playing order, from the latest checkpoint that still holds."""

from datetime import date, datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from msgspec import msgpack

from analytics.models import Checkpoint, Counted, RatedDay, RatedGame, RatedSkill, StatsState
from analytics.pipeline.writes import Writes
from analytics.ratings.ladder import Places, pack_skill
from analytics.ratings.progress import Progress, read_progress
from analytics.ratings.published import pack_day, publish

GAMES_AT_ONCE = 512
# Tables finish out of order all evening, so checkpoints are close together near the end, and ever further apart before
# it. One is kept while it is fewer than `REACH` times its number's largest power of two from the end.
NEAR, REACH = 16, 4

_THIN = """
DELETE FROM analytics_checkpoint WHERE league_id = %s AND (games %% %s <> 0 OR %s - games >= %s * (games & -games))
"""
_DAYS = "DELETE FROM {} WHERE league_id = %s AND number BETWEEN %s AND %s"
_LAST_DAY = 2**31 - 1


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
    for model in RatedDay, RatedSkill:
        writes.run(_DAYS.format(model._meta.db_table), [state.pk, progress.days + 1, _LAST_DAY])
    return writes.commit(rated=True, progress=publish(progress))


def _is_kept(games: int, end: int, last: bool) -> bool:
    """A league that is rated in many steps needs no checkpoint near the end of each."""
    return games % (NEAR if last else GAMES_AT_ONCE) == 0 and end - games < REACH * (games & -games)


def _rate(writes: Writes, progress: Progress, games: list[Result]) -> None:
    league, end, first_day = writes.state.pk, progress.games + len(games), progress.days
    days, skills, rated, checkpoints = [], [], [], []
    playing = {player for player, streaks in progress.streaks.items() if streaks.current.day == progress.last_day}

    def close_day() -> None:
        if day := progress.last_day:
            ladder = progress.ladder
            days.append(RatedDay(league_id=league, number=progress.days, day=day, ladder=pack_day(ladder)))
            for player in playing:
                skills.append((league, bytes.fromhex(player), progress.days, pack_skill(ladder.skills[player])))
            playing.clear()

    for game, played_at, day, places in games:
        if day != progress.last_day:
            close_day()
        playing.update(player for player, _ in places)
        rated.append((game, progress.play(game, places, day)))
        if (done := progress.games) == end or _is_kept(done, end, len(games) < GAMES_AT_ONCE):
            saved = msgpack.encode(progress)
            checkpoints.append(Checkpoint(league_id=league, games=done, played_at=played_at, game=game, progress=saved))
    close_day()
    if games:
        writes.run(_THIN, [league, NEAR, end, REACH])
    writes.run(_DAYS.format(RatedSkill._meta.db_table), [league, first_day, progress.days])
    writes.put_objects(Checkpoint, checkpoints)
    writes.put_objects(RatedDay, days)
    writes.put(RatedSkill, skills)
    writes.put_values(RatedGame, rated)
