"""Reading moves back, whatever their text and however their entries are laid out."""

import json

import pytest

from games.engine.bots.simulate import simulate
from games.engine.log.entries import decode_entry
from games.engine.log.line import line_of
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import EndTurn, Slam, ToLine
from games.leagues.roster import Roster
from games.store.log import repository
from games.store.projector import rebuild, tables
from games.store.service import drafts, scoring
from games.store.service.batch import store_one


@pytest.mark.parametrize("name", ["Zoë 独楽 🥛", "two\nlines\r", ',,"],"game":"', "100%s %(game)s", "\\"])
def test_any_name_is_read_back_whole(club, name):
    game = club.start()
    moves = [Slam("p1", [Kap(name, name, 1, 2)]), ToLine("p1", [name]), EndTurn("p1")]
    club.play(game, *moves)
    assert tables.line(game).moves() == moves
    assert tables.table_at(game, 2).seats[0].line == [name]


def test_a_read_keeps_to_its_bounds(club):
    game = club.start()
    club.play(game, Slam("p1", []), EndTurn("p1"), Slam("p2", []))
    for _ in range(2):
        scoring.undo(game, club.request(game))
    club.play(game, EndTurn("p1"))

    def read(**bounds):
        return [(change.after, [step.id for step in change.steps]) for change in repository.changes(game, **bounds)]

    assert read() == [(0, []), (0, ["2"]), (1, ["3"]), (2, ["4"]), (2, []), (1, []), (1, ["7"])]
    assert read(first=3, last=4) == [(1, ["3"]), (2, ["4"])]
    assert read(before_move=2) == [(0, []), (0, ["2"]), (1, ["3"]), (1, []), (1, ["7"])]
    assert read(first=8) == []


@pytest.mark.parametrize("layout", [{"separators": (", ", ": ")}, {"separators": (",", ":"), "sort_keys": True}])
def test_entries_that_another_program_laid_out_read_the_same(club, layout):
    record, roster = simulate("layout", tube_size=10), Roster(club.league)
    ours = drafts.from_record(club.league, club.caller(), record, roster.table(record.names))
    bodies = [json.dumps(json.loads(row.body), **layout).encode() if row.number % 3 else row.body for row in ours.rows]
    rows = [repository.row_of(decode_entry(body), body=body) for body in bodies]
    game = store_one(roster, drafts.from_log(club.league, rows, ours.seals))

    assert tables.line(game) == line_of(repository.entries(game))
    assert tables.line(game).moves(record.ids) == record.moves
    assert tables.table_at(game, 30) == tables.line(game).table(30, record.ids)
    assert all(row.agrees_with(decode_entry(row.body)) for row in repository.rows(game))


def test_a_snapshot_of_another_shape_is_made_again_when_it_is_needed(club):
    game = club.store(simulate("reading", tube_size=30))
    states = list(game.snapshots.order_by("moves").values_list("state", flat=True))
    game.snapshots.update(state=b"of an earlier release")
    assert len(states) > 1 and rebuild.differences(game.pk) == []

    for moves in range(game.moves, 0, -50):
        assert tables.table_at(game, moves) == tables.line(game).table(moves, game.player_ids)
    assert list(game.snapshots.order_by("moves").values_list("state", flat=True)) == states
