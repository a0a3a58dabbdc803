"""One session, two storages."""

import subprocess
import sys
from random import Random

import pytest

from games.engine.bots.cast import CAST
from games.engine.bots.players import choose
from games.engine.messages import Look, Record, Redo, Undo
from games.engine.rejections import Rejected
from games.engine.rules.moves import CallTime, Forfeit
from games.engine.session import EntrySession
from games.engine.storage import MemoryStorage
from games.store.log import store
from games.store.log.stored import export_log, read_log
from games.store.projector import rebuild
from games.store.service import rulings
from games.store.service.append import Plan
from games.store.service.scoring import DatabaseStorage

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
from games.engine.practice import PracticeSession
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
            local = EntrySession(MemoryStorage(store.entries(game), ["Ada", "Bo"], caller.actor))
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
