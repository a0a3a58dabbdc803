"""Whatever is played, undone, redone and ruled, every way of reading the game agrees with a plain list of moves."""

import random

import pytest
from msgspec import structs

from games.engine.bots.cast import CAST
from games.engine.bots.players import choose
from games.engine.log.entries import decode_entry, hash_of
from games.engine.rules.decide import play
from games.engine.rules.record import play_through
from games.store.log import repository
from games.store.log.files import export_log, read_log
from games.store.log.models import Game
from games.store.projector import reading, rebuild, table_cache, tables
from games.store.service import rulings, scoring
from games.store.service.append import Plan


def table_after(record, moves):
    return play_through(structs.replace(record, moves=moves))


def some_moves(table, rng):
    moves = []
    while not table.finished and len(moves) < rng.choice([1, 1, 3, 40]):
        moves.append(choose(table, CAST[:2], rng))
        play(table, moves[-1])
    return moves


@pytest.mark.parametrize("seed", range(4))
def test_every_version_and_move_reads_back(club, seed):
    rng, game = random.Random(seed), club.start(tube_size=60)
    record = reading.record_of(game)
    versions, moves, undone = {1: []}, [], []
    for _ in range(140):
        roll, floor = rng.random(), game.ruled_through or 0
        if roll < 0.12 and len(moves) > floor:
            to = rng.randrange(max(floor, len(moves) - 12), len(moves))
            scoring.undo(game, club.request(game), to)
            moves, undone = moves[:to], [*undone, moves[to:]]
        elif roll < 0.45 and undone:
            scoring.redo(game, club.request(game))
            moves = moves + undone.pop()
        elif roll > 0.97 and moves:
            back = rng.randrange(len(moves))
            kept = [(None, move) for move in moves[back : len(moves) - 1]]
            rulings.rule(game, club.request(game, "referee"), "amend", "Entered wrong", Plan(back, kept))
            moves, undone = moves[:-1], []
        elif more := some_moves(table_after(record, moves), rng):
            scoring.record_moves(game, club.request(game), more)
            moves, undone = moves + more, []
        versions[game.version] = moves
        assert (game.moves, game.undone) == (len(moves), len(undone))

    assert game.snapshots.exists()
    assert table_cache.peek(game) == table_after(record, moves)
    assert reading.record_of(game).moves == moves
    for version, then in versions.items():
        at = rng.randint(0, len(then))
        assert tables.table_at(game, at, version) == table_after(record, then[:at])
        assert tables.table_at(game, version=version) == table_after(record, then)
        assert tables.line(game, version).moves() == then
    assert rebuild.differences(game.pk) == []
    assert read_log(export_log(game)).log.line.moves() == moves

    previous = None
    for row in repository.rows(game):
        assert (decode_entry(row.body).previous, row.hash) == (previous, hash_of(row.body))
        previous = row.hash
    assert Game.objects.get().head == previous
