"""One session, two storages."""

import subprocess
import sys
from random import Random

import pytest

from games.engine.bots.cast import CAST
from games.engine.bots.players import choose
from games.engine.log.entries import Correction
from games.engine.log.errors import VerificationFailed
from games.engine.messages import Look, Record, Redo, Undo
from games.engine.rejections import Rejected
from games.engine.rules.moves import CallTime, EndTurn, Forfeit, Slam
from games.engine.session import EntrySession
from games.engine.storage import MemoryStorage
from games.store.log import repository
from games.store.log.files import export_log, read_log
from games.store.projector import rebuild, tables
from games.store.service import rulings, scoring
from games.store.service.append import Plan, Request, append
from games.store.service.scoring import DatabaseStorage
from games.venue.clocks import TIMEKEEPER

WITHOUT_DJANGO = """
import importlib, pkgutil, sys
from random import Random

sys.modules.update(dict.fromkeys(["django", "rest_framework", "celery"]))  # importing one now fails
import games.engine

for module in pkgutil.walk_packages(games.engine.__path__, "games.engine."):
    importlib.import_module(module.name)
from games.engine.bots.cast import CAST
from games.engine.bots.players import choose
from games.engine.messages import Look, Record, Redo, Undo
from games.engine.practice.session import PracticeSession
from games.engine.session import EntrySession

storage, rng = PracticeSession(seed=1, opponents=1, tube_size=20).storage, Random(1)
session = EntrySession(storage)
screen = session.answer(Look(version=1))
while screen.prompt:
    screen = session.answer(Record([choose(storage.table(), CAST[:2], rng)], version=screen.version, key="k"))
undone = session.answer(Undo(version=screen.version, key="k"))
assert undone.prompt and session.answer(Redo(version=undone.version, key="k")).scene == screen.scene
print(screen.news[-1])
"""


def test_the_engine_imports_and_plays_a_game_without_django():
    done = subprocess.run([sys.executable, "-c", WITHOUT_DJANGO], capture_output=True, text=True, check=False)
    assert "The game is played out" in done.stdout, done.stderr


def answered(session, ask):
    try:
        return session.answer(ask)
    except Rejected as rejection:
        return rejection.code


@pytest.mark.parametrize("seed", range(3))
def test_memory_and_the_database_give_the_same_screens_and_refusals(club, seed):
    rng, game, caller = Random(seed), club.start(tube_size=60), club.caller()
    stored, local = EntrySession(DatabaseStorage(game, caller)), None
    for turn in range(130):
        if turn == 100:
            plan = Plan(game.moves - 1)
            rulings.rule(game, club.request(game, "referee"), "go_back", "Entered wrong", plan)
        if turn % 25 == 0:  # as a phone that has just fetched the log
            local = EntrySession(MemoryStorage(repository.entries(game), ["Ada", "Bo"], caller.actor))
        table, sent = stored.storage.table(), {"version": game.version - (rng.random() < 0.03), "key": str(turn)}
        move = CallTime() if table.finished or rng.random() < turn / 2000 else choose(table, CAST[:2], rng)
        asks = [
            Record([move], **sent),
            Undo(**sent),
            Undo(max(game.moves - rng.randint(1, 6), 0), **sent),
            Redo(**sent),
            Look(version=rng.randint(0, game.version)),
            Record([Forfeit("p1")], **sent),
        ]
        [ask] = rng.choices(asks, [30, 4, 2, 6, 2, 1])
        assert answered(local, ask) == answered(stored, ask)
        assert local.storage.state() == stored.storage.state()

    assert read_log(export_log(game)).log.line == local.storage.line
    assert rebuild.differences(game.pk) == []


MISS = [Slam("p1", []), EndTurn("p1")]
LAST_TURN = [Slam("p2", []), EndTurn("p2")]


def call_time(game, caller=TIMEKEEPER):
    scoring.record_moves(game, Request(caller, game.version), [CallTime()])


def verified_moves(game):
    assert rebuild.differences(game.pk) == []
    return read_log(export_log(game)).log.line.moves()


@pytest.mark.parametrize(("by", "to"), [("clock", None), ("referee", None), ("clock", 0), ("scorekeeper", 0)])
def test_an_undo_leaves_time_called_and_a_redo_puts_the_call_back_in_its_place(club, by, to):
    game = club.start()
    scoring.record_moves(game, club.request(game, "scorekeeper"), MISS)
    call_time(game, TIMEKEEPER if by == "clock" else club.caller(by))
    before = tables.line(game)

    scoring.undo(game, club.request(game, "scorekeeper"), to)
    assert verified_moves(game) == [CallTime()]
    with pytest.raises(Rejected, match="no such move"):
        scoring.undo(game, club.request(game, "scorekeeper"))
    scoring.redo(game, club.request(game, "scorekeeper"))
    assert (verified_moves(game), tables.line(game)) == ([*MISS, CallTime()], before)

    scoring.undo(game, club.request(game, "scorekeeper"), to)
    assert club.play(game, *MISS, *LAST_TURN).table.finished


def test_undo_passes_over_the_call_to_the_moves_on_either_side_of_it(club):
    game = club.start()
    club.play(game, *MISS)
    call_time(game)
    club.play(game, *LAST_TURN)
    for left in ([*MISS, CallTime(), LAST_TURN[0]], [*MISS, CallTime()], [MISS[0], CallTime()], [CallTime()]):
        scoring.undo(game, club.request(game))
        assert verified_moves(game) == left
    for _ in range(4):
        scoring.redo(game, club.request(game))
    assert verified_moves(game) == [*MISS, CallTime(), *LAST_TURN]


@pytest.mark.parametrize(("by_hand", "to"), [(True, None), (False, 2)])
def test_a_call_by_mistake_can_be_taken_back_alone(club, by_hand, to):
    game = club.start()
    club.play(game, *MISS)
    call_time(game, club.request(game).caller if by_hand else TIMEKEEPER)
    scoring.undo(game, club.request(game), to)
    assert verified_moves(game) == MISS


def test_a_redo_cannot_move_a_disputed_call(club):
    game = club.start()
    club.play(game, *MISS)
    call_time(game)
    scoring.undo(game, club.request(game))
    game.protected = game.moves
    with pytest.raises(Rejected, match="disputed"):
        scoring.redo(game, club.request(game))


@pytest.mark.parametrize("kept", [[("2", MISS[0])], [(None, CallTime())]])
def test_an_undo_that_keeps_anything_but_the_call_it_dropped_does_not_verify(club, kept):
    game = club.start()
    club.play(game, *MISS)
    append(game, club.request(game), None, lambda: Plan(0, kept, Correction("undo")))
    with pytest.raises(VerificationFailed, match="adds none"):
        read_log(export_log(game))
