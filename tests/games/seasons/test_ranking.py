"""The arithmetic of a table, on results written out by hand."""

from uuid import NAMESPACE_OID, uuid5

from hypothesis import given
from hypothesis import strategies as st

from games.seasons.ranking import TIE_BREAKS, Finish, Points, Tally, rank
from games.seasons.standings import explain

IDS = {name: uuid5(NAMESPACE_OID, name) for name in "ABCDEF"}
NAMES = {player: name for name, player in IDS.items()}
USUAL = Points()


def table(games, tie_breaks=(), points=USUAL):
    tally = Tally(points)
    for game in games:
        ranks = {name: 1 + sum(other > score for other in game.values()) for name, score in game.items()}
        tally.add_game(Finish(IDS[name], ranks[name], score) for name, score in game.items())
    return rank(tally.records, tie_breaks)


def order(places):
    return " ".join(f"{place.rank}{NAMES[place.player]}" for place in places)


# A and B have three points each. A beat B narrowly, and B beat C by a lot.
NARROW = [{"A": 11, "B": 10}, {"B": 30, "C": 0}]


def test_the_order_of_tie_breaks_decides():
    assert order(table(NARROW, ["head_to_head", "kap_difference"])) == "1A 2B 3C"
    assert order(table(NARROW, ["kap_difference", "head_to_head"])) == "1B 2A 3C"
    assert order(table(NARROW, ["schedule"])) == "1A 2B 3C"
    assert order(table(NARROW, ["wins"])) == "1A 1B 3C"


def test_each_place_is_explained():
    assert explain(table(NARROW, ["kap_difference"]), NAMES) == [
        "3 points from 1 win and 1 loss; ahead of A on Kap difference (+29 to +1).",
        "3 points from 1 win; behind B on Kap difference (+1 to +29).",
        "0 points from 1 loss; 3 points behind A.",
    ]
    assert explain(table(NARROW), dict.fromkeys(NAMES, "Bo Q."))[-1].endswith("3 points behind Bo Q.")
    assert explain(table(NARROW), NAMES)[0] == (
        "3 points from 1 win; level with B on points and every tie-break; 3 points ahead of C."
    )


def test_head_to_head_is_tried_again_among_those_whom_another_tie_break_leaves_level():
    circle = [{"A": 10, "B": 6}, {"B": 10, "C": 5}, {"C": 10, "A": 7}]  # A +1, B +1, C −2
    places = table(circle, ["head_to_head", "kap_difference"])
    assert order(places) == "1A 2B 3C"
    assert [place.gap and place.gap.measure for place in places] == ["head_to_head", "kap_difference", None]


def test_head_to_head_is_passed_over_unless_all_who_are_level_have_met():
    assert order(table([*NARROW, {"D": 2, "E": 1}], ["head_to_head"])) == "1A 1B 1D 4C 4E"


def test_points_at_a_table_of_four():
    points = Points(win=50, draw=35, second=20, third=10, loss=5)

    def scored(**game):
        return [place.points for place in table([game], points=points)]

    assert scored(A=9, B=8, C=7, D=6) == [5, 2, 1, 0.5]
    assert scored(A=9, B=9, C=7, D=6) == [3.5, 3.5, 1, 0.5]
    assert scored(A=9, B=8, C=8, D=8) == [5, 0.5, 0.5, 0.5]
    assert scored(A=9, B=8) == [5, 0.5]


def test_kap_difference_is_against_the_opponents_average_and_absent_without_scores():
    assert [place.kap_difference for place in table([{"A": 20, "B": 10, "C": 5}])] == [12.5, -2.5, -10]
    tally = Tally(USUAL)
    tally.add_game([Finish(IDS["A"], 1), Finish(IDS["B"], 2)])
    assert [place.kap_difference for place in rank(tally.records, [])] == [None, None]


games = st.lists(st.dictionaries(st.sampled_from(sorted(IDS)), st.integers(0, 3), min_size=2, max_size=4), max_size=12)


@given(games, st.lists(st.sampled_from(sorted(TIE_BREAKS)), unique=True), st.randoms())
def test_no_place_depends_on_the_order_of_games_or_seats(played, tie_breaks, chance):
    shuffled = [dict(chance.sample(sorted(game.items()), len(game))) for game in chance.sample(played, len(played))]
    places = table(played, tie_breaks)
    assert {each.player: each.rank for each in places} == {e.player: e.rank for e in table(shuffled, tie_breaks)}
    assert [place.points for place in places] == sorted((place.points for place in places), reverse=True)
    assert abs(sum(place.kap_difference for place in places)) < 1e-9
    assert all(place.gap.upper > place.gap.lower for place in places if place.gap)
    assert len(explain(places, NAMES)) == len(places)
