"""The decisions in recorded moves. One move may hold several players' decisions, and one decision several moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from games.engine.analyst import choices, plays, quick
from games.engine.analyst.findings import Kind
from games.engine.analyst.knowledge import Knowledge
from games.engine.analyst.rollouts import Choice
from games.engine.rules import moves as m
from games.engine.rules.decide import play
from games.engine.rules.kaps import FILLED
from games.engine.rules.suggestions import regrouping
from games.engine.rules.table import Table

Preparation = m.ToLine | m.ToArmory | m.BuyBoard
MOST_PREPARATIONS = 24  # in one decision


class Decision(NamedTuple):
    """`played` is the player's own part of the record: no flips, and the usual reply in place of the real one."""

    seat: int
    kind: Kind
    played: Choice
    others: list[Choice]


def decisions(table: Table, moves: Sequence[m.Move], index: int, knowledge: Knowledge) -> Iterator[Decision]:
    """Those that begin with `moves[index]`, at the table before it, and in which there was something else to do."""
    for decision in _decisions(table, moves, index, knowledge):
        played = decision.played  # it may break off, and a choice that only goes on from there is no other
        if others := [each for each in choices.distinct(decision.others) if each[: len(played)] != played]:
            yield decision._replace(others=others)


def _decisions(table: Table, moves: Sequence[m.Move], index: int, knowledge: Knowledge) -> Iterator[Decision]:
    move, series = moves[index], table.series
    if isinstance(move, m.Confront):
        yield from _confrontation(table, move, knowledge)
    if table.battle or table.finished:
        return
    if not (index and isinstance(moves[index - 1], Preparation)):
        yield from _turn(table, moves[index : index + MOST_PREPARATIONS], knowledge)
    if series and (isinstance(move, m.EndAttacks) or _is_counter(table, move)):
        yield Decision(series.opponent, "attack", [_own_part(table, move)], choices.counter_choices(table))
    if isinstance(move, m.Attack):
        yield Decision(table.ids.index(move.defender), "attack", [move], choices.defense_choices(table, move))
    if isinstance(move, m.Mercenary):
        yield Decision(table.ids.index(move.defender), "mercenary", [move], choices.regrouping_choices(table, move))


def _is_counter(table: Table, move: m.Move) -> bool:
    return isinstance(move, m.Attack) and move.attacker != table.ids[table.turn.seat]


def _own_part(table: Table, move: m.Move) -> m.Move:
    match move:
        case m.Slam():
            return m.Slam(move.player, [])
        case m.Attack():
            return replace(
                move, defender_stack=quick.ranked_stacks(table, table.ids.index(move.defender), "defender")[0]
            )
        case m.Mercenary():
            return replace(move, stacks=regrouping(table, table.ids.index(move.defender)))
    return move


def _turn(table: Table, moves: Sequence[m.Move], knowledge: Knowledge) -> Iterator[Decision]:
    """Placing and buying, up to the move that they lead to. Nothing is left to chance on the way."""
    seat, player, after = table.turn.seat, table.ids[table.turn.seat], table.copy()
    played: Choice = []
    first: list[Choice] = []
    latest: dict[object, Choice] = {}  # for each kind of outcome, the last moment at which it could still be had
    for move in moves:
        if _is_counter(after, move):
            move = m.EndAttacks(player)
        closes = isinstance(move, m.Slam | m.Attack | m.Mercenary | m.EndAttacks | m.EndTurn) or move == m.Concede(
            player
        )
        if not closes and not isinstance(move, Preparation):
            break
        offered = choices.turn_choices(after, knowledge)
        first = first or offered
        latest |= {_outcome(after, choice): played + choice for choice in offered}
        played.append(_own_part(after, move))
        if closes:
            break
        play(after, move)
    if played:
        yield Decision(seat, _kind(table, played, first), played, [*first, *latest.values()])


def _outcome(table: Table, choice: Choice) -> object:
    seat = table.seats[table.turn.seat]
    sizes = {number: len(stack) for number, stack in seat.armory.items()}
    for move in choice:
        if isinstance(move, m.ToArmory):
            sizes[move.stack] = sizes.get(move.stack, 0) + len(move.kaps)
    boards = len(seat.boards) + isinstance(choice[0], m.BuyBoard)
    return [*sizes.values()].count(FILLED), boards, repr(choice[-1])


def _kind(table: Table, played: Choice, offered: list[Choice]) -> Kind:
    ends = {type(choice[-1]) for choice in [played, *offered]}
    if m.Mercenary in ends:
        return "mercenary"
    if m.Attack in ends:
        return "attack"
    if any(isinstance(move, m.BuyBoard) for move in played):
        return "board"
    return "turn" if table.turn.extra_slam or m.Concede in ends else "building"


def _confrontation(table: Table, move: m.Confront, knowledge: Knowledge) -> Iterator[Decision]:
    first, second = plays.hands(table, knowledge)
    lead = move.attacker if first.role == "attacker" else move.defender
    played = _as_stated(plays.answered(first, second, lead, None, knowledge), move, lead)
    others = [plays.answered(first, second, each, None, knowledge) for each in plays.candidates(first, second, None)]
    yield Decision(first.side.seat, "confrontation", [played], [[each] for each in others if not _same(each, played)])

    others = [
        _as_stated(plays.joined(second, each, lead, knowledge), move, lead)
        for each in plays.candidates(second, first, lead)
    ]
    yield Decision(second.side.seat, "confrontation", [move], [[each] for each in others if not _same(each, move)])


def _as_stated(move: m.Confront, recorded: m.Confront, side: m.Play) -> m.Confront:
    """With one side's statements as the table read them."""
    kept = [each for each in recorded.statements or () if each.kap in side.shown]
    decided = any(each.winner for each in kept)
    rest = [each for each in move.statements or () if each.kap not in side.shown and not (decided and each.winner)]
    return replace(move, statements=kept + rest or UNSET)


def _same(one: m.Confront, other: m.Confront) -> bool:
    def parts(move: m.Confront) -> list[object]:
        sides = move.attacker, move.defender
        stated = {each.kap for each in move.statements or ()}
        return [stated, *(({*side.kaps}, side.action, side.slammer, plays.claims_bonus(side)) for side in sides)]

    return parts(one) == parts(other)
