"""What the fitted model sees of a table: a row of numbers for each player who may yet come first.

The analyst calls it in every rollout, so its loops are plain ones: comprehensions this short cost twice as much.
"""

from math import log, sqrt

from games.engine.chances.bounds import Bounds, battles_among
from games.engine.rules.kaps import FILLED, Kap
from games.engine.rules.table import Battle, Table

NAMES = (
    *("lead", "lead_late", "lead_early", "lead_near", "lead_tubes_empty", "lead_kaps_held_back", "lead_large_fights"),
    *("fighting", "confronting", "leftovers", "sure_leftovers", "line_in_battle"),
    *("room", "reserves", "battles", "boards", "flip_rate"),
)
FLIP_RATE_PRIOR = 40  # Kaps flipped; a rate from fewer than this is mostly luck
USUAL_CONFRONTATION = 3.5  # Kaps


def features(table: Table, limits: Bounds) -> list[list[float]]:
    """A lead counts for more the fewer Kaps can still change hands, so most terms are scaled by that number."""
    battle, series = table.battle, table.series
    least, most, stacks, contenders, taker = limits
    battles, all_stacks, contested = battles_among(stacks), sum(stacks), len(table.contested)
    at_stake = max(2 * FILLED * battles + contested, FILLED)
    scale = 1 / sqrt(at_stake + 1)
    more, usable = scale if battles else 0.0, FILLED * (battles + 1)
    worth_of_a_lead = _worth_of_a_lead(table, limits, at_stake, contested, more)
    in_battle = _in_battle(table.kaps, battle) if battle else {}
    flip_rates, top = _flip_rates(table), max([least[seat] for seat in contenders])

    rows = []
    for index in contenders:
        seat, banked, own = table.seats[index], least[index], stacks[index]
        reserves = seat.unslammed + len(seat.unplaced) + len(seat.line) + sum(map(len, seat.armory.values()))
        own_battles = more * (own if 2 * own < all_stacks else all_stacks - own)
        fighting = confronting = spare = leftovers = line = 0.0
        if index in in_battle:
            fighting, confronting, spare = in_battle[index]
            for kap in seat.line:
                line += table.kaps[kap].attack / 10
        if series and taker is None and index == series.last_attacker:
            leftovers = contested * (0.3 if battle else 1)
        row = [banked * each for each in worth_of_a_lead]
        row += (
            fighting * scale,
            confronting * scale,
            leftovers * scale,
            spare * scale if index == taker else 0.0,
            min(line, 1) * scale,
            log((most[index] - top + 1) / (most[index] - banked + 1)),
            min(reserves, usable) * more,
            own_battles,
            len(seat.boards) * own_battles,  # a board helps in every battle that is fought on it
            flip_rates[index] / scale,
        )
        rows.append(row)
    return rows


def _worth_of_a_lead(table: Table, limits: Bounds, at_stake: int, contested: int, more: float) -> list[float]:
    """A lead is safer among players who hold Kaps back from fighting, and less so if they fight in large groups."""
    # With `spoils: enemy` a Battlestack yields half as many Kaps, and the trash is mostly the winners' own.
    per_kap, held_back = (2, 1) if table.options.spoils == "enemy" else (1, 1 + len(table.trash))
    ready, tubes, won = [], 0, 2
    for seat, stacks in zip(table.seats, limits.stacks, strict=True):
        ready.append(stacks if seat.unslammed else min(stacks, [*map(len, seat.armory.values())].count(FILLED)))
        tubes += seat.unslammed
        held_back += len(seat.line)
        won += seat.box.confrontations_won
    scale = per_kap / sqrt(at_stake + 1)
    return [
        scale,
        per_kap / (at_stake + 1),
        per_kap / sqrt(at_stake + 200),
        per_kap / sqrt(2 * FILLED * battles_among(ready) + contested + 3),
        0.0 if tubes else per_kap * more,
        per_kap * more * held_back / (len(table.kaps) + 10),
        scale * log(max((sum(limits.least) * per_kap / USUAL_CONFRONTATION + 2) / won, 1)),
    ]


def _flip_rates(table: Table) -> list[float]:
    """Each is a multiple of the whole table's, since how easily Kaps flip depends on the Kaps and the floor."""
    counts, all_flipped, all_faced = [], 0, 1
    for seat in table.seats:
        box = seat.box
        flipped, faced = box.base_flipped + box.battle_flipped, box.base_faced + box.battle_faced
        counts.append((flipped, faced))
        all_flipped += flipped
        all_faced += faced
    usual = all_flipped / all_faced
    return [(flipped + FLIP_RATE_PRIOR) / (faced * usual + FLIP_RATE_PRIOR) for flipped, faced in counts]


def _points(kaps: dict[str, Kap], attackers: list[str], defenders: list[str]) -> tuple[int, int]:
    attack = defense = 0
    for kap in attackers:
        attack += kaps[kap].attack
    for kap in defenders:
        defense += kaps[kap].defense
    return attack, defense


def _in_battle(kaps: dict[str, Kap], battle: Battle) -> dict[int, tuple[float, float, float]]:
    """By seat, in Kaps: its share of the fights to come, its share of one that is due, and what may be left over."""
    attacker, defender = battle.attacker, battle.defender
    attack, defense = _points(kaps, attacker.unflipped, defender.unflipped)
    attack_up, defense_up = _points(kaps, attacker.waiting, defender.waiting)
    attackers, defenders = len(attacker.unflipped), len(defender.unflipped)
    due, due_edge = 0, 0.0
    if battle.confrontation_due:
        due = len(attacker.waiting) + len(defender.waiting)
        margin = attack_up - defense_up + (0.5 if battle.last_slam == attacker.seat else -1.5)
        due_edge = due * margin / (abs(margin) + 2)
    else:
        attack, defense = attack + 2 * attack_up, defense + 2 * defense_up
        attackers, defenders = attackers + len(attacker.waiting), defenders + len(defender.waiting)
    fought = attackers + defenders if attackers and defenders else 0
    edge = fought * (attack - defense) / (attack + defense + 2)
    spare = 1 + abs(attackers - defenders) / 2 if fought else attackers + defenders
    return {
        attacker.seat: ((fought + edge) / 2, (due + due_edge) / 2, spare),
        defender.seat: ((fought - edge) / 2, (due - due_edge) / 2, spare),
    }
