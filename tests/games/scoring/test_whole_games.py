"""Whole games entered on a phone by taps alone, counted against the tap budget."""

from typing import get_args

import msgspec
import pytest
from playwright.sync_api import expect

from games.engine.rules.decide import play
from games.engine.rules.moves import FinalScore, Move, Override
from games.engine.rules.record import read_record
from tests.games.scoring.scorekeeper import script

RESULTS = {
    "two": ("Ada is King of Kaps", [1, 2], [13, 11]),
    "four": ("Bo and Cy share first place", [3, 1, 1, 4], [4, 6, 6, 8]),
}
# Every action that takes more than its budget, with its taps and the budget, which allows nothing for extras.
OVER = {
    "two": [
        ("confrontation with a statement", 8, 3),
        ("confrontation with a statement", 8, 7),
        ("confrontation with a statement", 4, 3),
    ],
    "four": [("confrontation with a statement", 6, 4), ("confrontation with extras", 4, 3)],
}
BUDGETED = {
    "two": {"a miss, with the turn passing", "confrontation with no choice", "ending the game"},
    "four": {"naming flipped Kaps", "placing a flipped Kap", "attack", "Battlestack slam", "confrontation"},
}


def test_the_two_games_use_every_kind_of_move_and_extra():
    moves = script("two").moves + script("four").moves
    assert set(map(type, moves)) == set(get_args(Move)) - {
        *get_args(Override),
        FinalScore,
    }  # that one cuts a game short
    text = msgspec.json.encode(moves).decode()
    for extra in ('"board":true', '"board":"b1"', '"point":true', '"action":"k', '"slammer":', '"statements":'):
        assert extra in text


@pytest.mark.parametrize("name", RESULTS)
def test_a_whole_game_by_taps(club, start_script, keeper, name):
    record = script(name)
    game = start_script(record)
    scorekeeper = keeper(game)

    scorekeeper.enter(record)

    assert [count for count in scorekeeper.counts if count.budget and count.taps > count.budget] == OVER[name]
    assert BUDGETED[name] <= {count.action for count in scorekeeper.counts}
    headline, ranks, circles = RESULTS[name]
    expect(scorekeeper.page.locator("#dock h2")).to_have_text(headline)
    exported = read_record(club.api().get(f"/api/v1/games/{game.uuid}/record/").content)
    assert exported.moves == record.moves
    table = exported.new_table()
    for move in exported.moves:
        play(table, move)
    assert (table.ranks, [len(seat.circle) for seat in table.seats]) == (ranks, circles)

    scorekeeper.tap("undo")
    assert scorekeeper.settled() < len(record.moves)
    scorekeeper.tap("redo")
    assert scorekeeper.settled() == len(record.moves)
