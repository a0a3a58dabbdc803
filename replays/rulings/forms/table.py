"""The form that sets the table right: a place for every Kap."""

from collections import defaultdict
from itertools import count, islice
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from msgspec import UNSET

from games.engine.rules import moves as m
from games.engine.rules.kaps import BOARD_LIMIT, Kap
from replays.rulings.forms.base import KapValues, MoveForm, kap_label, number_field, tick_field, token
from replays.rulings.repairs import Spot, spots, table_set

NEW_STACKS = 6
FOUND_ROWS = 16

Choices = list[tuple[str, str]]


class Listed(NamedTuple):
    """One Kap's list of places. A game has too many Kaps to give each a field, so the page draws these itself."""

    name: str
    token: str
    label: str
    usual: str
    chosen: str


class FoundKaps(KapValues):
    """Kaps that left a tube unrecorded. Nobody may know their names or points."""

    field_order = ["owner", "count", "place"]
    count = number_field("How many", 1, 500, 1)

    def __init__(self, data: QueryDict | None, prefix: str, names: Choices, places: Choices) -> None:
        super().__init__(data, prefix=prefix)
        self.fields["owner"] = forms.TypedChoiceField(
            label="From the tube of", choices=[("", "Choose…"), *names], coerce=int
        )
        self.fields["place"] = forms.ChoiceField(label="Now in", choices=[("", "Choose…"), *places])
        self.fields["attack"].required = self.fields["defense"].required = False
        self.order_fields(self.field_order)


def _value(spot: Spot | None) -> str:
    if not spot:
        return ""
    return {"armory": f"armory:{spot.stack}", "circle": f"circle:{spot.seat}"}.get(spot.place, spot.place)


def _spot(value: str, owner: int) -> Spot:
    place, _, number = value.partition(":")
    return Spot(int(number), place) if place == "circle" else Spot(owner, place, int(number or 0))


class SetTableForm(MoveForm):
    page = "rulings/set_table.html"
    hint = "Say where Kaps really are. Any series ends, and a turn starts. Press a Kap on the table to find it here."

    def make_fields(self) -> dict[str, forms.Field]:
        table = self.table
        repairs = {table.ids.index(each.player): each for each in self.was("players", []) if each.player in table.ids}
        self.here = spots(table)
        self.found = {kap.id: (seat, kap) for seat, repair in repairs.items() for kap in repair.found}
        self.known = {id: (table.owners[id], kap) for id, kap in table.kaps.items()} | self.found
        self.wanted = {
            kap: Spot(seat, placing.place, placing.stack or 0)
            for seat, repair in repairs.items()
            for placing in repair.placings
            for kap in placing.kaps
        }
        self.boards = [
            seat.boards if index not in repairs or repairs[index].boards is UNSET else repairs[index].boards
            for index, seat in enumerate(table.seats)
        ]
        self.places = self._places()
        self.listed = {kap: self._listed(index, kap) for index, kap in enumerate(self.known)}
        data, owners = self.data if self.is_bound else None, [(str(seat), name) for seat, name in enumerate(self.names)]
        self.rows = [FoundKaps(data, f"found{row}", owners, self.places[:-1]) for row in range(FOUND_ROWS)]  # type: ignore[arg-type]
        slammed = self.was("slammed") if self.old else table.turn.slams
        return {
            "turn": self.player_field("Whose turn it is", table.turn.seat, self.was("turn")),
            "slammed": tick_field("They have already slammed their Basestack", slammed),
            **self._board_fields(),
        }

    def _places(self) -> Choices:
        used = {spot.stack for spot in (*self.here.values(), *self.wanted.values()) if spot.stack}
        stacks = sorted([*used, *islice((number for number in count(1) if number not in used), NEW_STACKS)])
        return [
            ("line", "Enforcement Line"),
            *((f"armory:{number}", f"Armorystack {number}") for number in stacks),
            *((f"circle:{seat}", f"{name}’s Winner’s Circle") for seat, name in enumerate(self.names)),
            ("trash", "Trash, or lost"),
            ("tube", "Back in the tube"),
        ]

    def _listed(self, index: int, id: str) -> Listed:
        owner, kap = self.known[id]
        name, usual = f"place{index}", _value(self.wanted.get(id) or self.here.get(id))
        label = f"{self.names[owner]}’s {kap_label(kap, self.kap_names.get(id, ''))}"
        return Listed(name, token(id), label, usual, self.data.get(name, usual))

    def _board_fields(self) -> dict[str, forms.Field]:
        return {
            f"board{seat}-{slot}": number_field(f"{name}’s board {slot + 1}", 1, 99, points, required=False)
            for seat, (name, boards) in enumerate(zip(self.names, self.boards, strict=True))
            for slot, points in enumerate([*boards.values(), *[None] * BOARD_LIMIT][:BOARD_LIMIT])
        }

    def board_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("board")]

    def groups(self) -> list[tuple[str, bool, list[Listed]]]:
        """The Kaps by where the record has them. A group starts open if any of it moves, or has to."""
        groups: dict[tuple[Spot, str], list[str]] = defaultdict(list)
        for kap in self.known:
            groups[self._group(kap)].append(kap)
        return [
            (
                title,
                any(self.listed[kap].chosen != _value(self.here.get(kap)) or kap not in self.here for kap in kaps),
                [self.listed[kap] for kap in kaps],
            )
            for (_, title), kaps in sorted(groups.items())
        ]

    def _group(self, kap: str) -> tuple[Spot, str]:
        if not (spot := self.here.get(kap)):
            return Spot(-1, ""), "Out of a tube unrecorded" if kap in self.found else "In play, so each needs a place"
        if spot.place == "trash":
            return Spot(len(self.names), ""), "Trash"
        titles = {"line": "Enforcement Line", "armory": f"Armorystack {spot.stack}", "circle": "Winner’s Circle"}
        return spot, f"{self.names[spot.seat]}’s {titles[spot.place]}"

    def make_move(self, said: dict[str, Any]) -> m.Move:
        moved, found, offered = dict[str, Spot](), list[tuple[int, Kap]](), dict(self.places)
        for id, (owner, kap) in self.known.items():
            chosen = self.listed[id].chosen
            if chosen not in offered:
                raise forms.ValidationError(f"Every Kap needs a place, and {self.listed[id].label} has none.")
            if id in self.found and chosen == "tube":
                continue
            found += [(owner, kap)] if id in self.found else []
            if chosen != _value(self.here.get(id)):
                moved[id] = _spot(chosen, owner)
        for row in (row for row in self.rows if not row.spare):
            owner, place = row.cleaned_data["owner"], row.cleaned_data["place"]
            kaps = [row.kap() for _ in range(row.cleaned_data["count"])]
            found += [(owner, kap) for kap in kaps]
            moved |= {kap.id: _spot(place, owner) for kap in kaps}
        boards = [self._boards(seat, said) for seat in range(len(self.names))]
        return table_set(self.table, self.table.ids.index(said["turn"]), said["slammed"], moved, found, boards)

    def _boards(self, seat: int, said: dict[str, Any]) -> dict[str, int]:
        taken = [*self.boards[seat], *self.table.seats[seat].lost_boards]
        free = (board for number in count(1) if (board := f"b{number}") not in taken)
        ids = [*self.boards[seat], *islice(free, BOARD_LIMIT)]
        return {ids[slot]: points for slot in range(BOARD_LIMIT) if (points := said[f"board{seat}-{slot}"])}
