"""Seeded properties of the draws themselves, with no database."""

import subprocess
import sys
from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.seasons.pairing import tables
from games.seasons.pairing.knockout import first_round
from games.seasons.pairing.round_robin import round_robin
from games.seasons.pairing.swiss import swiss_round


def meetings(rounds):
    return Counter(frozenset(pair) for each in rounds for table in each for pair in combinations(table, 2))


def seated(each):
    return [player for table in each for player in table]


@pytest.mark.parametrize("legs", [1, 2])
def test_a_round_robin_has_each_pair_once_a_leg_in_the_fewest_rounds(legs):
    for count in [*range(2, 40), 63, 64, 127, 128]:
        rounds = round_robin(range(count), legs)
        assert meetings(rounds) == dict.fromkeys(map(frozenset, combinations(range(count), 2)), legs)
        assert len(rounds) == legs * (count - 1 + count % 2)
        assert all(len(set(seated(each))) == len(seated(each)) == count - count % 2 for each in rounds)


@given(st.integers(2, 30), st.integers(1, 2), st.integers(1, 3), st.data())
def test_late_entrants_to_a_round_robin_meet_everyone_and_nobody_meets_too_often(count, legs, late, data):
    first = round_robin(range(count), legs)
    gone = first[: data.draw(st.integers(0, len(first)))]
    rest = round_robin(range(count + late), legs, [table for each in gone for table in each], len(gone))
    assert meetings(gone + rest) == dict.fromkeys(map(frozenset, combinations(range(count + late), 2)), legs)
    assert all(len(set(seated(each))) == len(seated(each)) for each in rest)
    assert len(rest) <= legs * (count + late)


def test_a_late_entrant_to_an_odd_field_takes_the_empty_seat():
    first = round_robin(range(7))
    rest = round_robin(range(8), 1, first[0] + first[1], 2)
    assert all(set(old) < set(new) for old, new in zip(first[2:], rest, strict=False))


def test_a_bracket_keeps_top_seeds_apart_and_gives_them_the_byes():
    assert first_round(range(1, 9)) == [[1, 8], [4, 5], [2, 7], [3, 6]]
    for count in range(2, 129):
        first = first_round(range(count))
        assert sorted(seated(first)) == list(range(count))
        assert sorted(table[0] for table in first if len(table) == 1) == list(range(2 * len(first) - count))
        left = [min(table) for table in first]
        while len(left) > 1:
            assert sorted(left) == list(range(len(left)))
            left = [min(left[at : at + 2]) for at in range(0, len(left), 2)]


def swiss_season(seed, count, size, rounds, churn=0.0):
    """Yields each round's field, the earlier rounds and the new one. Results are random."""
    chance, points, earlier = Random(seed), dict.fromkeys(range(count), 0), []
    for number in range(rounds):
        if number and len(points) > 2 and chance.random() < churn:
            del points[chance.choice(list(points))]
        if number and chance.random() < churn:
            points[count + number] = 0
        order = dict(sorted(points.items(), key=lambda each: -each[1]))
        drawn = swiss_round(order, earlier, size, last=number == rounds - 1)
        assert sorted(seated(drawn)) == sorted(points)
        yield list(order), list(earlier), drawn
        earlier.append(drawn)
        for table in drawn:
            points[chance.choice(table)] += 3


def every_seating(players, sizes):
    if not players:
        yield []
    for size in set(sizes):
        rest = list(sizes)
        rest.remove(size)
        for others in combinations(players[1:], size - 1):
            left = [one for one in players[1:] if one not in others]
            yield from ([[players[0], *others], *more] for more in every_seating(left, rest))


def repeats(seating, met):
    return sum(met[frozenset(pair)] for table in seating for pair in combinations(table, 2))


