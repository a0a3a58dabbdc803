"""What a ruling changes, value by value, for the preview, the comparison and the audit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec import UNSET, Struct, structs

from games.engine.display.narrator import KapNames
from games.engine.log.entries import Step
from games.engine.log.line import folded
from games.engine.rules import events as e
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.table import Table
from replays.rulings.kinds import kaps_brought_in, title_of

_PLAYER_FIELDS = "player", "attacker", "defender", "turn"
_KAP_FIELDS = "kaps", "pay", "flipped", "action"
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


@dataclass
class Changes:
    """`kaps` are all that either version brings in, and `players` the names by the ids that moves use."""

    kaps: Mapping[str, Kap]
    kap_names: KapNames
    players: Mapping[str, str]

    def between(self, old: m.Move, new: m.Move) -> list[str]:
        """A move's sentence leaves out points, and counts its Kaps if they are many, so each change is said apart."""
        was, now = ({kap.id: self.described(kap) for kap in kaps_brought_in(move)} for move in (old, new))
        lines = [f"{was[kap]} becomes {words}." for kap, words in now.items() if was.get(kap, words) != words]
        lines += [f"{words} is added." for kap, words in now.items() if kap not in was]
        lines += [f"{words} is removed." for kap, words in was.items() if kap not in now]
        was, now = ({"kind of move": title_of(move), **dict(self._values(move))} for move in (old, new))
        return lines + [
            f"{label[0].upper()}{label[1:]}: {was.get(label, 'none')} becomes {now.get(label, 'none')}."
            for label in was | now
            if was.get(label) != now.get(label)
        ]

    def described(self, kap: Kap) -> str:
        extras = (", an Action Kap" if kap.is_action else "") + (f", “{kap.statement}”" if kap.statement else "")
        return f"{kap.name or self.kap_names.get(kap.id) or 'Unnamed'} ({kap.attack}/{kap.defense}{extras})"

    def _listed(self, ids: Sequence[str]) -> str:
        return ", ".join(sorted(self.described(self.kaps[id]) if id in self.kaps else id for id in ids))

    def _values(self, part: Struct, within: str = "") -> Iterator[tuple[str, str]]:
        """Leaves out the Kaps that a move brings in, and what `on_table` says better."""
        for field, value in structs.asdict(part).items():
            label = within + _LABELS.get(field, field)
            match value:
                case _ if value in (UNSET, False, []) or field == "kap":
                    pass
                case Struct():
                    yield from self._values(value, f"{label}, ")
                case [m.Statement(), *_]:
                    for each in value:
                        yield f"statement of {self._listed([each.kap])}", "used"
                        yield from self._values(each, f"statement of {self._listed([each.kap])}, ")
                case [m.NewStack(), *_]:
                    yield from ((f"new Armorystack {each.stack}", self._listed(each.kaps)) for each in value)
                case str() | [str(), *_] if field in _KAP_FIELDS:
                    yield label, self._listed([value] if isinstance(value, str) else value)
                case str() if field in _PLAYER_FIELDS:
                    yield label, self.players.get(value, value)
                case str() | int():
                    yield label, "yes" if value is True else str(value)

    def on_table(self, before: Table, step: Step, names: Sequence[str]) -> list[str]:
        """Each Kap and Bonus Battleboard that a penalty or a setting of the table moves, and the turn."""
        if not isinstance(step.events[0], e.TableSet | e.Penalised):
            return []
        after = folded(before.copy(), [step])
        kaps, owners = before.kaps | after.kaps, before.owners | after.owners
        was, now = _where(before, names), _where(after, names)
        lines = [
            f"{names[owners[id]]}’s {self.described(kap)}. Before: {was.get(id, 'In its tube')}. "
            f"After: {now.get(id, 'In its tube')}."
            for id, kap in kaps.items()
            if was.get(id) != now.get(id)
        ]
        for name, old, new in zip(names, before.seats, after.seats, strict=True):
            if old.boards != new.boards:
                lines.append(
                    f"{name}’s Bonus Battleboards. Before: {_boards(old.boards)}. After: {_boards(new.boards)}."
                )
        if before.turn.seat != after.turn.seat:
            lines.append(f"The turn. Before: {names[before.turn.seat]}’s. After: {names[after.turn.seat]}’s.")
        return lines


def replacing(old: list[str], new: list[str]) -> list[str]:
    """What a changed move does to the table, and what it no longer does."""
    return [line for line in new if line not in old] + [f"No longer: {line}" for line in old if line not in new]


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
