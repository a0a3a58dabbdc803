"""Kinds of player that the model is not fitted to."""

from games.engine.bots.cast import CAST
from games.engine.bots.kaps import draw
from games.engine.bots.players import choose
from games.engine.bots.slams import basestack_slam
from games.engine.chances.sample_games import all_in, at_random
from games.engine.rules import moves as m
from games.engine.rules.kaps import BOARD_COST
from games.engine.rules.legal_moves import legal_moves
from games.engine.rules.suggestions import cheapest_payment, free_board_id


def slamming(rates):
    """The bots' choices, with slams that flip each Kap by itself, at a rate for each player drawn from `rates`."""

    def kind(rng):
        seated, own = rng.sample(CAST, 4), [rng.uniform(*rates) for _ in range(4)]

        def players(table, rng):
            move = choose(table, seated, rng)
            if isinstance(move, m.Slam):
                seat = table.turn.seat
                count = sum(rng.random() < own[seat] for _ in range(table.seats[seat].basestack))
                return m.Slam(move.player, draw(table, count, rng))
            if isinstance(move, m.BattleSlam):
                stack = table.battle.attacker.unflipped + table.battle.defender.unflipped
                return m.BattleSlam(move.player, [kap for kap in stack if rng.random() < own[table.battle.next_slam]])
            return move

        return players

    return kind


def best_bot(table, rng):
    return choose(table, CAST[:1] * 4, rng)


def unlike(rng):
    """Each seat is the best bot, plays all in, or plays at random."""
    seated = rng.choices((best_bot, all_in, at_random), k=4)

    def players(table, rng):
        if table.battle and table.battle.confrontation_due:
            one, two = (seated[side.seat](table, rng) for side in table.battle.sides)
            return m.Confront(one.attacker, two.defender)
        return seated[legal_moves(table).mover](table, rng)

    return players


def erratic(rng):
    """Everyone changes their way of playing from move to move."""
    return lambda table, rng: rng.choice((best_bot, all_in, at_random))(table, rng)


def one_at_a_time(rng):
    """They build and attack as bots do, and then send their Kaps singly, in the order that they flipped."""
    seated = rng.sample(CAST, 4)

    def players(table, rng):
        if (battle := table.battle) and battle.confrontation_due:
            return m.Confront(m.AttackerPlay(battle.attacker.waiting[:1]), m.DefenderPlay(battle.defender.waiting[:1]))
        return choose(table, seated, rng)

    return players


def patient(rng):
    """Nobody attacks until every tube is empty."""
    seated = rng.sample(CAST, 4)

    def players(table, rng):
        move = choose(table, seated, rng)
        if (
            isinstance(move, m.Attack | m.Mercenary)
            and not table.series
            and any(seat.unslammed for seat in table.seats)
        ):
            return basestack_slam(table, rng) if legal_moves(table).slam else m.EndTurn(table.ids[table.turn.seat])
        return move

    return players


def shoppers(rng):
    """Each seat may be a shopper, who puts Kaps in the Line until it has two boards, and buys one as soon as it can."""
    seated, shops = rng.sample(CAST, 4), [rng.random() < 0.6 for _ in range(4)]

    def players(table, rng):
        legal = legal_moves(table)
        player, seat = table.ids[legal.mover], table.seats[legal.mover]
        if shops[legal.mover] and len(seat.boards) < 2:
            if legal.buy_board:
                pay = cheapest_payment(table, seat.line, BOARD_COST)
                return m.BuyBoard(player, free_board_id(table, legal.mover), rng.randint(2, 6), pay)
            if legal.build and seat.unplaced and legal.build.line_room:
                return m.ToLine(player, seat.unplaced[:1])
        return choose(table, seated, rng)

    return players


def one_battle(rng):
    """They attack as bots do, but close each series as soon as they may, and never attack back."""
    seated = rng.sample(CAST, 4)

    def players(table, rng):
        if legal_moves(table).end_attacks:
            return m.EndAttacks(table.ids[table.turn.seat])
        return choose(table, seated, rng)

    return players


NOT_FITTED_TO = {
    "hard slammers": slamming((0.4, 0.6)),
    "soft slammers": slamming((0.1, 0.25)),
    "unlike players": unlike,
    "erratic": erratic,
    "one Kap at a time": one_at_a_time,
    "patient": patient,
    "shoppers": shoppers,
    "one battle a series": one_battle,
}
