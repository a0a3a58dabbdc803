"""Forms for the moves of a series."""

from collections import defaultdict
from typing import Any

from django import forms
from msgspec import UNSET

from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.mercenary import loose_kaps
from games.engine.rules.suggestions import regrouping
from games.engine.rules.table import Side
from replays.rulings.forms.base import KapsField, MoveForm, id_of, kap_label, number_field, tick_field, token
from replays.rulings.forms.turns import MOST_STACKS, stack_field

MOST_POINTS = 1_000_000_000
NOBODY = [("", "None")]


def _optional_id(label: str, choices: list[tuple[str, str]], chosen: Any) -> forms.Field:
    initial = token(chosen) if isinstance(chosen, str) else ""
    return forms.ChoiceField(label=label, choices=choices, initial=initial, required=False)


def _id_or_unset(value: str | None) -> Any:
    return id_of(value) if value else UNSET


class PairForm(MoveForm):
    @property
    def pair(self) -> tuple[int, int]:
        mover, series = self.table.turn.seat, self.table.series
        return mover, series.other(mover) if series else (mover + 1) % len(self.names)

    def make_fields(self) -> dict[str, forms.Field]:
        return {
            role: self.player_field(role.capitalize(), seat, self.was(role))
            for role, seat in zip(("attacker", "defender"), self.pair, strict=True)
        }


class AttackForm(PairForm):
    hint = "Press the two Armorystacks on the table, or type their numbers."

    def make_fields(self) -> dict[str, forms.Field]:
        fields = super().make_fields()
        for role, seat in zip(("attacker", "defender"), self.pair, strict=True):
            initial = self.was(f"{role}_stack", next(iter(self.table.seats[seat].filled), None))
            fields[f"{role}_stack"] = stack_field(f"The {role}’s Armorystack", initial, role)
        # Each player's ids are their own, so one id may stand for a board of each.
        boards: dict[str, list[str]] = defaultdict(list)
        for name, owner in zip(self.names, self.table.seats, strict=True):
            for board, points in owner.boards.items():
                boards[token(board)].append(f"{name}’s Bonus Battleboard +{points}")
        choices = [("", "The Base Battleboard"), *((board, " or ".join(labels)) for board, labels in boards.items())]
        return fields | {"board": _optional_id("Fought on", choices, self.was("board"))}

    def make_move(self, said: dict[str, Any]) -> m.Move:
        return m.Attack(**said | {"board": _id_or_unset(said["board"])})


class MercenaryForm(PairForm):
    hint = "Beside each Kap that the defender regroups, give the number of its new Armorystack."

    def make_fields(self) -> dict[str, forms.Field]:
        table, fields = self.table, super().make_fields()
        stacks = self.was("stacks", regrouping(table, self.pair[1]))
        self.into = {kap: new.stack for new in stacks for kap in new.kaps}
        others = [seat for index, seat in enumerate(table.seats) if index != table.turn.seat]
        self.loose = [kap for seat in others for kap in loose_kaps(seat) + seat.line]
        for index, kap in enumerate(self.kaps(self.loose)):
            label = f"{self.names[table.owners[kap.id]]}’s {kap_label(kap)}"
            widget = forms.NumberInput({"data-kap": token(kap.id)})
            fields[f"into{index}"] = number_field(
                label, 1, MOST_STACKS, self.into.get(kap.id), required=False, widget=widget
            )
        return fields

    def make_move(self, said: dict[str, Any]) -> m.Move:
        chosen = {kap: said[f"into{index}"] for index, kap in enumerate(self.loose)}
        stacks: dict[int, list[str]] = defaultdict(list)
        for kap in self.into | chosen:
            if chosen.get(kap):
                stacks[chosen[kap]].append(kap)
        return m.Mercenary(said["attacker"], said["defender"], [m.NewStack(*each) for each in stacks.items()])


class BattleSlamForm(MoveForm):
    def make_fields(self) -> dict[str, forms.Field]:
        battle = self.table.battle
        assert battle
        fields = {"player": self.player_field("Slammed by", battle.next_slam, self.was("player"))}
        for role, side in zip(("attacker", "defender"), battle.sides, strict=True):
            label = f"{self.names[side.seat]}’s Kaps that flipped"
            fields[role] = KapsField(label, self.kaps(side.unflipped), self.was("flipped", []))
        return fields

    def make_move(self, said: dict[str, Any]) -> m.Move:
        flipped, before = said["attacker"] + said["defender"], self.was("flipped", [])
        return m.BattleSlam(said["player"], before if set(before) == set(flipped) else flipped)


