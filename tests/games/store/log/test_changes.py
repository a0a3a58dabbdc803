"""The quick read, which has the database cut moves out of entries, gives what the whole entries give."""

import json

import pytest
from django.db import connection
from msgspec import structs

from games.engine.bots.simulate import simulate
from games.engine.log.entries import decode_entry
from games.engine.log.line import line_of
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import EndTurn, Slam, ToLine
from games.leagues.roster import Roster
from games.store.log import changes, store
from games.store.projector import tables
from games.store.service import drafts, scoring
from games.store.service.batch import store_one


@pytest.mark.parametrize("name", ["Zoë 独楽 🥛", "two\nlines\r", ',,"],"game":"', "100%s %(game)s", "\\"])
def test_any_name_is_cut_out_whole(club, name):
    game = club.start()
    moves = [Slam("p1", [Kap(name, name, 1, 2)]), ToLine("p1", [name]), EndTurn("p1")]
    club.play(game, *moves)
    assert tables.line(game).moves() == moves
    assert tables.table_at(game, 2).seats[0].line == [name]


def test_moves_are_joined_to_the_setup_or_correction_before_them(club):
    game = club.start()
    club.play(game, Slam("p1", []), EndTurn("p1"), Slam("p2", []))
    for _ in range(2):
        scoring.undo(game, club.request(game))
    club.play(game, EndTurn("p1"))

    def read(**bounds):
        return [(change.after, [step.id for step in change.steps]) for change in changes.read(game, **bounds)]

    assert read() == [(0, ["2", "3", "4"]), (2, []), (1, ["7"])]
    assert read(first=3, last=4) == [(1, ["3", "4"])]
    assert read(before_move=2) == [(0, ["2", "3"]), (1, ["7"])]
    assert read(first=8) == []


@pytest.mark.parametrize("layout", [{"separators": (", ", ": ")}, {"separators": (",", ":"), "sort_keys": True}])
def test_entries_that_another_program_laid_out_read_the_same(club, layout):
    record, roster = simulate("layout", tube_size=10), Roster(club.league)
    ours = drafts.from_record(club.league, club.caller(), record, roster.table(record.names))
    bodies = [json.dumps(json.loads(row.body), **layout).encode() if row.number % 3 else row.body for row in ours.rows]
    rows = [store.row_of(decode_entry(body), body=body) for body in bodies]
    game = store_one(roster, drafts.from_log(club.league, rows, ours.seals))

    assert tables.line(game) == line_of(store.entries(game))
    assert tables.line(game).moves(record.ids) == record.moves
    assert all(row.agrees_with(decode_entry(row.body)) for row in store.rows(game))


def test_the_order_does_not_rest_on_how_the_database_scans(club):
    record = simulate("order", tube_size=10)
    game = club.store(structs.replace(record, moves=[]))
    club.play(game, *record.moves)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL enable_indexscan = off")
        else:
            cursor.execute("PRAGMA reverse_unordered_selects = ON")
        try:
            assert tables.line(game).moves(record.ids) == record.moves
        finally:
            if connection.vendor == "sqlite":
                cursor.execute("PRAGMA reverse_unordered_selects = OFF")
