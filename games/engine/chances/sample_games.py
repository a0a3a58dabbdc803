"""The simulated games that the model is fitted to. People play less alike than the bots do, so two cruder kinds of
player take part as well."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from games.engine.bots.cast import CAST
from games.engine.bots.players import choose
from games.engine.bots.simulate import HOUSE_RULES, TIMED_GAMES
from games.engine.bots.slams import basestack_slam, battlestack_slam
from games.engine.chances.model import shares_of_win
from games.engine.rules import moves as m
from games.engine.rules.decide import play
from games.engine.rules.legal_moves import LegalMoves, legal_moves
from games.engine.rules.options import Options
from games.engine.rules.suggestions import regrouping
from games.engine.rules.table import SEAT_IDS, Table

Players = Callable[[Table, Random], m.Move]  # the next move, whoever is to make it
Kind = Callable[[Random], Players]

TUBES = {14: 10, 20: 15, 30: 45, 40: 14, 50: 13, 120: 3}  # how many games in a hundred


class Game(NamedTuple):
    start: Table
    moves: list[m.Move]
    won: list[float]


def bots(rng: Random) -> Players:
    seated = rng.sample(CAST, len(SEAT_IDS))
    return lambda table, rng: choose(table, seated, rng)


def equal_bots(rng: Random) -> Players:
    """Here a lead says nothing of who is the better player."""
    seated = [rng.choice(CAST)] * len(SEAT_IDS)
    return lambda table, rng: choose(table, seated, rng)


def _legal(table: Table) -> LegalMoves:
    legal = legal_moves(table)
    assert legal
    return legal


def _some(kaps: list[str], most: int, rng: Random) -> list[str]:
    return rng.sample(kaps, rng.randint(1, min(most, len(kaps))))


def at_random(table: Table, rng: Random) -> m.Move:
    legal, ids, seats = _legal(table), table.ids, table.seats
    player, seat = ids[legal.mover], seats[legal.mover]
    if legal.confront:
        one, two = legal.confront
        attack = m.AttackerPlay(_some(one.waiting, one.most, rng), board=one.bonus and rng.random() < 0.5)
        defense = m.DefenderPlay(_some(two.waiting, two.most, rng), point=two.bonus and rng.random() < 0.5)
        return m.Confront(attack, defense)
    if legal.battle_slam:
        return battlestack_slam(table, rng)
    moves: list[m.Move] = [
        m.Attack(ids[one], ids[two], rng.choice(seats[one].filled), rng.choice(seats[two].filled))
        for one, two in legal.attacks
    ]
    moves += [m.Mercenary(player, ids[other], regrouping(table, other)) for other in legal.mercenary]
    moves += [m.EndAttacks(player)] * legal.end_attacks + [m.EndTurn(player)] * legal.end_turn
    if legal.slam:
        moves.append(basestack_slam(table, rng))
    if legal.build:
        stack, room = rng.choice(list(legal.build.stack_room.items()))
        moves.append(m.ToArmory(player, stack, _some(seat.unplaced or seat.line, room, rng)))
        if seat.unplaced and legal.build.line_room:
            moves.append(m.ToLine(player, _some(seat.unplaced, legal.build.line_room, rng)))
    return rng.choice(moves)


def all_in(table: Table, rng: Random) -> m.Move:
    """Fills one stack at a time, keeps no Line, attacks whenever it may, and sends all that it has."""
    legal, ids, seats = _legal(table), table.ids, table.seats
    player, seat = ids[legal.mover], seats[legal.mover]
    if legal.confront:
        one, two = legal.confront
        attack, defense = one.waiting[: one.most], two.waiting[: two.most]
        return m.Confront(m.AttackerPlay(attack), m.DefenderPlay(defense, point=two.bonus))
    if legal.battle_slam:
        return battlestack_slam(table, rng)
    if legal.attacks:
        attacker, defender = rng.choice(legal.attacks)
        return m.Attack(ids[attacker], ids[defender], seats[attacker].filled[0], seats[defender].filled[0])
    if legal.end_attacks:
        return m.EndAttacks(player)
    if seat.unplaced and legal.build:
        stack, room = min(legal.build.stack_room.items(), key=lambda each: each[1])
        return m.ToArmory(player, stack, seat.unplaced[:room])
    return basestack_slam(table, rng) if legal.slam else m.EndTurn(player)


FITTED_TO: dict[str, Kind] = {
    "bots": bots,
    "equal bots": equal_bots,
    "at random": lambda rng: at_random,
    "all in": lambda rng: all_in,
}


def games(kinds: Sequence[Kind], count: int, seed: str) -> Iterator[Game]:
    """The kinds take turns. Games have two to four players and varied options, and time is called in a few."""
    rng = Random(seed)
    for number in range(count):
        options = {name: rng.choice(values) for name, values in HOUSE_RULES.items() if rng.random() < 0.15}
        [size], [tube] = rng.choices((2, 3, 4), (76, 14, 10)), rng.choices(list(TUBES), list(TUBES.values()))
        start, players = Table.new(SEAT_IDS[:size], tube, Options(**options)), kinds[number % len(kinds)](rng)
        time = rng.randint(tube, 4 * tube) if rng.random() < TIMED_GAMES else None
        table, moves = start.copy(), list[m.Move]()
        while table.ranks is None:
            moves.append(m.CallTime() if len(moves) == time else players(table, rng))
            play(table, moves[-1])
        yield Game(start, moves, shares_of_win(table.ranks))
