"""One pass over a game's moves: each thing that counts, and how low the winner's chance fell."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import UNSET, Struct, msgpack

from analytics.facts.chances import thousandths
from analytics.facts.tally import ATTACKER, DEFENDER, LARGE_STACK, UNKNOWN, WHOLE_WIN, Observation
from games.engine.log.entries import Placed
from games.engine.log.line import Line, Walk
from games.engine.rules import events as e
from games.engine.rules.evolve import evolve
from games.engine.rules.kaps import BASESTACK, Kap
from games.engine.rules.moves import Play
from games.engine.rules.table import Table
from games.leagues.names import name_key, tidy
from games.seasons.ranking import outcome as season_outcome
from games.store.projector.projection import result_of


@lru_cache(4096)
def _keys(attack: int, defense: int, name: str) -> tuple[str, str]:
    return kap_identity(attack, defense, name), f"{attack}/{defense}/{tidy(name)}"


@lru_cache(4096)
def kap_identity(attack: int, defense: int, name: str) -> str:
    """Kaps with one name are one Kap. Those with no name are told apart by their points."""
    return name_key(name) if tidy(name) else f"{attack}-{defense}"


def read_kap_key(key: str) -> tuple[int, int, str]:
    attack, defense, name = key.split("/", 2)
    return int(attack), int(defense), name


class Collector(Walk):
    """Takes each event before the table evolves by it. `later_names` are by id, for Kaps recorded without a name.

    A `partial` game's length is unknown, so its moves have no phase. Nor does it say which Kaps were never flipped.
    """

    def __init__(self, line: Line, later_names: Mapping[str, str] | None = None) -> None:
        super().__init__(line)
        self._later_names = later_names or {}
        self._played, ending = _end_of(line)
        self._partial, self._phase = ending == "score", UNKNOWN
        self._seen: list[Observation] = []
        self._keys: dict[str, tuple[str, str]] = {}
        self._flipped: set[tuple[int, str]] = set()
        self._curve = {} if line.result else {0: thousandths(self.table)}

    def to(self, moves: int) -> Table:
        table, steps = self.table, self.line.steps
        for move, step in enumerate(steps[self.moves : moves], self.moves + 1):
            for event in step.events:
                if collect := _COLLECTED.get(type(event)):
                    self.moves, self._phase = move, UNKNOWN if self._partial else 3 * (move - 1) // len(steps)
                    collect(self, event)
                evolve(table, event)
            if move == self._played or (type(step.events[0]) is e.Confronted and move < self._played):
                self._curve[move] = thousandths(table)
        self.moves = moves
        return table

    def facts(self) -> "GameFacts":
        """Walks whatever is left."""
        line, moves = self.line, len(self.line.steps)
        if line.result:
            return GameFacts(line.result, result_observations(line.result, 0))
        result, seen = result_of(self.to(moves)), self._seen.copy()
        if result:
            seen += result_observations(result, moves)
            if self._partial:
                seen += [Observation("partial", moves, seat, seat, (1,)) for seat in range(len(result))]
            else:
                seen += ending_observations(self.table, moves)
        ids = [step.id for step in line.steps]
        return GameFacts(result, seen, ids, comeback(self._curve), self._played, self._partial)

    def _note(self, kind: str, seat: int, foe: int, values: tuple[int, ...], *parts: int) -> None:
        self._seen.append(Observation(kind, self.moves, seat, foe, _whole(values), (self._phase, *parts)))

    def _found(self, seat: int, kaps: Sequence[Kap]) -> None:
        for kap in kaps:
            name = kap.name or self._later_names.get(kap.id, "")
            identity, key = self._keys[kap.id] = _keys(kap.attack, kap.defense, name)
            again = self._partial or (seat, identity) in self._flipped
            self._flipped.add((seat, identity))
            values = (1, 0, 0, 0, 0, 0) if again else (1, 1, 0, 0, 0, 0)
            self._seen.append(Observation("kap", self.moves, seat, seat, values, (), key))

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
        values = _whole((0, 0, 1, won, 0, 0) if role == ATTACKER else (0, 0, 0, 0, 1, won))
        for key in dict(map(self._keys.__getitem__, play.shown)).values():  # each Kap's name counts once
            self._seen.append(Observation("kap", self.moves, seat, foe, values, (), key))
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


def _end_of(line: Line) -> tuple[int, e.Ending | None]:
    """How many moves were play, as in `GameFacts`, and how the game first ended."""
    for move, step in enumerate(line.steps, 1):
        if type(last := step.events[-1]) is e.GameEnded:
            return move - (last.ending in ("concession", "ruling", "score")), last.ending
    return 0, None


@lru_cache(4096)
def _whole(values: tuple[int, ...]) -> tuple[int, ...]:
    """With no booleans, which would be stored as such."""
    return tuple(map(int, values))


def _with_square(count: int) -> tuple[int, int]:
    return count, count * count


def _slam(faced: int, flipped: int) -> tuple[int, ...]:
    return 1, faced, flipped, faced * faced, flipped * flipped, faced * flipped


def outcome(ranks: Sequence[int], seat: int) -> tuple[int, int, int]:
    """Win, draw and loss. A win is rank 1 alone, and a draw a shared rank 1."""
    place = season_outcome(ranks[seat], list(ranks))
    return int(place == "win"), int(place == "draw"), int(place not in ("win", "draw"))


def result_observations(result: Sequence[Placed], moves: int) -> list[Observation]:
    ranks = tuple(placed.rank for placed in result)
    return [seen for seat, placed in enumerate(result) for seen in _placed(ranks, seat, placed.circle, moves)]


@lru_cache(8192)
def _placed(ranks: tuple[int, ...], seat: int, circle: int | None, moves: int) -> list[Observation]:
    own, score = ranks[seat], (int(circle is not None), *_with_square(circle or 0))
    middle = (int(season_outcome(own, list(ranks)) == place) for place in ("second", "third"))
    seen = [Observation("result", moves, seat, seat, (1, *outcome(ranks, seat), *middle, *score))]
    for foe, rank in enumerate(ranks):
        if foe != seat:
            seen.append(Observation("pair", moves, seat, foe, _whole((1, own < rank, own == rank, own > rank))))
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
    observations: list[Observation] = []
    move_ids: list[str] = []
    comeback: Comeback | None = None
    played: int = 0
    partial: bool = False


def pack_facts(facts: GameFacts) -> bytes:
    """Of a game with no moves only the result is stored, since all else follows from it."""
    return msgpack.encode(facts if facts.move_ids else [facts.result])


def read_facts(stored: bytes | memoryview) -> GameFacts:
    facts = _decode_facts(stored)
    if facts.result and not facts.observations:
        facts.observations = result_observations(facts.result, 0)
    return facts


_decode_facts = msgpack.Decoder(GameFacts).decode


def facts_of(line: Line, later_names: Mapping[str, str]) -> GameFacts:
    return Collector(line, later_names).facts()


def comeback(curve: Mapping[int, Sequence[int]]) -> Comeback | None:
    """Of whoever is ahead at the end of `curve`, which is by move, if play took them below their start."""
    last = curve[max(curve)]
    seat = last.index(max(last))
    lowest, move = min((row[seat], move) for move, row in curve.items())
    # From no chance at all, only a player leaving or a ruling can have put them ahead.
    return Comeback(seat, lowest, move) if move and lowest and last.count(last[seat]) == 1 else None
