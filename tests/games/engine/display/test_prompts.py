"""What the page offers, and what it does by itself, over games of random taps."""

from random import Random

import msgspec
import pytest

from games.engine.bots.simulate import season
from games.engine.display.previews import preview
from games.engine.display.prompts import forced, is_spent, prompt
from games.engine.display.scene import OPEN_STACKS, changed_kaps, scene
from games.engine.rules.decide import decide, play
from games.engine.rules.moves import Attack, EndAttacks, EndTurn, Mercenary, Move
from games.engine.rules.options import Options
from games.engine.rules.table import SEAT_IDS, Table
from tests.games.scoring.scorekeeper import script
from tests.games.scoring.tables import crowded
from tests.games.scoring.tapping import offered

NAMES = ["Ada", "Bo", "Cy", "Di"]


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def offers_at(table, rng):
    names = NAMES[: len(table.ids)]
    screen = as_json({"ids": table.ids, "scene": scene(table, names), "prompt": prompt(table, names)})
    found = offered(screen, rng, lambda move: as_json(preview(table, names, msgspec.convert(move, Move))))
    return msgspec.convert(list(found), list[list[Move]])


@pytest.mark.parametrize("seed", range(12))
def test_all_that_is_offered_is_legal_and_nothing_with_a_choice_is_done_unasked(seed):
    rng = Random(seed)
    options = Options(mercenary_stacks=rng.choice([1, 2, 8]), confrontations=rng.choice(["groups", "single"]))
    table, spent = Table.new(SEAT_IDS[: 2 + seed % 3], rng.randint(10, 30), options), False
    while not table.finished:
        offers = offers_at(table, rng)
        for moves in offers:
            trial = table.copy()
            for move in moves:
                play(trial, move)
        spent = spent or is_spent(table)
        assert not (spent and any(isinstance(moves[0], Attack | Mercenary) for moves in offers))
        if step := forced(table):
            assert isinstance(step, EndAttacks) or {moves[0] for moves in offers} == {step}
            assert not any(isinstance(moves[0], Attack | Mercenary) for moves in offers)
        slow = [moves for moves in offers if len(moves) == 1 or not isinstance(moves[0], EndTurn)]
        for move in rng.choice(slow or offers):
            play(table, move)


def test_the_page_never_ends_a_game_by_itself():
    for record in season(12, 1):
        table = record.new_table()
        for move in record.moves:
            if step := forced(table):
                trial = table.copy()
                play(trial, step)
                assert not trial.finished
            play(table, move)


def test_a_scene_accounts_for_every_kap():
    record = script("two")
    table = record.new_table()
    for move in record.moves:
        events = decide(table, move)
        play(table, move)
        drawn = scene(table, record.names)
        faces = [kap for seat in drawn.seats for kap in seat.unplaced + seat.line]
        faces += [kap for seat in drawn.seats for stack in seat.armory for kap in stack.kaps]
        faces += drawn.series.leftovers if drawn.series else []
        for side in drawn.battle.sides if drawn.battle else []:
            faces += side.unflipped + side.waiting + side.tied + side.conquered
        counted = drawn.trash + sum(seat.unslammed + seat.circle for seat in drawn.seats)
        assert len({kap.id for kap in faces}) + counted == 2 * record.tube_size
        assert set(changed_kaps(events)) <= set(table.kaps)


def test_the_largest_table_makes_a_small_scene():
    record = crowded()
    table = record.new_table()
    for move in record.moves:
        play(table, move)

    drawn = scene(table, record.names)

    assert [sum(bool(stack.kaps) for stack in seat.armory) for seat in drawn.seats] == [OPEN_STACKS] * 4
    assert len(msgspec.json.encode(drawn)) < 32_000
