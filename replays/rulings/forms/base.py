"""What the forms for moves share. They offer what lies on the table; the rules judge what is chosen."""

from collections.abc import Callable, Iterable, Sequence
from secrets import token_hex
from typing import Any
from urllib.parse import quote, unquote

from django import forms
from django.http import QueryDict
from msgspec import UNSET

from games.engine.display.narrator import KapNames
from games.engine.rules.decide import decide
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Move
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table


def token(id: str) -> str:
    """An id may be any text, even none, and a form would not bring all of those back unchanged."""
    return f"_{quote(id, safe='')}"


def id_of(token: str) -> str:
    return unquote(token[1:])


def kap_label(kap: Kap, later_name: str = "") -> str:
    return f"{kap.name or later_name or 'Unnamed'} {kap.attack}/{kap.defense}{' ★' if kap.is_action else ''}"


def number_field(label: str, least: int, most: int, initial: object = None, **more: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, initial=initial, **more)


def tick_field(label: str, initial: object = False) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, initial=bool(initial))


class KapsField(forms.MultipleChoiceField):
    """Cleans to ids. Those that were chosen before keep their order."""

    def __init__(self, label: str, kaps: Iterable[Kap], chosen: Sequence[str] = (), required: bool = False) -> None:
        super().__init__(
            label=label,
            choices=[(token(kap.id), kap_label(kap)) for kap in kaps],
            initial=[token(kap) for kap in chosen],
            widget=forms.CheckboxSelectMultiple({"class": "kap-choices"}),
            required=required,
            error_messages={"required": "Choose at least one Kap."},
        )
        self.chosen = chosen

    def clean(self, value: Any) -> list[str]:
        ids = [id_of(each) for each in super().clean(value)]
        return [kap for kap in self.chosen if kap in ids] + [kap for kap in ids if kap not in self.chosen]


class KapValues(forms.Form):
    """What is printed on one Kap. A name given afterwards is shown, and stays out of the log unless it is changed."""

    name = forms.CharField(max_length=200, required=False)
    attack = number_field("Attack", 0, 99)
    defense = number_field("Defense", 0, 99)
    action = tick_field("Action Kap")
    statement = forms.CharField(max_length=2000, required=False)

    def __init__(
        self, data: QueryDict | None, old: Kap | None = None, kap_names: KapNames | None = None, **more: Any
    ) -> None:
        self.old = old
        if old:
            name = old.name or (kap_names or {}).get(old.id, "")
            more["initial"] = {"name": name, "attack": old.attack, "defense": old.defense}
            more["initial"] |= {"action": old.is_action, "statement": old.statement or ""}
        super().__init__(data, empty_permitted=not old, use_required_attribute=False, **more)

    def clean(self) -> None:
        if self.cleaned_data.get("statement") and not self.cleaned_data["action"]:
            self.add_error("statement", "Only an Action Kap has a statement.")

    @property
    def spare(self) -> bool:
        return not self.old and not (self.is_bound and self.has_changed())

    def kap(self) -> Kap:
        if self.old and not self.has_changed():
            return self.old
        said = self.cleaned_data
        return Kap(
            self.old.id if self.old else f"r{token_hex(5)}",
            self.old.name if self.old and "name" not in self.changed_data else said["name"],
            *(said["attack"] or 0, said["defense"] or 0),
            kind="action" if said["action"] else UNSET,
            statement=said["statement"] or UNSET,
        )


class MoveForm(forms.Form):
    """`old` is the move being changed, if it is of this form's kind. Once valid, `move` is legal at `table`."""

    page = "rulings/move.html"
    hint = "Press Kaps on the table, or tick them here."
    makes: Callable[..., Move]  # for a form whose fields are just those of its move
    move: Move

    def __init__(
        self, data: QueryDict | None, table: Table, names: Sequence[str], old: Any, kap_names: KapNames | None = None
    ) -> None:
        super().__init__(data)
        self.table, self.names, self.old, self.kap_names = table, names, old, kap_names or {}
        self.rows: Sequence[KapValues] = []
        self.fields.update(self.make_fields())

    def make_fields(self) -> dict[str, forms.Field]:
        return {}

    def make_move(self, said: dict[str, Any]) -> Move:
        return self.makes(**said)

    def clean(self) -> None:
        if not all(row.is_valid() for row in self.rows):
            raise forms.ValidationError("Some of a Kap’s values cannot be used.")
        if not self.errors:
            self.move = self.make_move(self.cleaned_data)
            try:
                decide(self.table, self.move)
            except Refusal as refusal:
                raise forms.ValidationError(refusal.message(self.names)) from None

    def was(self, field: str, otherwise: Any = None) -> Any:
        value = getattr(self.old, field, UNSET)
        return otherwise if value is UNSET else value

    def player_field(self, label: str, seat: int, recorded: str | None = None) -> forms.Field:
        """It starts on the player with the `recorded` id, or else on `seat`."""
        ids = self.table.ids
        choices = list(zip(map(token, ids), self.names, strict=True))
        initial = token(recorded if recorded is not None and recorded in ids else ids[seat])
        return forms.TypedChoiceField(label=label, choices=choices, coerce=id_of, initial=initial)

    def kaps(self, ids: Iterable[str]) -> list[Kap]:
        return [self.table.kaps[kap] for kap in ids]
