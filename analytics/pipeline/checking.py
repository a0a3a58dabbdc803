"""Says where the stored statistics differ from a fresh computation, for `slamopolis verify --all`."""

from collections import defaultdict

from msgspec import DecodeError, msgpack

from analytics.facts.tally import Keyed, Tally
from analytics.models import Appearance, Counted, Rollup, StatsState
from analytics.pipeline import rollups
from analytics.pipeline.counting import Counter
from analytics.pipeline.method import METHOD
from analytics.pipeline.rating import Result, results
from analytics.pipeline.work import count_games
from analytics.pipeline.writes import chunks
from analytics.ratings.progress import Progress
from games.store.log.models import Game

_FIELDS = [field.attname for field in Counted._meta.concrete_fields if field.name != "generation"]


def _revision_at_rest(league: int) -> int | None:
    """The state's revision, if no work is under way on the league as a whole."""
    state = StatsState.objects.filter(pk=league).first() or StatsState(revision=0, wanted=0, shown=0, method=METHOD)
    return state.revision if state.wanted == state.shown and state.method == METHOD else None


def differences(pk: int) -> list[str]:
    """What is wrong with one game's statistics. A game that is still waiting to be counted has nothing wrong."""
    league = Game.objects.get(pk=pk).league_id
    revision = _revision_at_rest(league)
    stored = Counted.objects.filter(pk=pk).first()
    appearances = list(Appearance.objects.filter(game=pk))
    fresh = Counter(league).count(Game.objects.get(pk=pk))
    if revision is None or count_games.jobs.filter(key=pk).exists() or revision != _revision_at_rest(league):
        return []
    same = all(getattr(stored, name, None) == getattr(fresh, name, None) for name in _FIELDS)
    return [] if same and _values(appearances) == _values(fresh.appearances if fresh else []) else ["statistics"]


def _values(rows: list[Appearance]) -> set[tuple[object, ...]]:
    return {tuple(getattr(row, field.attname) for field in Appearance._meta.concrete_fields) for row in rows}


def league_differences(league: int) -> list[str]:
    """Whether the totals and ratings are those of the counted games. A league that is catching up is not judged."""
    revision, state = _revision_at_rest(league), StatsState.objects.filter(pk=league, rated=True).first()
    if revision is None or not state:
        return []
    try:
        wrong = [name for name, holds in (("totals", totals_hold), ("ratings", _ratings_hold)) if not holds(state)]
    except DecodeError:
        wrong = ["totals"]
    return wrong if revision == _revision_at_rest(league) else []


def totals_hold(state: StatsState) -> bool:
    """Whether the rollups that are shown are the sum of the counted games."""
    counted = Counted.objects.filter(league=state.pk)
    # A rollup is linear in its games, so a weighted sum of its counters stands for it, and memory stays small.
    expected: dict[rollups.Key, int] = defaultdict(int)
    for some in chunks(list(counted.values_list("pk", flat=True)), count_games.batch):
        shares = (share for game in Counted.objects.filter(pk__in=some) for share in rollups.shares(game))
        for key, tally in rollups.changes(shares).items():
            expected[key] += _checksum(tally)
    if Rollup.objects.filter(league=state.pk, generation=state.shown).count() != len(expected):
        return False
    return {key: _checksum(tally) for key, tally in rollups.stored(state.pk, state.shown, expected)} == expected


def _checksum(tally: Tally) -> int:
    rows: Keyed = {"": tally.counts, **tally.kaps, **tally.rivals}
    return sum(hash((key, index)) * count for key, row in rows.items() for index, count in enumerate(row) if count)


def _ratings_hold(state: StatsState) -> bool:
    progress = Progress()
    for result in map(Result._make, results(state.pk).iterator()):
        progress.play(result.game, result.places, result.day)
    return msgpack.encode(progress) == (state.progress or msgpack.encode(Progress()))