@given(st.integers(), st.integers(2, 9))
def test_swiss_pairs_repeat_only_when_every_pairing_would(seed, count):
    for field, earlier, drawn in swiss_season(seed, count, 2, count, churn=0.3):
        met, sizes = meetings(earlier), [2] * (len(field) // 2) + [1] * (len(field) % 2)
        assert sorted(map(len, drawn), reverse=True) == sizes
        if repeats(drawn, met):
            assert all(repeats(other, met) for other in every_seating(field, sizes))


@pytest.mark.parametrize("count", [3, 4, 5, 6, 7, 8])
def test_a_small_swiss_goes_the_whole_way_without_a_repeat_or_a_second_bye(count):
    for seed in range(15):
        rounds = [drawn for *_, drawn in swiss_season(seed, count, 2, count - 1 + count % 2)]
        assert set(meetings(rounds).values()) == {1}
        byes = [table[0] for each in rounds for table in each if len(table) == 1]
        assert len(set(byes)) == len(byes)


@pytest.mark.parametrize(("count", "size", "rounds"), [(33, 2, 7), (127, 2, 3), (128, 4, 7), (127, 3, 7), (30, 4, 5)])
def test_large_fields_have_no_repeats(count, size, rounds):
    drawn = [each for *_, each in swiss_season(1, count, size, rounds, churn=0.5)]
    assert set(meetings(drawn).values()) == {1}


def test_swiss_pairs_the_top_half_with_the_bottom_and_then_equal_points():
    first = swiss_round(dict.fromkeys("abcdefghi", 0), [])
    assert first == [["a", "e"], ["b", "f"], ["c", "g"], ["d", "h"], ["i"]]
    second = swiss_round(dict.fromkeys("abcd", 3) | dict.fromkeys("efgh", 0), [first])
    assert second == [["a", "c"], ["b", "d"], ["e", "g"], ["f", "h"]]


def test_a_late_entrant_is_not_greeted_with_a_bye():
    assert swiss_round({"a": 3, "c": 3, "b": 0, "d": 0, "late": 0}, [[["a", "b"], ["c", "d"]]])[-1] == ["d"]


def test_five_players_at_larger_tables_take_turns_to_sit_out():
    assert sorted(drawn[-1][0] for *_, drawn in swiss_season(2, 5, 4, 5)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("preferred", [3, 4])
def test_tables_of_three_and_four_seat_everyone(preferred):
    for count in range(6, 129):
        sizes = tables.table_sizes(count, preferred)
        assert sum(sizes) == count
        assert set(sizes) <= {3, 4}
        assert sizes.count(7 - preferred) < preferred


@settings(max_examples=12)
@given(st.integers(), st.integers(6, 12), st.sampled_from([3, 4]))
def test_larger_tables_have_the_fewest_repeats_possible_up_to_twelve_players(seed, count, size):
    *_, (field, earlier, drawn) = swiss_season(seed, count, size, 3 + seed % 3)
    met = meetings(earlier)
    assert repeats(drawn, met) == min(repeats(other, met) for other in every_seating(field, list(map(len, drawn))))


@pytest.mark.parametrize(("count", "size", "rounds"), [(32, 4, 8), (40, 4, 9), (48, 4, 11), (33, 3, 12)])
def test_late_in_a_season_a_seating_without_repeats_is_found_where_one_was_hidden(count, size, rounds):
    for seed in range(4):
        chance, met = Random(seed), [[0] * count for _ in range(count)]
        hidden = chance.sample([at // size for at in range(count)], count)
        apart = [(one, other) for one, other in combinations(range(count), 2) if hidden[one] != hidden[other]]
        for one, other in chance.sample(apart, count * (rounds - 1) * (size - 1) // 2):
            met[one][other] = met[other][one] = 1
        assert tables.repeats(tables.seat(met, [0] * count, size), met) == 0


@pytest.mark.parametrize("preferred", [3, 4])
def test_the_search_has_steps_enough_for_every_seating_of_twelve_or_fewer(preferred):
    class NeverPruning(tables._Search):
        fewest = property(lambda self: 1, lambda self, value: None)

    for count in range(6, 13):
        known = [[0] * size for size in tables.table_sizes(count, preferred)]
        assert 0 < NeverPruning([[0] * count] * count, known).steps < tables.SEARCH_STEPS


def test_the_site_starts_without_loading_networkx(installation):
    script = "import django, sys; django.setup(); import slamopolis.urls; sys.exit('networkx' in sys.modules)"
    environment = installation.env | {"DJANGO_SETTINGS_MODULE": "slamopolis.settings"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0


@pytest.mark.parametrize("count", [*range(2, 12), 127, 128])
def test_a_round_robin_shares_first_seats_evenly_and_swaps_them_in_the_second_leg(count):
    rounds = round_robin(range(count), 2)
    first_leg, second_leg = rounds[: len(rounds) // 2], rounds[len(rounds) // 2 :]
    firsts = Counter(one for each in first_leg for one, _ in each)
    assert {firsts[player] for player in range(count)} == {(count - 1) // 2, count // 2}
    assert second_leg == [[pair[::-1] for pair in each] for each in first_leg]
