"""A player's costliest kinds of mistake. It reads only their latest games, so it costs the same in any league."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from math import sqrt
from statistics import fmean, variance
from typing import Literal, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from msgspec import Struct

from analytics.models import Appearance
from analytics.review import work
from analytics.review.reading import replay_url, try_again_url
from analytics.review.reviewer import Findings, unpack
from analytics.review.wording import wins
from games.engine.analyst import findings
from games.engine.analyst.findings import HABITS, Grade, Mistake, worded
from games.leagues.models import League
from games.store.log.models import Game
from games.store.projector import reading
from games.store.projector.models import Seat

LATEST_GAMES = 30
LOOK_BACK = 300  # games of any kind, among which those with moves are looked for
FEWEST_GAMES = 5
FEWEST_WITH_IT = 3
FEWEST_FOR_A_TREND = 10
CLEAR_CHANGE = 2.1  # standard errors
MOST_HABITS = MOST_EXAMPLES = 3

Trend = Literal["better", "worse", "steady"]


class Example(Struct):
    game: UUID
    day: date
    opponents: list[str]
    move: int
    loss: float
    grade: Grade
    advice: str
    why: str
    replay: str
    try_again: str


class Habit(Struct):
    """`cost` is the sum of its losses in an average game. `times` counts it in each game, the latest last.

    `trend` compares the later half of those games with the earlier, and is null where they are too few.
    """

    habit: findings.Habit
    title: str
    sentence: str
    tip: str
    cost: float
    times: list[int]
    trend: Trend | None
    examples: list[Example]


class Habits(Struct):
    """From the player's latest `games` reviewed games. `waiting` more of their latest have no review yet."""

    games: int
    waiting: int
    habits: list[Habit]
    url: str

    @property
    def worst(self) -> Habit | None:
        return self.habits[0] if self.habits else None

    @property
    def why_none(self) -> str:
        if self.games >= FEWEST_GAMES:
            return f"No mistake keeps coming back in the last {self.games} games. Well played!"
        if self.games + self.waiting >= FEWEST_GAMES:
            return "The latest games are still being reviewed."
        return f"It takes {FEWEST_GAMES} games scored move by move to tell. So far: {self.games + self.waiting}."


class _Played(NamedTuple):
    game: int
    day: date
    seat: int
    findings: Findings


class _Made(NamedTuple):
    at: int  # which of the games, from the earliest
    mistake: Mistake
    step: str


def habits_of(league: League, player: UUID, examples: bool = False) -> Habits:
    """`player` is a person, not a merged name. With `examples`, their unreviewed games go ahead of the backlog."""
    played, waiting = _latest_games(player)
    if examples:
        work.queue_next(waiting)
    made = defaultdict[findings.Habit, list[_Made]](list)
    for at, each in enumerate(played if len(played) >= FEWEST_GAMES else ()):
        for mistake, step in zip(each.findings.review.mistakes, each.findings.steps, strict=True):
            if mistake.seat == each.seat:
                made[mistake.habit].append(_Made(at, mistake, step))
    repeated = [habit for habit, times in made.items() if len({each.at for each in times}) >= FEWEST_WITH_IT]
    repeated.sort(key=lambda habit: -sum(each.mistake.loss for each in made[habit]))
    habits = [_habit(habit, made[habit], played, examples) for habit in repeated[:MOST_HABITS]]
    return Habits(len(played), len(waiting), habits, reverse("player-habits", args=[league.slug, player]))


def _latest_games(player: UUID) -> tuple[list[_Played], list[int]]:
    """Those with a review, the latest last, and those without one, the latest first."""
    appearances = Appearance.objects.filter(player=player.hex).order_by("-played_at", "-game_id")
    days = dict(appearances.values_list("game", "day")[:LOOK_BACK])
    # A subquery, so that the database starts from these games and not from all of the player's.
    theirs = Q(player=player) | Q(player__merged_into=player)
    seat = Seat.objects.filter(theirs, game=OuterRef("pk")).values("position")[:1]
    with_moves = Game.objects.filter(work.REVIEWABLE, Exists(seat), pk__in=days)
    seats = dict(with_moves.annotate(seat=seat).values_list("pk", "seat"))
    games = [game for game in days if game in seats][:LATEST_GAMES]
    stored = dict(work.current_reviews().filter(pk__in=games).values_list("pk", "findings"))
    played = [_Played(game, days[game], seats[game], unpack(stored[game])) for game in games[::-1] if game in stored]
    return played, [game for game in games if game not in stored]


def _habit(habit: findings.Habit, made: list[_Made], played: Sequence[_Played], examples: bool) -> Habit:
    times = [sum(each.at == at for each in made) for at in range(len(played))]
    loss, text = sum(each.mistake.loss for each in made), HABITS[habit]
    sentence = (
        f"It happened in {sum(map(bool, times))} of the last {len(played)} games, "
        f"and cost about {wins(loss / len(made))} each time."
    )
    worst = sorted(made, key=lambda each: -each.mistake.loss)[: MOST_EXAMPLES if examples else 0]
    shown = [_example(each, played[each.at]) for each in worst]
    return Habit(habit, text.title, sentence, text.tip, loss / len(played), times, trend_of(times), shown)


def trend_of(times: Sequence[int]) -> Trend | None:
    """By Welch's test between the two halves."""
    if len(times) < FEWEST_FOR_A_TREND:
        return None
    earlier, later = times[: len(times) // 2], times[len(times) // 2 :]
    change = fmean(later) - fmean(earlier)
    if abs(change) <= CLEAR_CHANGE * sqrt(sum(variance(half) / len(half) for half in (earlier, later))):
        return "steady"
    return "worse" if change > 0 else "better"


def _example(made: _Made, played: _Played) -> Example:
    game, mistake = Game.with_staged.get(pk=played.game), made.mistake
    names = reading.names(game)
    return Example(
        game.uuid,
        played.day,
        [name for seat, name in enumerate(names) if seat != mistake.seat],
        mistake.move,
        mistake.loss,
        mistake.grade,
        worded(mistake.advice, names),
        worded(mistake.why, names),
        replay_url(game, made.step, mistake.seat),
        try_again_url(game, made.step, mistake.seat),
    )
