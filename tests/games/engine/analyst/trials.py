"""Ways to put the analyst on trial, for the tests and the benchmark. Whatever judges it here is played by the bots."""

from math import sqrt
from random import Random
from statistics import fmean, stdev

from msgspec import UNSET

from games.engine.analyst.player import Analyst, next_moves
from games.engine.analyst.plays import OTHER
from games.engine.bots import confronting
from games.engine.bots.cast import STYLES, Bot
from games.engine.bots.players import choose
from games.engine.bots.slams import AVERAGE, basestack_slam
from games.engine.rules import moves as m
from games.engine.rules.building import free_number, may_open_stack
from games.engine.rules.decide import decide, play
from games.engine.rules.options import Options
from games.engine.rules.table import SEAT_IDS, Table

ANALYST = Analyst("Analyst", AVERAGE)
DEFAULT_OPTIONS = Options()
CAREFUL = Bot("Careful", 1)


def new_table(players=2, tube_size=30, options=DEFAULT_OPTIONS):
    return Table.new(SEAT_IDS[:players], tube_size, options)


def after(table, moves):
    table = table.copy()
    for move in moves:
        play(table, move)
    return table


def game(table, bots, seed):
    table, rng, moves = table.copy(), Random(seed), []
    while not table.finished:
        for move in next_moves(table, bots, rng):
            play(table, move)
            moves.append(move)
    return moves


def share(table, seat):
    return (table.ranks[seat] == 1) / table.ranks.count(1)


def interval(values):
    """The mean, and half its 95% interval."""
    return fmean(values), 1.96 * stdev(values) / sqrt(len(values))


def scores(strategy, games, seed, players=2, options=DEFAULT_OPTIONS):
    """Against bots at their best. All slam alike, the analyst takes each seat in turn, and a shared win is shared."""
    results, start = [], new_table(players, options=options)
    for number in range(games):
        seat, bots = number % players, [Bot("Bot", 1, strategy)] * players
        bots[seat] = Analyst("Analyst", 1)
        results.append(share(after(start, game(start, bots, f"{seed} {number}")), seat))
    return results


def played_on(table, moves, seat, trials, seed):
    """The seat's share of the wins when bots of every style play on. A slam among the moves is thrown again."""
    wins = 0
    for trial in range(trials):
        rng, copy = Random(f"{seed} {trial}"), table.copy()
        bots = [Bot("Bot", rng.uniform(0.5, 1), rng.choice([*STYLES]))] * len(copy.seats)
        for move in moves:
            play(copy, basestack_slam(copy, rng) if isinstance(move, m.Slam) else move)
        while not copy.finished:
            play(copy, choose(copy, bots, rng))
        wins += share(copy, seat)
    return wins / trials


def advantage(table, one, other, seat, trials, seed):
    return played_on(table, one, seat, trials, seed) - played_on(table, other, seat, trials, seed)


def advice_gain(start, moves, mistake, trials):
    """Of the one move `better` over the one recorded, with nothing more of the analyst's."""
    before = after(start, moves[: mistake.move - 1])
    return advantage(before, [mistake.better], [moves[mistake.move - 1]], mistake.seat, trials, mistake.move)


def whole_advice_gain(start, moves, mistake, trials):
    """Of the better move with those that complete it. Where the player committed first, a bot answers both plays."""
    index, seat = mistake.move - 1, mistake.seat
    before = after(start, moves[:index])
    end = next(at for at in range(index, len(moves)) if not isinstance(moves[at], m.ToArmory | m.ToLine | m.BuyBoard))
    choices = [mistake.better, *mistake.then], moves[index : end + 1]
    if before.battle and before.battle.last_slam == seat:
        role = "attacker" if before.battle.attacker.seat == seat else "defender"
        choices = [[_answered(before, move, role, getattr(move, role))] for [move] in choices]
    return advantage(before, *choices, seat, trials, index)


def _answered(table, move, role, side):
    """The move with that side's play changed, and answered by a bot if it is the first to commit."""
    plays, other = {role: side}, OTHER[role]
    leads = table.battle.last_slam == getattr(table.battle, role).seat
    plays[other] = confronting.side_play(table, other, CAREFUL, Random(0), side) if leads else getattr(move, other)
    return m.Confront(**plays, statements=confronting.statements(table, **plays) or UNSET)


def blunders(start, moves, rng):
    """Bad moves made by rule: (kind, index, seat, the bad moves, the moves that they replace)."""
    table = start.copy()
    for index, move in enumerate(moves):
        if isinstance(move, m.Confront):
            for kind, seat, bad in _bad_plays(table, move):
                yield kind, index, seat, [bad], [move]
        elif isinstance(move, m.Attack):
            seat = table.ids.index(move.attacker)
            if table.series and not table.series.mercenary and seat == table.series.opponent:
                yield "no attack", index, seat, [m.EndAttacks(table.ids[table.turn.seat])], [move]
            elif not table.series and table.seats[seat].unslammed:
                yield "no attack", index, seat, [basestack_slam(table, rng)], [move]
        elif isinstance(moves[index - 1], m.Slam) and isinstance(move, m.ToArmory | m.ToLine):
            end = next(at for at in range(index, len(moves)) if not isinstance(moves[at], m.ToArmory | m.ToLine))
            if isinstance(moves[end], m.EndTurn):
                yield "scattered", index, table.turn.seat, _scattered(table), moves[index : end + 1]
        play(table, move)


def _bad_plays(table, move):
    """The weakest Kap alone where the side had won, or all of them where it had lost."""
    winner = decide(table, move)[0].winner
    roles = {"attacker": (table.battle.attacker, m.AttackerPlay), "defender": (table.battle.defender, m.DefenderPlay)}
    for role, (side, shape) in roles.items():
        weakest = min(side.waiting, key=lambda kap, role=role: table.kaps[kap].points(role))
        bad = _answered(table, move, role, shape([weakest] if winner == role else side.waiting[:]))
        if bad != move and decide(table, bad)[0].winner == OTHER[role] and (winner == role or len(side.waiting) > 1):
            yield "thrown" if winner == role else "all in", side.seat, bad


def _scattered(table):
    """Each Kap at hand, the Line's too, goes to the emptiest stack."""
    table, moves = table.copy(), []
    seat, player = table.seats[table.turn.seat], table.ids[table.turn.seat]
    for kap in seat.unplaced + seat.line:
        emptiest = min(seat.unfilled, key=lambda number: len(seat.armory[number]), default=None)
        moves.append(m.ToArmory(player, free_number(seat.armory) if may_open_stack(seat) else emptiest, [kap]))
        play(table, moves[-1])
    return [*moves, m.EndTurn(player)]


def planted(start, moves, rng, trials, least=0.1):
    """Blunders in a random order. Each costs at least `least` when bots play on, in two separate sets of games."""
    options = [*blunders(start, moves, rng)]
    rng.shuffle(options)
    for kind, index, seat, bad, good in options:
        before = after(start, moves[:index])
        if all(
            advantage(before, good, bad, seat, count, f"{index} {count}") >= least for count in (trials // 4, trials)
        ):
            yield kind, index, seat, bad


def is_found(review, index, seat, bad):
    return any(each.seat == seat and index < each.move <= index + len(bad) for each in review.mistakes)
