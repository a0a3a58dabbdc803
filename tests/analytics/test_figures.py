"""Figures against values worked out in other ways."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from analytics.facts.chances import turning_points
from analytics.facts.game import comeback, kap_identity
from analytics.facts.tally import ATTACKER, KINDS, Observation, Tally, tally_of
from analytics.pipeline.work import catch_up
from analytics.reading import games as finding
from analytics.reading import periods, players, totals
from analytics.reading.games import Selection, latest
from analytics.reading.games import records as records_within
from analytics.reading.insights import dimensions_of, insight, split
from analytics.reading.kaps import curves_of, kap_records
from analytics.reading.league import LeagueStats, Scope
from analytics.reading.measures import GLOSSARY, MEASURES, PLAYER_MEASURES, mean, rate
from analytics.reading.players import Meetings, favourite, nemesis, rating_history
from games.catalogue.naming import name_kaps
from games.engine.rules.events import Confronted
from games.engine.rules.moves import BuyBoard, Confront, Slam
from games.engine.rules.record import play_through
from games.store.projector import tables
from tests.analytics import support
from tests.analytics.support import START, result

DAYS = st.dates(date(2023, 11, 1), date(2026, 3, 1))


def days_in(first, last):
    return {first + timedelta(count) for count in range((last - first).days + 1)}


@given(DAYS, DAYS, st.lists(DAYS, min_size=2, max_size=2).map(sorted))
def test_periods_cover_each_day_of_play_in_the_range_once(since, until, span):
    cover = periods.cover(since, until, *span)
    covered = [day for period in cover for day in days_in(*periods.bounds(period)) & days_in(*span)]
    assert sorted(covered) == sorted(days_in(since, until) & days_in(*span))
    assert len(cover) <= 2 * (30 + 11) + 4


def test_wilsons_interval():
    figure = rate(8, 10)
    assert (figure.low, figure.value, figure.high) == pytest.approx((0.4902, 0.8, 0.9433), abs=1e-4)
    assert (rate(0, 5).low, rate(5, 5).high, rate(0, 0).value) == (0, 1, None)


def test_a_means_interval_is_students():
    figure = mean(15, 5, 55)  # 1 to 5
    assert (figure.low, figure.high) == pytest.approx((1.037, 4.963), abs=0.01)


def test_the_flip_rates_interval_holds_when_kaps_flip_together():
    rng, covered = Random(1), Counter()
    for _ in range(300):
        flips = [sum(rng.random() < force for _ in range(10)) for force in (rng.betavariate(1, 3) for _ in range(60))]
        seen = [Observation("base", 1, 0, 0, (1, 10, each, 100, each**2, 10 * each, 1, 0), (0, 9)) for each in flips]
        for name, figure in {
            "ours": MEASURES["flip_rate"].of(tally_of(seen)),
            "naive": rate(sum(flips), 600),
        }.items():
            covered[name] += figure.low <= 0.25 <= figure.high
    assert covered["naive"] / 300 < 0.85 < 0.92 < covered["ours"] / 300


def test_filters_pick_the_same_games_as_a_search_would(league, records):
    stats, rng = LeagueStats(league), Random(1)
    ids = {name: player for player, name in stats.names.read().items()}
    for _ in range(40):
        since, until = sorted(START.date() + timedelta(rng.randrange(-10, 70)) for _ in range(2))
        size, opponent = rng.choice([None, 2, 3]), rng.choice(["", *ids])
        expected = Counter()
        for record in records:
            if (
                since <= record.played_at.date() <= until
                and size in (None, len(record.names))
                and opponent in ["", *record.names]
            ):
                seats = zip(record.names, play_through(record).seats, strict=True)
                expected.update({name: seat.box.base_faced for name, seat in seats if name != opponent})
        found = support.totals(league, since=since, until=until, size=size, opponent=ids.get(opponent, ""))
        assert {name: player.box.base_faced for name, player in found.items()} == expected


def test_the_leagues_clock_decides_the_day(club):
    club.league.time_zone = "Pacific/Auckland"
    club.league.save()
    result(club.league, {"Ada": 1, "Bo": 2})  # 19:00 on the 20th in UTC
    day = {"since": date(2025, 12, 21), "until": date(2025, 12, 21)}
    assert support.totals(club.league, **day) and not support.totals(club.league, until=date(2025, 12, 20))
    assert latest(Scope(LeagueStats(club.league), **day), "").exists()


def test_games_at_the_ends_of_the_calendar_count(club):
    club.league.time_zone = "Pacific/Auckland"
    club.league.save()
    for moment in (datetime(1, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, tzinfo=UTC)):
        result(club.league, {"Ada": 1, "Bo": 2}, (moment - START) / timedelta(1))
    assert support.totals(club.league)["Ada"].games == 2
    assert support.totals(club.league, since=date(2, 2, 2), until=date.max)["Ada"].games == 1
    assert len(insight(Scope(LeagueStats(club.league)), "", MEASURES["win_rate"], "month")) == 1


def test_every_figure_is_the_sum_of_the_moves_listed_behind_it(league):
    stats = LeagueStats(league)
    one, other, *_ = stats.ratings
    for scope in (Scope(stats), Scope(stats, opponent=other, since=date(2025, 12, 24))):
        for player in ("", one):
            tally = totals.total(scope, player)
            for measure in PLAYER_MEASURES.values():
                for part in [None, *((name, 1) for name in measure.splits[-1:])]:
                    found = finding.drilldown(scope, Selection(measure, player, part))[0]
                    moves, figure = [each for some in found.values() for each in some], measure.of(tally, part)
                    sums = sum(each.total for each in moves), sum(each.sample for each in moves)
                    assert sums == (figure.total, figure.sample), (measure.key, part)


def test_the_list_behind_a_figure_pages_through_games_of_one_moment(club, monkeypatch):
    monkeypatch.setattr(finding, "GAMES_A_PAGE", 2)
    stored = [result(club.league, {"Ada": 1, "Bo": 2}).pk for _ in range(7)]
    catch_up(club.league)
    scope, asked = Scope(LeagueStats(club.league)), Selection(MEASURES["win_rate"])
    pages = [finding.drilldown(scope, asked)]
    while pages[-1][1]:
        pages.append(finding.drilldown(scope, asked, pages[-1][1]))
    assert [game.pk for games, _ in pages for game in games] == stored[::-1] and len(pages) == 4


def test_the_parts_of_a_split_add_up_to_the_whole(league):
    scope = Scope(LeagueStats(league))
    player = next(iter(scope.stats.ratings))
    tally = totals.total(scope, player)
    for measure in PLAYER_MEASURES.values():
        for name in measure.splits:
            assert sum(each.figure.sample for each in split(tally, measure, name)) == measure.of(tally).sample
        for dimension in {"month", "size"} & set(dimensions_of(measure)):
            assert (
                sum(each.figure.total for each in insight(scope, player, measure, dimension)) == measure.of(tally).total
            )
    attacks = MEASURES["attack_success"]
    assert sum(each.figure.sample for each in insight(scope, player, attacks, "opponent")) == attacks.of(tally).sample


def test_boards_slammers_and_kaps_are_counted_from_the_moves(league, records):
    tally, moves = (
        totals.total(Scope(LeagueStats(league)), "", "kaps"),
        [move for record in records for move in record.moves],
    )
    boards = [len(move.pay) for move in moves if isinstance(move, BuyBoard)]
    plays = [play for move in moves if isinstance(move, Confront) for play in (move.attacker, move.defender)]
    slammers = [len(play.slammer.pay) for play in plays if play.slammer]
    for key, paid in (("board_cost", boards), ("slammer_cost", slammers)):
        assert (MEASURES[key].of(tally).total, MEASURES[key].of(tally).sample) == (sum(paid), len(paid)) != (0, 0)
    flipped = Counter(kap.name for move in moves if isinstance(move, Slam) for kap in move.flipped)
    assert {kap.name: kap.counts["flipped"] for kap in kap_records(tally).values()} == flipped


def test_a_grand_slammer_decides_only_what_would_not_have_been_won_without_it(league):
    decided = 0
    for game in league.games.all():
        for event in (each for step in tables.line(game).steps for each in step.events if isinstance(each, Confronted)):
            if event.winner and not any(statement.winner for statement in event.statements or ()):
                own, other = event.totals if event.winner == "attacker" else event.totals[::-1]
                slammer = getattr(event, event.winner).slammer
                decided += bool(slammer) and own - slammer.bonus <= other
    assert totals.total(Scope(LeagueStats(league))).of("slammer")["decisive"] == decided > 0


def test_a_kap_named_later_is_counted_under_that_name(club, records):
    at, slam = next((at, move) for at, move in enumerate(records[0].moves) if isinstance(move, Slam) and move.flipped)
    kap = structs.replace(slam.flipped[0], name="")
    moves = [
        *records[0].moves[:at],
        structs.replace(slam, flipped=[kap, *slam.flipped[1:]]),
        *records[0].moves[at + 1 :],
    ]
    game = club.store(structs.replace(records[0], moves=moves))

    def names():
        catch_up(club.league)
        return {each.name for each in kap_records(totals.total(Scope(LeagueStats(club.league)), "", "kaps")).values()}

    unnamed = f"Unnamed {kap.attack}/{kap.defense}"
    assert unnamed in names()
    name_kaps(game, club.caller(), {kap.id: "Late Larry"})
    assert names() & {unnamed, "Late Larry"} == {"Late Larry"}


def test_a_kaps_expectation_comes_from_its_points_and_its_spellings_are_pooled():
    kaps = {f"{points}/1/Kap {points}": [9, 9, 10_000, won, 0, 0] for points, won in ((1, 2689), (2, 5000), (3, 7311))}
    records = kap_records(Tally(kaps=kaps | {"3/1/KAP3": [1, 1, 0, 0, 0, 0]}))
    strongest = records[kap_identity(0, 0, "kap 3")]
    assert (len(records), strongest.name, strongest.counts["flipped"]) == (3, "Kap 3", 10)
    assert strongest.expected(curves_of(records.values()), ATTACKER) == pytest.approx(0.7311, abs=1e-3)


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(1, 5000), st.floats(0, 1)), min_size=1, max_size=6))
def test_the_fitted_curve_expects_as_many_wins_as_there_were(groups):
    kaps = {f"{points}/0/{at}": [1, 1, sent, round(sent * won), 0, 0] for at, (points, sent, won) in enumerate(groups)}
    records = kap_records(Tally(kaps=kaps)).values()
    curves = curves_of(records)
    expected = sum(each.expected(curves, ATTACKER) * each.counts["sent"] for each in records)
    assert expected == pytest.approx(sum(each.counts["won"] for each in records), abs=2)


def test_a_nemesis_needs_several_meetings_and_the_surest_wins():
    met = {"once": (1, 0, 0, 1), "thrice": (3, 0, 0, 3), "often": (30, 5, 0, 25), "beaten": (9, 7, 1, 1)}
    met = {name: Meetings(*counts) for name, counts in met.items()}
    assert (nemesis(met), favourite(met)) == ("often", "beaten")
    assert nemesis({"once": met["once"]}) is None


def test_turning_points_and_the_low_point():
    rows = [[500, 500], [480, 520], [100, 900], [130, 870], [1000, 0]]
    assert turning_points(rows) == [(2, 1, 520, 900), (4, 0, 130, 1000)]
    assert comeback(dict(enumerate(rows))) == (0, 100, 2)
    assert comeback({0: [500, 500], 9: [1000, 0]}) is None
    assert comeback({0: [333, 333, 333], 5: [0, 1000, 0], 9: [1000, 0, 0]}) is None, "the leader must have left"


def test_a_record_passes_on_when_its_game_is_void(club):
    best = result(club.league, {"Ada": 1, "Bo": 2}, 0, {"Ada": 30, "Bo": 2})
    result(club.league, {"Ada": 2, "Bo": 1}, 1, {"Ada": 5, "Bo": 20})

    def held():
        catch_up(club.league)
        stats = LeagueStats(club.league)
        return {each.record: (stats.name(*each.players), each.value) for each in records_within(Scope(stats))}

    assert held() == {"circle": ("Ada", 30), "margin": ("Ada", 28)}
    support.void(club, best)
    assert held() == {"circle": ("Bo", 20), "margin": ("Bo", 15)}


def test_the_rating_graph_is_bounded_and_ends_at_the_rating_shown(league, monkeypatch):
    monkeypatch.setattr(players, "MOST_POINTS", 4)
    for scope in (Scope(LeagueStats(league)), Scope(LeagueStats(league), until=date(2026, 1, 22))):
        points = rating_history(scope, list(scope.stats.names.read()))
        assert (len(points), points[0][0], points[-1][1]) == (4, START.date(), scope.ratings)


def test_each_measure_names_real_counters():
    for measure in PLAYER_MEASURES.values():
        assert {measure.hits, measure.sample} <= set(KINDS[measure.kind].fields)


def test_the_docs_define_every_term_in_the_pages_words():
    docs = (Path(__file__).parents[2] / "docs/statistics.md").read_text()
    rows = [line for line in docs.partition("### Definitions")[2].splitlines() if line.startswith("| `")]
    assert rows == [f"| `{key}` | {term.name} | {term.definition} |" for key, term in GLOSSARY.items()]
