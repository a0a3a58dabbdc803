"""One pass over a game's moves: each thing that counts, and how low the winner's chance fell."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import UNSET, Raw, Struct, msgpack

from analytics.facts.chances import thousandths
from analytics.facts.tally import ATTACKER, DEFENDER, LARGE_STACK, UNKNOWN, WHOLE_WIN, Observation
from games.engine.display.narrator import narrate
from games.engine.log.entries import Placed
from games.engine.log.line import Line, new_table
from games.engine.rules import events as e
from games.engine.rules.kaps import BASESTACK, Kap
from games.engine.rules.moves import Play
from games.engine.rules.table import Table
from games.leagues.names import name_key, tidy
from games.seasons.ranking import outcome as season_outcome
from games.store.projector.projection import result_of


@lru_cache(4096)
def _keys(attack: int, defense: int, name: str) -> tuple[str, str]:
    return f"{attack}/{defense}/{tidy(name)}", kap_identity(attack, defense, name)


@lru_cache(4096)
def kap_identity(attack: int, defense: int, name: str) -> str:
    """Kaps with one name are one Kap. Those with no name are told apart by their points."""
    return name_key(name) if tidy(name) else f"{attack}-{defense}"


def read_kap_key(key: str) -> tuple[int, int, str]:
    attack, defense, name = key.split("/", 2)
    return int(attack), int(defense), name


class Collector:
    """Takes each event before the table evolves by it.

    A `partial` game's length is unknown, so its moves have no phase. Nor does it say which Kaps were never flipped.
    """

    def __init__(self, table: Table, moves: int, partial: bool = False) -> None:
        self.table, self.moves, self.partial, self.move = table, moves, partial, 0
        self.observations: list[Observation] = []
        self._flipped: set[tuple[int, str]] = set()

    def _note(self, kind: str, seat: int, foe: int, values: tuple[int, ...], *parts: int) -> None:
        phase = UNKNOWN if self.partial else 3 * (self.move - 1) // self.moves
        self.observations.append(Observation(kind, self.move, seat, foe, tuple(map(int, values)), (phase, *parts)))

    def _found(self, seat: int, kaps: Sequence[Kap]) -> None:
        for kap in kaps:
            key, identity = _keys(kap.attack, kap.defense, kap.name)
            first = int(not self.partial and (seat, identity) not in self._flipped)
            self._flipped.add((seat, identity))
            self.observations.append(Observation("kap", self.move, seat, seat, (1, first, 0, 0, 0, 0), (), key))

    def _sides(self) -> tuple[int, int]:
        assert self.table.battle
        return self.table.battle.attacker.seat, self.table.battle.defender.seat

    def basestack_slammed(self, event: e.BasestackSlammed) -> None:
        values = (*_slam(event.faced, len(event.flipped)), event.faced == BASESTACK, event.chill)
        self._note("base", event.seat, event.seat, values, event.faced - 1)
        self._found(event.seat, event.flipped)

    def table_set(self, event: e.TableSet) -> None:
        for repair in event.seats:
            self._found(repair.seat, repair.found)

    def battlestack_slammed(self, event: e.BattlestackSlammed) -> None:
        sides = self._sides()
        role, stack = sides.index(event.seat), min(event.faced, LARGE_STACK) - 1
        self._note("slam", event.seat, sides[1 - role], _slam(event.faced, len(event.flipped)), role, stack)

    def board_bought(self, event: e.BoardBought) -> None:
        self._note("purchase", event.seat, event.seat, (1, *_with_square(len(event.pay))))

    def battle_ended(self, event: e.BattleEnded) -> None:
        attacker, defender = self._sides()
        lead = event.attacker_took - event.defender_took
        for kind, role, seat, foe, net in (
            ("attack", ATTACKER, attacker, defender, lead),
            ("defense", DEFENDER, defender, attacker, -lead),
        ):
            self._note(kind, seat, foe, (1, net > 0, net < 0, *_with_square(net)))
            self._note("battle", seat, foe, (1, net > 0), role)
        if self.table.battle and self.table.battle.board is not None:
            self._note("on_board", attacker, defender, (1, lead > 0, event.board_lost))

    def confronted(self, event: e.Confronted) -> None:
        attacker, defender = self._sides()
        self._fought(event, ATTACKER, attacker, defender, event.attacker, event.winner == "attacker")
        self._fought(event, DEFENDER, defender, attacker, event.defender, event.winner == "defender")

    def _fought(self, event: e.Confronted, role: int, seat: int, foe: int, play: Play, won: bool) -> None:
        self._note("confront", seat, foe, (1, won, event.winner is None), role)
        values = (0, 0, 1, int(won), 0, 0) if role == ATTACKER else (0, 0, 0, 0, 1, int(won))
        shown = map(self.table.kaps.__getitem__, play.shown)
        keys = dict(_keys(kap.attack, kap.defense, kap.name)[::-1] for kap in shown)  # each Kap's name counts once
        self.observations += [Observation("kap", self.move, seat, foe, values, (), key) for key in keys.values()]
        for term in event.attack if role == ATTACKER else event.defense:
            if term.kind in ("board", "slammer"):
                decisive = won and self._needed(event, role, term.points)
                worth = (1, won, decisive, *_with_square(decisive * len(event.conquered)))
                if term.kind == "board":
                    self._note("board", seat, foe, worth)
                elif play.slammer is not UNSET:
                    self._note("slammer", seat, foe, (*worth, *_with_square(len(play.slammer.pay))), role)

    def _needed(self, event: e.Confronted, role: int, points: int) -> bool:
        """Whether the winner would not have won without these points."""
        if any(statement.winner is not UNSET for statement in event.statements or ()):
            return False
        margin = event.totals[role] - event.totals[1 - role] - points
        return margin < 0 or (margin == 0 and not (role == DEFENDER and self.table.options.ties == "defender"))


_COLLECTED: dict[type, Callable[[Collector, Any], None]] = {
    e.BasestackSlammed: Collector.basestack_slammed,
    e.BattlestackSlammed: Collector.battlestack_slammed,
    e.BoardBought: Collector.board_bought,
    e.BattleEnded: Collector.battle_ended,
    e.Confronted: Collector.confronted,
    e.TableSet: Collector.table_set,
}


def _with_square(count: int) -> tuple[int, int]:
    return count, count * count


def _slam(faced: int, flipped: int) -> tuple[int, ...]:
    return 1, faced, flipped, faced * faced, flipped * flipped, faced * flipped


def outcome(ranks: Sequence[int], seat: int) -> tuple[int, int, int]:
    """Win, draw and loss. A win is rank 1 alone, and a draw a shared rank 1."""
    place = season_outcome(ranks[seat], list(ranks))
    return int(place == "win"), int(place == "draw"), int(place not in ("win", "draw"))


def result_observations(result: Sequence[Placed], moves: int) -> list[Observation]:
    ranks, seen = [placed.rank for placed in result], []
    for seat, placed in enumerate(result):
        score = int(placed.circle is not None), *_with_square(placed.circle or 0)
        middle = (int(season_outcome(placed.rank, ranks) == place) for place in ("second", "third"))
        values = (1, *outcome(ranks, seat), *middle, *score)
        seen.append(Observation("result", moves, seat, seat, values))
        for foe, rank in enumerate(ranks):
            if foe != seat:
                order = placed.rank < rank, placed.rank == rank, placed.rank > rank
                seen.append(Observation("pair", moves, seat, foe, (1, *map(int, order))))
    return seen


def ending_observations(table: Table, moves: int) -> list[Observation]:
    """Only a game with moves says who went first, and who attacked."""
    assert table.ranks
    attacks, seen = [seat.box.attacks for seat in table.seats], []
    par = WHOLE_WIN // len(attacks) if table.ranks.count(1) == 1 else 0
    for seat, own in enumerate(attacks):
        aggression = 2 if own < max(attacks) else int(attacks.count(own) > 1)
        values = (1, outcome(table.ranks, seat)[0], par)
        seen.append(Observation("played", moves, seat, seat, values, (seat, aggression)))
    return seen


class Comeback(NamedTuple):
    """The lowest chance that a confrontation left the seat with, in thousandths."""

    seat: int
    lowest: int
    move: int


class GameFacts(Struct, array_like=True):
    """`played` counts the moves before anything but play settled the game: a player leaving, or a later ruling.

    `partial` is a game whose recording stopped there, and which was finished with the score alone.
    """

    result: list[Placed] | None
    observations: list[Observation]
    move_ids: list[str] = []
    comeback: Comeback | None = None
    played: int = 0
    partial: bool = False


class Observed(Struct, array_like=True):
    """The start of `GameFacts`, for readers that need no more."""

    result: Raw
    observations: list[Observation]
    move_ids: list[str]


read_facts = msgpack.Decoder(GameFacts).decode
read_observed = msgpack.Decoder(Observed).decode


def facts_of(line: Line, later_names: Mapping[str, str]) -> GameFacts:
    if line.result:
        return GameFacts(line.result, result_observations(line.result, 0))
    table, moves = new_table(line.setup), len(line.steps)
    ends = ((at, last) for at, step in enumerate(line.steps, 1) if isinstance(last := step.events[-1], e.GameEnded))
    played, end = next(ends, (0, None))
    played -= bool(end and end.ending in ("concession", "ruling", "score"))
    partial = bool(end and end.ending == "score")
    collector, curve = Collector(table, moves, partial), {0: thousandths(table)}
    for move in narrate(table, line.steps, kap_names=later_names):
        collector.move = move.number
        for event in move.event_by_event():
            if collect := _COLLECTED.get(type(event)):
                collect(collector, event)
        if move.number == played or (move.number < played and isinstance(move.events[0], e.Confronted)):
            curve[move.number] = thousandths(table)
    if result := result_of(table):
        collector.observations += result_observations(result, moves)
        if partial:
            collector.observations += [Observation("partial", moves, seat, seat, (1,)) for seat in range(len(result))]
        else:
            collector.observations += ending_observations(table, moves)
    return GameFacts(result, collector.observations, [step.id for step in line.steps], comeback(curve), played, partial)


def comeback(curve: Mapping[int, Sequence[int]]) -> Comeback | None:
    """Of whoever is ahead at the end of `curve`, which is by move, if play took them below their start."""
    last = curve[max(curve)]
    seat = last.index(max(last))
    lowest, move = min((row[seat], move) for move, row in curve.items())
    # From no chance at all, only a player leaving or a ruling can have put them ahead.
    return Comeback(seat, lowest, move) if move and lowest and last.count(last[seat]) == 1 else None
