"""Games that go where bots would not: any legal move may be next, with concessions, time and rulings thrown in."""

from functools import cache
from itertools import product
from random import Random

from games.engine.bots.cast import CAST
from games.engine.bots.kaps import draw
from games.engine.bots.players import choose
from games.engine.rules import moves as m
from games.engine.rules.building import free_number
from games.engine.rules.decide import play
from games.engine.rules.options import Options
from games.engine.rules.rulebook import OPTIONS
from games.engine.rules.suggestions import free_board_id, regrouping
from games.engine.rules.table import SEAT_IDS, Table
from tests.games.engine.rules.position import refusal

GAMES = 40


def attempts(table, rng):
    """Each thing that each player might try, as a move that is legal if any move of that kind is."""
    tries = {}
    for index, (player, seat) in enumerate(zip(table.ids, table.seats, strict=True)):
        tries["slam", index] = m.Slam(player, draw(table, rng.randint(0, seat.basestack), rng))
        tries["battle_slam", index] = m.BattleSlam(player, [])
        tries["buy_board", index] = m.BuyBoard(player, free_board_id(table, index), 3, list(seat.line))
        tries["end_attacks", index] = m.EndAttacks(player)
        tries["end_turn", index] = m.EndTurn(player)
        if seat.unplaced:
            tries["to_line", index] = m.ToLine(player, seat.unplaced[:1])
        for stack in [*seat.armory, free_number(seat.armory)] if seat.unplaced or seat.line else []:
            tries["to_armory", index, stack] = m.ToArmory(player, stack, (seat.unplaced + seat.line)[:1])
    for one, other in product(range(len(table.seats)), repeat=2):
        stacks = (next(iter(table.seats[each].filled), 1) for each in (one, other))
        tries["attack", one, other] = m.Attack(table.ids[one], table.ids[other], *stacks)
        tries["mercenary", one, other] = m.Mercenary(table.ids[one], table.ids[other], regrouping(table, other))
    if table.battle:
        attacker, defender = (side.waiting[:1] for side in table.battle.sides)
        tries["confront",] = m.Confront(m.AttackerPlay(attacker), m.DefenderPlay(defender))
    return tries


def _interruption(table, rng):
    seat = rng.choice(table.playing)
    player = table.ids[seat]
    found = draw(table, 1, rng)
    placings = [m.Placing([found[0].id], rng.choice(["line", "tube"]))]
    placings += [m.Placing([kap], rng.choice(["circle", "trash"])) for kap in table.in_play]
    ruling = m.SetTable(player, [m.SeatRepair(player, found, placings)], rng.random() < 0.5)
    return rng.choice(
        [m.Concede(player), m.Concede(player), m.CallTime(), m.Forfeit(player), m.Penalty(player, 1), ruling]
    )


def _next_move(table, rng):
    if rng.random() < (0.03 if table.series else 0.003) and not refusal(table, move := _interruption(table, rng)):
        return move
    if rng.random() < 0.25:
        return rng.choice([move for move in attempts(table, rng).values() if not refusal(table, move)])
    return choose(table, CAST, rng)


@cache
def wander(seed):
    """The steps of one game, each as (table before, move, events, table after). Tests must not change them."""
    rng = Random(seed)
    options = {option.name: rng.choice(option.values).value for option in OPTIONS}
    options["mercenary_stacks"] = rng.choice([1, 2, 8])
    table = Table.new(SEAT_IDS[: rng.randint(2, 4)], rng.randint(10, 30), Options(**options))
    steps, before = [], table.copy()
    while not table.finished:
        move = _next_move(table, rng)
        if seed % 10 == 9 and len(steps) == 100:
            move = m.FinalScore({player: rng.randint(0, 5) for player in table.ids})
        steps.append((before, move, play(table, move), before := table.copy()))
    return steps


def steps():
    return (step for seed in range(GAMES) for step in wander(seed))
