"""Whole seasons in each format, with drop-outs, late entries, merges and rulings."""

from collections import Counter
from datetime import date
from random import Random

import pytest

from games.engine.rejections import Rejected
from games.engine.rules.moves import Concede
from games.seasons import drawing, entries, playing
from games.seasons.models import Fixture
from games.seasons.schedule import State, find_round, rounds_of
from games.seasons.simulating import play_rounds
from tests.games.seasons.organiser import NAMES, pairs


def test_seven_players_get_seven_rounds_over_their_match_nights(organiser):
    season = organiser.schedule("round_robin", 7, rounds_per_night=3, days_between_nights=14, ends_on=date(2025, 3, 5))
    assert [round.night.day for round in rounds_of(season)] == [4, 4, 4, 18, 18, 18, 1]
    assert season.ends_on == date(2025, 4, 1)
    organiser.draw()
    assert list(pairs(season).values()) == [1] * 21

    drawing.move_night(season, organiser.caller, 4, date(2025, 3, 25), later_too=True)
    assert [round.night.day for round in rounds_of(season)] == [4, 4, 4, 25, 25, 25, 8]


def test_a_drop_out_keeps_their_results_and_gives_walkovers_as_the_rounds_come(organiser):
    organiser.schedule("round_robin", 4)
    organiser.play_round(1)
    organiser.withdraw("Ada")
    assert sum(points for _, points in organiser.points()) == 6
    organiser.play_round(2)
    organiser.play_round(3)
    assert organiser.points() == [("Bo", 9), ("Cy", 3), ("Di", 3), ("Ada", 3)]
    assert organiser.standings().rows[3].withdrawn

    organiser.reinstate("Ada")
    for name in ("Bo", "Cy", "Di"):
        if not organiser.match("Ada", name).game:
            organiser.absent("Ada", name, absent=False)
    organiser.play_round(2)
    organiser.play_round(3)
    assert organiser.points() == [("Ada", 9), ("Bo", 6), ("Cy", 3), ("Di", 0)]


def test_before_any_play_a_drop_out_just_leaves_the_draw(organiser):
    season = organiser.schedule("double_round_robin", 5)
    organiser.withdraw("Bo")
    assert list(pairs(season).values()) == [2] * 6
    assert [entrant.seed for entrant in season.entrants.filter(withdrawn=False)] == [1, 3, 4, 5]


def test_a_late_entry_leaves_the_published_fixtures_of_an_odd_field_alone(organiser):
    season = organiser.schedule("round_robin", 7)
    organiser.play_round(1)
    before = set(Fixture.objects.values_list("pk", "round__number", "table"))
    organiser.enter("Hal")
    assert before < set(Fixture.objects.values_list("pk", "round__number", "table"))
    assert list(pairs(season).values()) == [1] * 28


def test_swiss_waits_for_each_round_and_stops_at_its_last(organiser):
    organiser.schedule("swiss", 5, swiss_rounds=2, bye_points=1)
    assert organiser.tables(1) == [["Ada", "Cy"], ["Bo", "Di"], ["Ed"]]
    with pytest.raises(Rejected, match="needs a result"):
        organiser.draw(2)
    organiser.play_round(1)
    assert organiser.points()[:3] == [("Ada", 3), ("Bo", 3), ("Ed", 1)]
    organiser.draw(2)
    organiser.draw(2)
    assert organiser.tables(2)[0] == ["Ada", "Bo"]
    organiser.play_round(2)
    with pytest.raises(Rejected, match="All 2 rounds"):
        organiser.draw(3)


def test_a_late_entrant_takes_the_swiss_bye_and_the_organiser_can_redo_a_round(organiser):
    season = organiser.schedule("swiss", 3)
    organiser.enter("Di")
    assert organiser.tables(1) == [["Ada", "Bo"], ["Cy", "Di"]]
    drawing.swap(season, organiser.caller, 1, organiser.id("Ada"), organiser.id("Di"))
    assert organiser.tables(1) == [["Di", "Bo"], ["Cy", "Ada"]]
    drawing.take_back(season, organiser.caller, 1)
    entries.reseed(season, organiser.caller, [organiser.id("Di")])
    organiser.draw()
    assert organiser.tables(1) == [["Di", "Bo"], ["Ada", "Cy"]]
    organiser.record(Di=2, Bo=1)
    with pytest.raises(Rejected, match="the draw stands"):
        drawing.take_back(season, organiser.caller, 1)


def test_a_table_of_four_plays_on_without_someone_who_is_absent(organiser):
    organiser.schedule("swiss", 7, table_size=4)
    assert organiser.tables(1) == [NAMES[:4], NAMES[4:7]]
    playing.mark_absent(organiser.match(*NAMES[:4]).fixture, organiser.caller, organiser.id("Ada"))
    organiser.play_round(1)
    assert organiser.points()[:2] == [("Bo", 3), ("Ed", 3)]


def test_coming_back_to_a_swiss_does_not_reopen_the_rounds_that_were_missed(organiser):
    season = organiser.schedule("swiss", 4)
    organiser.withdraw("Ada")
    organiser.play_round(1)
    organiser.draw(2)
    organiser.reinstate("Ada")
    assert find_round(season, 1).matches[0].state == State.WALKOVER


