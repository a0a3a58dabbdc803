"""Edits that a referee often needs and that take some working out."""

from collections import defaultdict
from typing import NamedTuple

from msgspec import UNSET

from games.engine.corrections.changes import DecidedMove
from games.engine.rules import moves as m
from games.engine.rules.decide import play
from games.engine.rules.events import Event, GameEnded, TurnEnded, TurnPassed
from games.engine.rules.kaps import Kap
from games.engine.rules.legal_moves import legal_moves
from games.engine.rules.table import Table
from replays.rulings.edits import MAX_EDITS, Edit, InsertMove, RemoveMoves
from replays.rulings.proposal import Proposal
from replays.rulings.revision import GameRevision

MOST_REJOININGS = 5


class Spot(NamedTuple):
    """Where a Kap lies. `seat` is whose Winner's Circle it is, and otherwise the Kap's owner."""

    seat: int
    place: str
    stack: int = 0

    @property
    def banked(self) -> bool:
        return self.place in ("circle", "trash")


class Rejoining(NamedTuple):
    """A setting of the table that stands in for the `replaced` moves."""

    move: m.SetTable
    replaced: list[str]


def spots(table: Table) -> dict[str, Spot]:
    """Kaps that are in play have none."""
    found = {kap: Spot(table.owners[kap], "trash") for kap in table.trash}
    for index, seat in enumerate(table.seats):
        found |= dict.fromkeys(seat.line, Spot(index, "line")) | dict.fromkeys(seat.circle, Spot(index, "circle"))
        for number, stack in seat.armory.items():
            found |= dict.fromkeys(stack, Spot(index, "armory", number))
    return found


def table_set(
    table: Table,
    turn: int,
    slammed: bool,
    moved: dict[str, Spot],
    found: list[tuple[int, Kap]],
    boards: list[dict[str, int]],
) -> m.SetTable:
    """`found` are Kaps with their owners' seats, and `boards` each seat's Bonus Battleboards."""
    groups: dict[Spot, list[str]] = defaultdict(list)
    for kap, spot in moved.items():
        groups[spot].append(kap)
    repairs = [
        m.SeatRepair(
            table.ids[index],
            [kap for owner, kap in found if owner == index],
            [
                m.Placing(kaps, spot.place, spot.stack or UNSET)  # type: ignore[arg-type]
                for spot, kaps in groups.items()
                if spot.seat == index
            ],
            UNSET if boards[index] == seat.boards else boards[index],
        )
        for index, seat in enumerate(table.seats)
    ]
    needed = [each for each in repairs if each != m.SeatRepair(each.player)]
    return m.SetTable(table.ids[turn], needed, slammed or UNSET)


def rejoining(proposal: Proposal, start: int) -> Rejoining | None:
    """Ends a cascade of illegal moves: from the next turn on, Lines, stacks and boards are as they were recorded.

    What the corrected moves won stays won. There is none if no turn follows, or the seats have changed.
    """
    recorded, ruled = proposal.recorded, proposal.ruled
    starts = {
        following.id: index + 1
        for index, (step, following) in enumerate(zip(recorded.line.steps, recorded.line.steps[1:], strict=False))
        if isinstance(step.events[-1], TurnPassed)
    }
    stop = next((index for index, item in enumerate(ruled.items) if index >= start and item.key in starts), None)
    table = ruled.table_before(start)
    if stop is None or ruled.ids != recorded.ids or table.finished:
        return None
    goal, here = recorded.table_before(starts[ruled.items[stop].key]), spots(table)
    goals = spots(goal)
    for side in table.battle.sides if table.battle else ():
        goals |= {kap: Spot(side.seat, "circle") for kap in side.conquered if kap not in goals or goals[kap].banked}
    moved = {
        kap: spot
        for kap, spot in goals.items()
        if kap not in here or (here[kap] != spot and not (here[kap].banked and spot.banked))
    }
    found = [(goal.owners[kap], recorded.kaps[kap]) for kap in goal.kaps if kap not in table.kaps]
    lasting = m.CallTime | m.Concede | m.FinalScore | m.Penalty | m.Forfeit | m.AwardScore
    return Rejoining(
        table_set(table, goal.turn.seat, False, moved, found, [seat.boards for seat in goal.seats]),
        [item.key for item in ruled.items[start:stop] if not isinstance(item.move, lasting)],
    )


def mended(proposal: Proposal) -> Proposal | None:
    """With the edits added that get past every move which no longer fits, if the game is then as over as it was.

    Later turns are rejoined. In the last turn there is none to rejoin, so such moves are taken out.
    """
    for _ in range(MOST_REJOININGS + 1):
        ruled = proposal.ruled
        illegal = [each for each in ruled.decided(ruled.kept) if each.refusal]
        if not illegal:
            finished = ruled.table_before(len(ruled.items)).finished
            return proposal if finished == proposal.recorded.line.finished else None
        if any(_is_edited(proposal, each) for each in illegal):
            return None
        edits: list[Edit] = [RemoveMoves([each.key for each in illegal])]
        if (found := rejoining(proposal, illegal[0].number - 1)) and found.replaced:
            edits = [InsertMove(found.move, illegal[0].key), RemoveMoves(found.replaced)]
        if len(proposal.edits) + len(edits) > MAX_EDITS:
            return None
        proposal = Proposal(proposal.game, proposal.version, [*proposal.edits, *edits])
    return None


def _is_edited(proposal: Proposal, decided: DecidedMove) -> bool:
    """A move that the referee has changed or added is for them to put right."""
    at = proposal.recorded.positions.get(decided.key)
    return at is None or decided.move != proposal.recorded.items[at].move


def closing_passes(revision: GameRevision) -> list[m.EndTurn]:
    """The ends of turns that would finish the game, if nothing else has to be played first."""
    table, passes = revision.table_before(len(revision.items)), []
    while (next_up := legal_moves(table)) and next_up.end_turn:
        passes.append(m.EndTurn(table.ids[table.turn.seat]))
        play(table, passes[-1])
    return passes if table.finished else []


def before_the_end(decided: list[DecidedMove]) -> str | None:
    """Where a finished game's table can be set: before its last move, or the run of passes that closed it."""
    index = next((each.number - 1 for each in decided if each.events and isinstance(each.events[-1], GameEnded)), None)
    if index is None:
        return None
    while index and _is_pass(decided[index].events) and _is_pass(decided[index - 1].events):
        index -= 1
    return decided[index].key


def _is_pass(events: list[Event]) -> bool:
    return any(isinstance(event, TurnEnded) and event.empty for event in events)
