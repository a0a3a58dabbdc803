"""Says where the stored statistics differ from a fresh computation, for `slamopolis verify --all`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, compress, repeat
from operator import attrgetter, mul

from analytics.facts.game import Collector
from analytics.facts.tally import KAP_FIELDS, RESULT_KINDS, RESULTS, WIDTH, K, Keyed, Observation, Tally, tally_of
from analytics.models import Appearance, Counted, StatsState
from analytics.pipeline import rollups
from analytics.pipeline.counting import APPEARANCE, Counter
from analytics.pipeline.method import METHOD
from analytics.pipeline.rating import Result, results
from analytics.pipeline.storing import UNREADABLE
from analytics.pipeline.work import count_games
from analytics.pipeline.writes import chunks
from analytics.ratings.progress import Progress
from analytics.ratings.published import publish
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

    def agrees(self, game: Game, walk: Collector | None = None) -> bool:
        if game.league_id not in self._counters or game.pk in self._waiting:
            return True
        fresh = self._counters[game.league_id].count(game, walk)
        expected = (_of_counted(fresh), set(fresh.appearances)) if fresh else (None, set())
        return (self._counted.get(game.pk), self._appearances[game.pk]) == expected

    def differences(self, game: Game, walk: Collector) -> list[str]:
        """A game that has changed since it was read looks wrong, so then it is looked at alone."""
        return [] if self.agrees(game, walk) else differences(game.pk)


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
            periods = rollups.periods_of(game.day)
            for (_, *whose), cell in rollups.shares(game, _condensed):
                own = _weighted(_weights(None, WIDTH), cell.counts[:RESULTS]) + sum(cell.counts[RESULTS:])
                weight = sum([hash((period, *whose)) for period in periods])
                difference += weight * (own + _keyed_checksum(cell.rivals, RESULTS))
    for key, counts, kaps, rivals in rollups.every_stored(state.pk, state.shown):
        games, own = _stored_checksum(counts, kaps)
        if games <= 0:
            return False
        difference -= hash(key) * (own + _keyed_checksum(rollups.read_rivals(rivals), RESULTS))
    return not difference


def _condensed(observations: list[Observation]) -> Tally:
    """The results, and then one counter: the checksum of all the rest."""
    tally = Tally([0] * (RESULTS + 1))
    for seen in observations:
        if seen.kind in RESULT_KINDS:
            tally.note(seen)
        else:
            tally.counts[RESULTS] += _checksum_of(seen.kind, seen.values, seen.parts, seen.kap)
    return tally


@lru_cache(2**14)
def _checksum_of(kind: str, values: tuple[int, ...], parts: tuple[int, ...], kap: str) -> int:
    tally = tally_of([Observation(kind, 0, 0, 0, values, parts, kap)])
    return _own_checksum(tally.counts, tally.kaps)


@lru_cache(1024)
def _stored_checksum(counts: bytes, kaps: bytes) -> tuple[int, int]:
    """After the games. Many rollups are alike: a player's on a day is often also theirs against one opponent."""
    read = rollups.read_counts(counts)
    return read[0], _own_checksum(read, rollups.read_keyed(kaps))


@lru_cache(2**14)
def _weights(key: object, count: int) -> list[int]:
    return [1 + hash(f"{key!r} {index}") % 2**28 for index in range(count)]


def _own_checksum(counts: list[int], kaps: Keyed) -> int:
    return _weighted(_weights(None, WIDTH), counts) + _keyed_checksum(kaps, len(KAP_FIELDS))


def _keyed_checksum(rows: dict[K, list[int]], width: int) -> int:
    weights = chain.from_iterable(map(_weights, rows, repeat(width)))
    return _weighted(weights, [*chain.from_iterable(rows.values())]) if rows else 0


def _weighted(weights: Iterable[int], counts: list[int]) -> int:
    return sum(map(mul, compress(weights, counts), filter(None, counts)))  # most are zero


def _ratings_hold(state: StatsState) -> bool:
    progress = Progress()
    for result in map(Result._make, results(state.pk).iterator()):
        progress.advance(result.game, result.places, result.day)
    return publish(progress) == (state.progress or publish(Progress()))
