"""Results are stored apart from moves, and earlier ratings player by player. They must read as if they were not."""

from collections import defaultdict
from datetime import timedelta
from itertools import product
from random import Random

import pytest
from django.db.models import F
from hypothesis import example, given
from hypothesis import strategies as st

from analytics.facts.game import Collector, facts_of, pack_facts, read_facts
from analytics.facts.tally import Tally
from analytics.models import Checkpoint, Counted, RatedSkill, Rollup
from analytics.pipeline import checking, rating, rollups
from analytics.pipeline.rollups import EVERYONE
from analytics.pipeline.work import catch_up
from analytics.ratings.ladder import Ratings
from analytics.ratings.progress import Progress
from analytics.reading import totals
from analytics.reading.games import best
from analytics.reading.league import LeagueStats, Scope
from games.store.projector import tables
from games.store.projector.rebuild import rebuild_game
from tests.analytics.support import START, fill, merge, result, void


def add_results(league, names, games, rng):
    added = []
    for _ in range(games):
        scores = {name: rng.randrange(4) for name in rng.sample(names, rng.choice([2, 3, 4]))}
        ranks = {name: 1 + sum(other > score for other in scores.values()) for name, score in scores.items()}
        added.append(result(league, ranks, rng.uniform(0, 20), scores))
    return added


def by_hand(scope):
    """By opponent and player, straight from the games."""
    found = defaultdict(Tally)
    for game in Counted.objects.filter(scope.on_days(), **{"size": scope.size} if scope.size else {}):
        players = [player for player, _ in game.places]
        for seen, (foe, opponent) in product(read_facts(game.facts).observations, enumerate(players)):
            if opponent != players[seen.seat] and seen.foe in (seen.seat, foe):
                found[opponent, players[seen.seat]].note(seen)
                found[opponent, EVERYONE].note(seen)
    return found


def test_figures_against_an_opponent_sum_bare_results_and_recorded_games(club, records):
    league, names = club.league, sorted({name for record in records[:4] for name in record.names})
    fill(league, records[:4])
    add_results(league, [*names, "Only results"], 25, Random(1))
    merge(league, *league.players.filter(name__in=records[2].names[:2]))
    catch_up(league)
    stats = LeagueStats(league)
    for filters in {}, {"size": 3}, {"since": START.date() + timedelta(5)}:
        expected = by_hand(scope := Scope(stats, **filters))
        for one in [EVERYONE, *stats.progress.streaks]:
            against = {opponent: tally.counts for (opponent, player), tally in expected.items() if player == one}
            assert {other: tally.counts for other, tally in totals.by_opponent(scope, one).items()} == against
            if one:
                theirs = {player: tally for (opponent, player), tally in expected.items() if opponent == one and player}
                assert totals.by_player(Scope(stats, one, **filters), "kaps") == theirs
                pairs = {other: [*expected[other, one].of("pair").values()] for other in against}
                assert totals.total(scope, one, "rivals").rivals == pairs
                for other in pairs:
                    assert totals.total(Scope(stats, other, **filters), one, "rivals").rivals == {other: pairs[other]}


def test_records_against_a_rare_opponent_and_a_frequent_one(club):
    result(club.league, {"Ada": 1, "Rare": 2}, 0, {"Ada": 7, "Rare": 1})
    for day in range(1, 4):
        result(club.league, {"Ada": 1, "Often": 2}, day, {"Ada": 10 + day, "Often": 1})
    catch_up(club.league)
    for name, circle in ("Rare", 7), ("Often", 13):
        scope = LeagueStats(club.league).scope(opponent=club.league.players.get(name=name).pk)
        assert best(scope, "circle").value == circle


def test_bare_results_take_no_row_for_each_pair_and_few_bytes(club):
    result(club.league, {"Ada": 1, "Bo": 2, "Cy": 3, "Di": 4})
    catch_up(club.league)
    assert Rollup.objects.count() == 4 * (4 + 1)
    assert max(len(counts) for counts in Rollup.objects.values_list("counts", flat=True)) < 20


@pytest.mark.parametrize(
    "damage",
    [
        lambda rows: rows.update(rivals=b"\x80"),
        lambda rows: rows.delete(),
        lambda rows: rows.update(size=F("size") + 5),
    ],
)
def test_damage_to_one_rollup_is_noticed(club, damage):
    add_results(club.league, list("ABCDE"), 5, Random(2))
    catch_up(club.league)
    assert checking.league_differences(club.league.pk) == []
    damage(Rollup.objects.filter(pk=Rollup.objects.exclude(player=EVERYONE).first().pk))
    assert checking.league_differences(club.league.pk) == ["totals"]


@given(st.lists(st.integers(-1, 2) | st.booleans().map(int), min_size=11, max_size=11), st.integers(0, 2**31 - 1))
@example([1, 0, 0, 1, 1, 0, 1, 1, 0, 0, 1], 2000)
def test_a_rivals_results_read_as_they_were_written(flags, circle):
    rows = {b"one": [*flags[:7], circle, circle**2, *flags[7:]], b"two": [2, *flags[1:7], circle, 1, *flags[7:]]}
    assert rollups.read_rivals(rollups._merged(None, rows)) == {who: row for who, row in rows.items() if any(row)}


def test_facts_are_the_same_from_a_rebuilds_walk_and_when_read_again(club, records):
    fill(club.league, records[:4])
    for game in [*club.league.games.all(), *add_results(club.league, list("ABCD"), 5, Random(4))]:
        facts = facts_of(tables.line(game), {})
        assert rebuild_game(game, Collector)[0].facts() == facts == read_facts(pack_facts(facts))


def test_earlier_ratings_are_those_of_the_games_until_then(club, monkeypatch):
    for name, value in {"GAMES_AT_ONCE": 8, "NEAR": 2, "REACH": 2}.items():
        monkeypatch.setattr(rating, name, value)
    games = add_results(club.league, list("ABCDEFGHIJ"), 40, Random(3))
    for game in None, games[7], games[20]:
        if game:
            void(club, game)
        catch_up(club.league)
        progress, stats, rows = Progress(), LeagueStats(club.league), list(rating.results(club.league.pk))
        for (pk, _, day, places), later in zip(rows, [*rows[1:], None], strict=True):
            progress.advance(pk, places, day)
            if not later or later[2] != day:
                assert Scope(stats, until=day).ladder == progress.ladder
        assert stats.progress == progress and stats.ratings.ranking == Ratings(progress.ladder).ranking
        assert RatedSkill.objects.count() == len({(day, player) for *_, day, places in rows for player, _ in places})
        assert Checkpoint.objects.count() <= 7
