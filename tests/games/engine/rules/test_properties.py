"""What holds at every step of every game."""

from collections import Counter
from random import Random
from typing import get_args

import msgspec
from msgspec import UNSET

from games.engine.rules import moves as m
from games.engine.rules.decide import decide
from games.engine.rules.events import Event
from games.engine.rules.evolve import fold
from games.engine.rules.legal_moves import legal_moves
from games.engine.rules.narration import sentence
from games.engine.rules.readback import move_of
from tests.games.engine.rules.position import NAMES, refusal
from tests.games.engine.rules.wander import GAMES, attempts, steps, wander


def offered(ahead, table):
    mover, build = ahead.mover, ahead.build
    flags = "slam", "battle_slam", "buy_board", "end_attacks", "end_turn"
    offers = {(name, mover) for name in flags if getattr(ahead, name)}
    offers |= {("attack", *pair) for pair in ahead.attacks} | {("mercenary", mover, each) for each in ahead.mercenary}
    if build:
        offers |= {("to_armory", mover, stack) for stack in build.stack_room}
    if build and build.line_room and table.seats[mover].unplaced:
        offers.add(("to_line", mover))
    return offers | ({("confront",)} if ahead.confront else set())


def test_the_games_reach_every_event():
    assert {type(event) for _, _, events, _ in steps() for event in events} == set(get_args(Event))


def test_every_kap_is_in_exactly_one_place():
    for *_, table in steps():
        placed = table.in_play + table.trash
        for seat in table.seats:
            placed += seat.line + seat.circle + [kap for stack in seat.armory.values() for kap in stack]
        assert sorted(placed) == sorted(table.kaps)
        flipped = Counter(table.owners.values())
        assert all(seat.unslammed + flipped[index] == table.tube_size for index, seat in enumerate(table.seats))


def test_some_move_is_always_legal_and_prospects_offers_just_the_legal_ones():
    rng = Random(0)
    for table, *_ in steps():
        legal = {kind for kind, move in attempts(table, rng).items() if not refusal(table, move)}
        assert legal
        assert offered(legal_moves(table), table) == legal


def test_prospects_offers_just_the_legal_extras_in_a_confrontation():
    due = [table for table, move, *_ in steps() if isinstance(move, m.Confront)]
    assert due
    for table in due:
        attacker, defender = legal_moves(table).confront
        plain = m.Confront(m.AttackerPlay(attacker.waiting[:1]), m.DefenderPlay(defender.waiting[:1]), UNSET)
        for role, bonus, choices in ("attacker", "board", attacker), ("defender", "point", defender):
            line = table.seats[choices.seat].line
            assert _may_add(table, plain, role, **{bonus: True}) == choices.bonus
            assert _may_add(table, plain, role, kaps=choices.waiting) == (choices.most == len(choices.waiting))
            assert [kap for kap in line if _may_add(table, plain, role, action=kap)] == choices.actions
            assert not _may_add(table, plain, role, slammer=m.Slammer(choices.slammer + 1, line))
            assert not choices.slammer or _may_add(table, plain, role, slammer=m.Slammer(choices.slammer, line))


def _may_add(table, move, role, **extra):
    play = msgspec.structs.replace(getattr(move, role), **extra)
    return not refusal(table, msgspec.structs.replace(move, **{role: play}))


def test_deciding_leaves_the_table_as_it_was():
    for table, move, events, _ in steps():
        before = msgspec.msgpack.encode(table)
        assert decide(table, move) == events
        assert msgspec.msgpack.encode(table) == before


def test_a_move_is_read_back_from_its_events():
    for table, move, events, _ in steps():
        assert move_of(events, table.ids) == move


def test_every_move_can_be_told():
    for table, _, events, _ in steps():
        assert sentence(table, events, NAMES[: len(table.seats)]).endswith((".", "!"))


def test_folding_stored_events_gives_the_table_that_was_played():
    read = msgspec.json.Decoder(list[Event]).decode
    for seed in range(GAMES):
        table = wander(seed)[0][0].copy()
        for _, _, events, played in wander(seed):
            fold(table, read(msgspec.json.encode(events)))
            assert table == played


def test_final_ranks_follow_the_circles_with_those_who_left_below():
    for seed in range(GAMES):
        table = wander(seed)[-1][-1]
        merit = [
            (0, table.out.index(index)) if index in table.out else (1, circle)
            for index, circle in enumerate(table.circles)
        ]
        assert table.ranks == [1 + sum(other > own for other in merit) for own in merit]
        assert table.in_play == [] and legal_moves(table) is None
