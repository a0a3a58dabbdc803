from typing import Any
from uuid import UUID

from django import forms

from analytics.reading.insights import DIMENSIONS, why_not
from analytics.reading.league import LeagueStats
from analytics.reading.measures import MEASURES, PLAYER_MEASURES

FILTERS = ("season", "opponent", "size", "since", "until")


def _player(label: str) -> forms.UUIDField:
    return forms.UUIDField(label=label, required=False, widget=forms.Select)


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class Filters(forms.Form):
    """A page's own choices come first, in a subclass. `nobody` names its players' fields, and their empty choices."""

    nobody: dict[str, str] = {}
    notice = ""

    season = forms.UUIDField(required=False, widget=forms.Select)
    opponent = _player("Opponent")
    size = forms.TypedChoiceField(
        label="Table size",
        required=False,
        coerce=int,
        empty_value=None,
        choices=[("", "Any"), *((size, f"{size} players") for size in (2, 3, 4))],
    )
    since = _day("From")
    until = _day("To")

    def __init__(self, data: Any, stats: LeagueStats) -> None:
        super().__init__(data, label_suffix="")
        people = sorted(((UUID(each), stats.name(each)) for each in stats.ratings), key=lambda each: each[1].casefold())
        for name, empty in {"opponent": "Anyone", **self.nobody}.items():
            self.fields[name].widget.choices = [("", empty), *people]
        self.fields["season"].widget.choices = [
            ("", "All time"),
            *((pk, each.name) for pk, each in stats.seasons.items()),
        ]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the first date.")

    @property
    def filters(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in FILTERS if self.cleaned_data.get(name)}

    @property
    def filter_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FILTERS]

    @property
    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in FILTERS]


class Comparison(Filters):
    nobody = {"player": "Choose…", "other": "Choose…"}

    player = _player("Player")
    other = _player("Other player")


class KapOrder(Filters):
    order = forms.ChoiceField(
        label="Order the Kaps by",
        required=False,
        choices=[
            *((key, MEASURES[key].name) for key in ("kap_played", "kap_attacking", "kap_defending")),
            ("edge", "Edge"),
        ],
    )


class Insight(Filters):
    nobody = {"player": "Whole league"}

    player = _player("Player")
    measure = forms.ChoiceField(required=False, choices=[(key, each.name) for key, each in PLAYER_MEASURES.items()])
    by = forms.ChoiceField(required=False, choices=list(DIMENSIONS.items()))

    def __init__(self, data: Any, stats: LeagueStats) -> None:
        """Choosing another measure is never an error: if it lacks the dimension, it is shown by one that it has."""
        chosen = {"measure": "flip_rate"} | {name: value for name, value in data.dict().items() if value}
        if measure := PLAYER_MEASURES.get(chosen["measure"]):
            usual = "stack" if "stack" in measure.splits else "opponent"
            if chosen.setdefault("by", usual) in DIMENSIONS and (reason := why_not(measure, chosen["by"])):
                chosen["by"], self.notice = usual, reason
        super().__init__(chosen, stats)


class Drilldown(Filters):
    nobody = {"player": "Whole league"}

    player = _player("Player")
    measure = forms.ChoiceField(required=False, choices=[(key, key) for key in MEASURES], widget=forms.HiddenInput)
    part = forms.CharField(required=False, max_length=20, widget=forms.HiddenInput)
    kap = forms.SlugField(required=False, max_length=32, widget=forms.HiddenInput)
    streak = forms.ChoiceField(
        required=False, choices=[(each, each) for each in ("current", "longest")], widget=forms.HiddenInput
    )
    before = forms.UUIDField(required=False, widget=forms.HiddenInput)
