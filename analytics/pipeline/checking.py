"""Says where the stored statistics differ from a fresh computation, for `slamopolis verify --all`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from operator import attrgetter, mul

from msgspec import msgpack

from analytics.facts.tally import KAP_FIELDS, RESULTS, WIDTH, K
from analytics.models import Appearance, Counted, StatsState
from analytics.pipeline import rollups
from analytics.pipeline.counting import APPEARANCE, Counter, values_of
from analytics.pipeline.method import METHOD
from analytics.pipeline.rating import Result, results
from analytics.pipeline.storing import UNREADABLE
from analytics.pipeline.work import count_games
from analytics.pipeline.writes import chunks
from analytics.ratings.progress import Progress
from games.engine.log.line import Line
from games.store.log.models import Game

GAMES_AT_ONCE = 200

_of_counted = attrgetter(*(field.attname for field in Counted._meta.concrete_fields if field.name != "generation"))


def _revision_at_rest(league: int) -> int | None:
    """The state's revision, if no work is under way on the league as a whole."""
    state = StatsState.objects.defer("progress").filter(pk=league).first()
    state = state or StatsState(revision=0, wanted=0, shown=0, method=METHOD)
    return state.revision if state.wanted == state.shown and state.method == METHOD else None


class Checker:
    """Reads what is stored about many games at once. A game that is still waiting to be counted has nothing wrong."""

    def __init__(self, games: Sequence[Game]) -> None:
        keys, leagues = [game.pk for game in games], {game.league_id for game in games}
        self._counters = {league: Counter(league) for league in leagues if _revision_at_rest(league) is not None}
        self._waiting = set(map(int, count_games.jobs.filter(key__in=keys).values_list("key", flat=True)))
        self._counted = {row.pk: _of_counted(row) for row in Counted.objects.filter(pk__in=keys)}
        self._appearances = defaultdict(set)
        for row in Appearance.objects.filter(game__in=keys).values_list(*APPEARANCE):
            self._appearances[row[0]].add(row)

    def agrees(self, game: Game, line: Line | None = None) -> bool:
        if game.league_id not in self._counters or game.pk in self._waiting:
            return True
        fresh = self._counters[game.league_id].count(game, line)
        expected = (_of_counted(fresh), set(map(values_of, fresh.appearances))) if fresh else (None, set())
        return (self._counted.get(game.pk), self._appearances[game.pk]) == expected

    def differences(self, game: Game, line: Line) -> list[str]:
        """A game that has changed since it was read looks wrong, so then it is looked at alone."""
        return [] if self.agrees(game, line) else differences(game.pk)


def differences(pk: int) -> list[str]:
    """What is wrong with one game's statistics."""
    revision = _revision_at_rest(league := Game.objects.get(pk=pk).league_id)
    game = Game.objects.get(pk=pk)
    if Checker([game]).agrees(game) or count_games.jobs.filter(key=pk).exists():
        return []
    return ["statistics"] if revision is not None and revision == _revision_at_rest(league) else []


def league_differences(league: int) -> list[str]:
    """Whether the totals and ratings are those of the counted games. A league that is catching up is not judged."""
    revision, state = _revision_at_rest(league), StatsState.objects.filter(pk=league, rated=True).first()
    if revision is None or not state:
        return []
    try:
        wrong = [name for name, holds in (("totals", totals_hold), ("ratings", _ratings_hold)) if not holds(state)]
    except (*UNREADABLE, TypeError):
        wrong = ["totals"]
    return wrong if revision == _revision_at_rest(league) else []


def totals_hold(state: StatsState) -> bool:
    """Whether the rollups that are shown are the sum of the counted games.

    A rollup is linear in its games, so one sum of all counters, each with a random weight, stands for them all.
    """
    difference = 0
    for some in chunks(list(Counted.objects.filter(league=state.pk).values_list("pk", flat=True)), GAMES_AT_ONCE):
        for game in Counted.objects.filter(pk__in=some).only("day", "size", "places", "facts"):
            periods, shared = rollups.periods_of(game.day), {}
            for (_, *whose), cell in rollups.shares(game):
                if id(cell.counts) not in shared:
                    shared[id(cell.counts)] = _own_checksum(cell)
                weight = sum([hash((period, *whose)) for period in periods])
                difference += weight * (shared[id(cell.counts)] + _keyed_checksum(cell.rivals, RESULTS))
    for key, cell in rollups.every_stored(state.pk, state.shown):
        if cell.counts[0] <= 0:
            return False
        difference -= hash(key) * (_own_checksum(cell) + _keyed_checksum(cell.rivals, RESULTS))
    return not difference


@lru_cache(2**14)
def _weights(key: object, count: int) -> list[int]:
    return [1 + hash(f"{key!r} {index}") % 2**28 for index in range(count)]


def _own_checksum(cell: rollups.Cell) -> int:
    return sum(map(mul, _weights(None, WIDTH), cell.counts)) + _keyed_checksum(cell.kaps, len(KAP_FIELDS))


def _keyed_checksum(rows: dict[K, list[int]], width: int) -> int:
    weights = chain.from_iterable(map(_weights, rows, repeat(width)))
    return sum(map(mul, weights, chain.from_iterable(rows.values()))) if rows else 0


def _ratings_hold(state: StatsState) -> bool:
    progress = Progress()
    for result in map(Result._make, results(state.pk).iterator()):
        progress.advance(result.game, result.places, result.day)
    return msgpack.encode(progress) == (state.progress or msgpack.encode(Progress()))
