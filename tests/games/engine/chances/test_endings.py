"""The short endings, against every way in which the rules themselves let them go."""

from itertools import combinations, product
from random import Random

import pytest
from msgspec import UNSET, msgpack

from games.engine.chances.bounds import bounds
from games.engine.chances.endings import is_short
from games.engine.chances.model import chances, shares_of_win
from games.engine.rules import moves as m
from games.engine.rules.decide import play
from games.engine.rules.legal_moves import legal_moves
from games.engine.rules.table import Battle, Series, Side
from tests.games.engine.rules.position import RED, draw, kaps


def ending(red, blue, *rows, last_slam=0, point_used=True, small_slams=0, **options):
    """Red has attacked, in the last Battlestack. A side is its unflipped Kaps, then after a `|` those waiting."""
    table, sides = draw(*(f"tube 0 | {row}" for row in rows), **options), []
    for seat, text in enumerate((red, blue)):
        piles = [kaps(pile) for pile in text.split("|")]
        table.kaps.update((kap.id, kap) for pile in piles for kap in pile)
        table.owners.update((kap.id, seat) for pile in piles for kap in pile)
        sides.append(Side(seat, *([kap.id for kap in pile] for pile in piles)))
    table.series, table.turn.acted = Series(0, 1, 0), True
    table.battle = Battle(*sides, None, 1 - last_slam, last_slam, small_slams, point_used=point_used)
    return table


def subsets(kaps, fewest, most):
    return [list(some) for count in range(fewest, most + 1) for some in combinations(kaps, count)]


def plays(choices, kind):
    bonuses = (UNSET, True)[: 1 + choices.bonus]
    return [
        kind(sent, action, UNSET, bonus)
        for sent, action, bonus in product(
            subsets(choices.waiting, 1, choices.most), (UNSET, *choices.actions), bonuses
        )
    ]


def results(table, seen):
    """Every way in which the win can be shared out."""
    if (key := msgpack.encode((table.battle, table.circles, table.seats[0].line, table.series))) in seen:
        return set()
    seen.add(key)
    if not (battle := table.battle):
        play(table, m.EndAttacks(RED))
        return {tuple(shares_of_win([1 + (circle < max(table.circles)) for circle in table.circles]))}
    if choices := legal_moves(table).confront:
        sides = plays(choices[0], m.AttackerPlay), plays(choices[1], m.DefenderPlay)
        moves = [m.Confront(*each) for each in product(*sides)]
    else:
        stack = battle.attacker.unflipped + battle.defender.unflipped
        moves = [m.BattleSlam(table.ids[battle.next_slam], some) for some in subsets(stack, 0, len(stack))]
    found = set()
    for move in moves:
        play(following := table.copy(), move)
        found |= results(following, seen)
    return found


def random_ending(rng, extras):
    def side(stem, count):
        laid = [f"{stem}{number}:{rng.choice((1, 2, 9))}/{rng.choice((1, 2, 9))}" for number in range(count)]
        cut = rng.randint(0, count)
        return f"{' '.join(laid[:cut])} | {' '.join(laid[cut:])}"

    options = {
        "confrontations": ("groups", "single"),
        "ties": ("standoff", "defender"),
        "spoils": ("all", "enemy"),
        "battle_slams": ("alternate", "until_miss"),
    }
    rows = [f"circle {rng.randint(1, 4)}" for _ in range(rng.choice((2, 2, 3)))]
    rows[0] += " | line x:1/0!" * extras
    chosen = {name: rng.choice(values) for name, values in options.items()}
    sides = side("a", rng.randint(1, 2)), side("d", rng.randint(1, 2))
    return ending(*sides, *rows, last_slam=rng.randint(0, 1), point_used=not extras, small_slams=2, **chosen)


@pytest.mark.parametrize("extras", [False, True])
def test_a_chance_is_certain_just_when_every_ending_agrees(extras):
    """Extras are allowed for in every confrontation, though they can be spent only once, so with them a certainty
    may be missed. It is never wrong."""
    rng, worked_out = Random(extras), 0
    for _ in range(60):
        table = random_ending(rng, extras)
        worked_out += is_short(table, bounds(table))
        predicted, possible = chances(table), results(table.copy(), set())
        for seat, chance in enumerate(predicted):
            shares = {each[seat] for each in possible}
            assert min(shares) - 1e-9 <= chance <= max(shares) + 1e-9
            assert shares == {chance} if chance in (0, 1) else extras or shares not in ({0}, {1})
    assert worked_out > 30


def test_the_last_confrontation_is_decided_by_its_points():
    level = "circle 5", "circle 5"
    assert chances(ending("| a:4/0", "| d:0/4", *level)) == [1, 0]  # by the point for the slam
    assert chances(ending("| a:4/0", "| d:0/4", *level, last_slam=1)) == [0, 1]
    assert 0 < chances(ending("| a:1/0", "| d:0/9", "circle 5 | line x!!", "circle 5"))[0] < 0.1  # by a statement


def test_with_one_slam_left_the_chance_is_that_of_the_flip():
    """If Blue's Kap flips it wins both, and if not, Red takes them as leftovers."""
    red, blue = chances(ending("| a:1/0", "d:0/9 |", "circle 5", "circle 5", small_slams=3))
    assert blue == pytest.approx(0.22, abs=0.03) and red == pytest.approx(1 - blue)
