"""What a ruling or a correction changes, value by value, for the preview, the comparison and the audit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import UNSET, Struct, structs

from games.engine.corrections.kinds import KAP_FIELDS, kaps_brought_in, title_of
from games.engine.display.narrator import NarratedMove
from games.engine.rules import events as e
from games.engine.rules import moves as m
from games.engine.rules.evolve import fold
from games.engine.rules.kaps import Kap
from games.engine.rules.narration import Arithmetic
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table

_PLAYER_FIELDS = "player", "attacker", "defender", "turn"
_LABELS = {
    "action": "Action Kap",
    "attacker_stack": "attacker’s Armorystack",
    "board": "Bonus Battleboard",
    "count": "Kaps lost",
    "defender_stack": "defender’s Armorystack",
    "kaps": "Kaps",
    "pay": "paid with",
    "point": "defender’s point",
    "slammed": "Basestack already slammed",
    "slammer": "Grand Slammer",
    "stack": "Armorystack",
}


@dataclass(frozen=True)
class DecidedMove:
    """A move as it turns out. An illegal one has a `refusal` in place of events and words."""

    key: str
    number: int
    move: m.Move
    events: list[e.Event] = field(default_factory=list)
    words: str = ""
    sums: Arithmetic | None = None
    on_table: list[str] = field(default_factory=list)
    refusal: Refusal | None = None


@dataclass
class Changes:
    """`kaps` are all that either version brings in, and `players` the names by the ids that moves use."""

    kaps: dict[str, Kap]
    kap_names: dict[str, str]
    players: dict[str, str]

    def between(self, old: DecidedMove | None, new: DecidedMove | None) -> list[str]:
        """A move's sentence leaves out points, and counts its Kaps if they are many, so each change is said apart."""
        if old and new and old.move == new.move:
            return []
        was, now = (
            {kap.id: self._named(kap) for kap in kaps_brought_in(each.move)} if each else {} for each in (old, new)
        )
        lines = [f"{was[kap]} becomes {words}." for kap, words in now.items() if was.get(kap, words) != words]
        lines += [f"{words} is added." for kap, words in now.items() if kap not in was]
        lines += [f"{words} is removed." for kap, words in was.items() if kap not in now]
        if old and new:
            was, now = ({"kind of move": title_of(each.move), **dict(self._values(each.move))} for each in (old, new))
            lines += [
                f"{label[:1].upper()}{label[1:]}: {was.get(label, 'none')} becomes {now.get(label, 'none')}."
                for label in was | now
                if was.get(label) != now.get(label)
            ]
        did, does = (each.on_table if each else [] for each in (old, new))
        return [
            *lines,
            *(line for line in does if line not in did),
            *(f"No longer: {line}" for line in did if line not in does),
        ]

    def _named(self, kap: Kap) -> str:
        return _described(kap, self.kap_names.get(kap.id, ""))

    def _listed(self, ids: Sequence[str]) -> str:
        return ", ".join(sorted(self._named(self.kaps[id]) if id in self.kaps else id for id in ids))

    def _values(self, part: Struct, within: str = "") -> Iterator[tuple[str, str]]:
        """Leaves out the Kaps that a move brings in, and what `table_changes` says better."""
        for name, value in structs.asdict(part).items():
            label = within + _LABELS.get(name, name)
            match value:
                case _ if value in (UNSET, False, []) or name == "kap":
                    pass
                case Struct():
                    yield from self._values(value, f"{label}, ")
                case [m.Statement(), *_]:
                    for each in value:
                        yield f"statement of {self._listed([each.kap])}", "used"
                        yield from self._values(each, f"statement of {self._listed([each.kap])}, ")
                case [m.NewStack(), *_]:
                    yield from ((f"new Armorystack {each.stack}", self._listed(each.kaps)) for each in value)
                case dict() if name == "scores":
                    yield from ((f"{self.players.get(id, id)}’s score", str(score)) for id, score in value.items())
                case str() | [str(), *_] if name in KAP_FIELDS:
                    yield label, self._listed([value] if isinstance(value, str) else value)
                case str() if name in _PLAYER_FIELDS:
                    yield label, self.players.get(value, value)
                case str() | int():
                    yield label, "yes" if value is True else str(value)


def table_changes(move: NarratedMove, names: Sequence[str]) -> list[str]:
    """Each Kap and Bonus Battleboard that a penalty or a setting of the table moves, and the turn."""
    if not isinstance(move.events[0], e.TableSet | e.Penalised):
        return []
    before, after = move.before, move.before.copy()
    fold(after, move.events)
    was, now = _where(before, names), _where(after, names)
    facts = [
        (
            f"{names[(after if id in after.owners else before).owners[id]]}’s {_described(kap)}",
            was.get(id, "In its tube"),
            now.get(id, "In its tube"),
        )
        for id, kap in (before.kaps | after.kaps).items()
    ]
    for name, old, new in zip(names, before.seats, after.seats, strict=True):
        facts.append((f"{name}’s Bonus Battleboards", _boards(old.boards), _boards(new.boards)))
    facts.append(("Whose turn it is", names[before.turn.seat], names[after.turn.seat]))
    return [f"{subject}. Before: {old}. After: {new}." for subject, old, new in facts if old != new]


def _described(kap: Kap, later_name: str = "") -> str:
    extras = (", an Action Kap" if kap.is_action else "") + (f", “{kap.statement}”" if kap.statement else "")
    return f"{kap.name or later_name or 'Unnamed'} ({kap.attack}/{kap.defense}{extras})"


def _boards(boards: dict[str, int]) -> str:
    return " and ".join(f"+{points}" for points in boards.values()) or "none"


def _where(table: Table, names: Sequence[str]) -> dict[str, str]:
    return {kap: label for label, kaps in reversed(list(places(table, names))) for kap in kaps}


def places(table: Table, names: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each place in words, with the Kaps that lie there."""
    for name, seat in zip(names, table.seats, strict=True):
        yield f"In {name}’s Winner’s Circle", seat.circle
    yield "In the trash", table.trash
    for side in table.battle.sides if table.battle else ():
        yield "In the Battlestack", side.unflipped
        yield "Flipped, and waiting to fight", side.waiting
        yield "Tied", side.tied
        yield f"Conquered by {names[side.seat]}", side.conquered
    if table.series:
        yield "Left over", table.series.leftovers
    for name, seat in zip(names, table.seats, strict=True):
        yield f"Flipped from {name}’s Basestack", seat.unplaced
        yield f"In {name}’s Enforcement Line", seat.line
        for number, stack in seat.armory.items():
            yield f"On {name}’s Armorystack {number}", stack