class ConfrontForm(MoveForm):
    page = "rulings/confront.html"

    def make_fields(self) -> dict[str, forms.Field]:
        battle = self.table.battle
        assert battle
        sides = {"attacker": battle.attacker, "defender": battle.defender}
        groups = {role: self._side_fields(role, side) for role, side in sides.items()}
        if battle.board is not None:
            groups["attacker"]["board"] = tick_field("Uses the Bonus Battleboard", self._sent("attacker", "board"))
        groups["defender"]["point"] = tick_field("Uses the defender’s point", self._sent("defender", "point"))
        self.titles = {role: f"{self.names[side.seat]}, the {role}" for role, side in sides.items()}
        at_hand = [kap for side in sides.values() for kap in side.waiting + self.table.seats[side.seat].line]
        self.speaking = {f"says{index}": kap for index, kap in enumerate(self.kaps(at_hand)) if kap.statement}
        for group, kap in self.speaking.items():
            groups[group] = self._statement_fields(kap)
            self.titles[group] = f"{kap.label}: “{kap.statement}”"
        return {f"{group}-{name}": field for group, fields in groups.items() for name, field in fields.items()}

    def groups(self) -> list[tuple[str, bool, list[forms.BoundField]]]:
        """Each with its title, and whether it starts open."""
        return [
            (
                title,
                group not in self.speaking or bool(self[f"{group}-used"].value()),
                [field for field in self if field.name.startswith(f"{group}-")],
            )
            for group, title in self.titles.items()
        ]

    def _sent(self, role: str, part: str) -> Any:
        return getattr(self.was(role), part, UNSET)

    def _side_fields(self, role: str, side: Side) -> dict[str, forms.Field]:
        line, slammer = self.kaps(self.table.seats[side.seat].line), self._sent(role, "slammer")
        sent = self._sent(role, "kaps") or side.waiting[:1]
        fields: dict[str, forms.Field] = {"kaps": KapsField("Kaps sent", self.kaps(side.waiting), sent, required=True)}
        if actions := [(token(kap.id), kap_label(kap)) for kap in line if kap.is_action]:
            fields["action"] = _optional_id("Action Kap from the Line", NOBODY + actions, self._sent(role, "action"))
        if line:
            fields["bonus"] = number_field(
                "Grand Slammer’s bonus", 1, 99, slammer.bonus if slammer else None, required=False
            )
            fields["pay"] = KapsField("Grand Slammer paid with", line, slammer.pay if slammer else [])
        return fields

    def _statement_fields(self, kap: Kap) -> dict[str, forms.Field]:
        old = next((each for each in self.was("statements", []) if each.kap == kap.id), None)
        fields: dict[str, forms.Field] = {"used": tick_field("Its statement is used, in place of its points", old)}
        for role in ("attacker", "defender"):
            points = getattr(old, role, None) or None
            fields[role] = number_field(f"Points to the {role}", -MOST_POINTS, MOST_POINTS, points, required=False)
        winners = [*NOBODY, ("attacker", "The attacker"), ("defender", "The defender")]
        initial = getattr(old, "winner", "") or ""
        return fields | {
            "winner": forms.ChoiceField(label="Outright winner", choices=winners, initial=initial, required=False)
        }

    def make_move(self, said: dict[str, Any]) -> m.Move:
        statements = [
            m.Statement(kap.id, *(said[f"{group}-{part}"] or UNSET for part in ("attacker", "defender", "winner")))
            for group, kap in self.speaking.items()
            if said[f"{group}-used"]
        ]
        return m.Confront(
            m.AttackerPlay(**self._play(said, "attacker"), board=said.get("attacker-board") or UNSET),
            m.DefenderPlay(**self._play(said, "defender"), point=said["defender-point"] or UNSET),
            statements or UNSET,
        )

    def _play(self, said: dict[str, Any], role: str) -> dict[str, Any]:
        bonus, pay = said.get(f"{role}-bonus"), said.get(f"{role}-pay", [])
        if pay and not bonus:
            raise forms.ValidationError(f"The {role} pays for a Grand Slammer, so give its bonus.")
        slammer = m.Slammer(bonus, pay) if bonus else UNSET
        return {"kaps": said[f"{role}-kaps"], "action": _id_or_unset(said.get(f"{role}-action")), "slammer": slammer}