def test_a_knockout_moves_winners_on_and_crowns_the_last(organiser):
    organiser.schedule("knockout", 6)
    assert organiser.tables(1) == [["Ada"], ["Di", "Ed"], ["Bo"], ["Cy", "Flo"]]
    assert organiser.tables(2) == [["Ada"], ["Bo"]]
    organiser.record(Di=1, Ed=2)
    organiser.record(Ada=1, Ed=2)
    with pytest.raises(Rejected, match="final is decided"):
        organiser.end()
    organiser.play_round(1)
    organiser.play_round(2)
    organiser.record(Ed=2, Bo=1)
    organiser.end()
    assert organiser.kings() == ["Ed"]
    reasons = [row.reason for row in organiser.standings().rows]
    assert reasons[0] == "Won the final, with 9 points from 3 wins."
    assert reasons[1].startswith("Reached the final, with 6 points from 1 win, 1 loss and 1 bye")


def test_a_knockout_tie_is_replayed_or_goes_to_the_better_seed(organiser):
    organiser.schedule("knockout", 4)
    organiser.record(Ada=5, Di=5)
    assert (organiser.match("Ada", "Di").state, organiser.tables(2)) == (State.READY, [[]])
    organiser.record(Ada=4, Di=5)
    assert organiser.tables(2) == [["Di"]]

    organiser.schedule("knockout", 4, name="Cup", on_tie="seed")
    organiser.record(Di=5, Ada=5)
    assert organiser.tables(2) == [["Ada"]]


def test_a_ruling_puts_the_right_player_into_a_knockout_game_that_has_not_begun(organiser):
    organiser.schedule("knockout", 4)
    semi = organiser.record(Ada=9, Di=5)
    organiser.record(Bo=9, Cy=5)
    organiser.correct(semi, 5, 9)
    assert organiser.match("Di", "Bo").notes == ["Ada was drawn here until an earlier result changed."]
    organiser.void(semi)
    assert organiser.match("Bo").state == State.WAITING


def test_a_knockout_game_that_has_begun_stands_with_a_warning_until_it_is_voided(organiser):
    organiser.schedule("knockout", 4)
    semi = organiser.record(Ada=9, Di=5)
    organiser.record(Bo=9, Cy=5)
    final = organiser.record(Ada=9, Bo=5)
    organiser.end()
    organiser.correct(semi, 5, 9)
    assert "after a correction Di is the winner" in organiser.match("Ada", "Bo").notes[0]
    page = organiser.club.client("player").get(organiser.season.get_absolute_url())
    assert "after a correction Di is the winner" in page.text
    assert organiser.kings() == ["Ada"]
    assert [name for name, _ in organiser.points()] == ["Ada", "Bo", "Di", "Cy"]
    organiser.void(final)
    assert (organiser.tables(2), organiser.kings()) == ([["Di", "Bo"]], [])


def test_a_knockout_takes_late_entrants_while_it_has_byes_and_survives_drop_outs(organiser):
    organiser.schedule("knockout", 2)
    organiser.enter("Cy")
    game = playing.start(organiser.match("Bo", "Cy").fixture, organiser.caller)
    organiser.enter("Di")
    organiser.club.play(game, Concede(player="p2"))
    assert organiser.tables(1) + organiser.tables(2) == [["Ada", "Di"], ["Bo", "Cy"], ["Bo"]]
    with pytest.raises(Rejected, match="needs a first-round bye"):
        organiser.enter("Ed")
    assert not organiser.league.players.filter(name="Ed").exists()
    organiser.withdraw("Ada")
    assert organiser.tables(2) == [["Di", "Bo"]]
    organiser.withdraw("Di")
    organiser.end()
    assert organiser.kings() == ["Bo"]


@pytest.mark.parametrize(
    ("format", "count", "size"),
    [("round_robin", 5, 2), ("double_round_robin", 2, 2), ("swiss", 9, 2), ("swiss", 10, 3), ("knockout", 11, 2)],
)
@pytest.mark.parametrize("seed", range(3))
def test_any_season_can_be_played_to_its_king_whatever_happens_on_the_way(organiser, format, count, size, seed):
    chance = Random(seed)
    season = organiser.schedule(format, [f"P{n}" for n in range(count)], table_size=size, on_tie="seed")

    def play(names, night):
        return organiser.friendly(**{name: chance.randrange(4) for name in names})

    number = 0
    while number < (4 if season.is_swiss else season.rounds.count()):
        number += 1
        play_rounds(season, organiser.caller, play, number)
        if number == 1 and not season.is_knockout:
            organiser.enter("Late")
        if number == 2:
            organiser.withdraw(f"P{chance.randrange(count)}")
        games = [match.game for match in find_round(season, number).matches if match.game]
        if games and chance.random() < 0.5:
            organiser.void(chance.choice(games))
            play_rounds(season, organiser.caller, play, number)
    organiser.end()

    played = [match for round in rounds_of(season) for match in round.matches if match.state == State.PLAYED]
    assert all(round.complete for round in rounds_of(season))
    assert sum(row.played for row in organiser.standings().rows) == sum(len(match.finishes) for match in played)
    assert organiser.kings()
    if size == 2:
        assert max(Counter(frozenset(match.people) for match in played).values()) <= (season.legs or 1)
