"""The seasons' forms, and what a button chose."""

from collections.abc import Mapping, Sequence
from typing import Any, cast
from uuid import UUID

from django import forms
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.utils.text import capfirst

from games.engine.rejections import Rejected
from games.engine.rules.table import SEAT_IDS
from games.leagues.models import Player
from games.leagues.names import MAX_NAME
from games.people.choices import PlayerTicks
from games.people.players import people_of
from games.seasons.models import MAX_ENTRANTS, Format, OnTie, Season
from games.seasons.playing import Result
from games.seasons.playoffs import MAX_PLAYOFF, Plan
from games.seasons.ranking import TIE_BREAKS
from games.seasons.schedule import PERSON
from games.seasons.shapes import SeasonSettings
from games.store.service.results import MAX_SCORE


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class SeasonForm(forms.ModelForm):  # type: ignore[type-arg]
    table_size = forms.TypedChoiceField(
        label="Tables of",
        coerce=int,
        choices=[(2, "Two"), (3, "Three, with four where needed"), (4, "Four, with three where needed")],
    )

    class Meta:
        model = Season
        fields = [name for name in SeasonSettings.__struct_fields__ if name != "tie_breaks"]
        widgets = {"starts_on": DayInput, "ends_on": DayInput, "format": forms.RadioSelect}
        labels = {
            "starts_on": "First day",
            "ends_on": "Last day (optional)",
            "swiss_rounds": "Number of rounds (optional)",
            "on_tie": "When a game is tied",
            "rounds_per_night": "Rounds a night",
            "days_between_nights": "Days between nights",
            "tube_size": "Kaps in each tube",
            **{f"{outcome}_points": capfirst(outcome) for outcome in ("win", "draw", "second", "third", "loss", "bye")},
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        formats = [each for each in Format.choices if (each[0] == Format.CASUAL) == self.instance.is_casual]
        cast("forms.ChoiceField", self.fields["format"]).choices = formats
        choices = [("", "None"), *((key, capfirst(measure.name)) for key, measure in TIE_BREAKS.items())]
        chosen = dict(enumerate(self.instance.tie_breaks))
        for at, label in enumerate(("1st", "2nd", "3rd", "4th")):
            self.fields[f"tie_break{at}"] = forms.ChoiceField(
                label=f"{label} tie-break", choices=choices, required=False, initial=chosen.get(at)
            )

    @property
    def tie_breaks(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith("tie_break")]

    @property
    def settings(self) -> dict[str, Any]:
        order = [field.data for field in self.tie_breaks if field.data]
        return {name: self.cleaned_data[name] for name in self.Meta.fields} | {"tie_breaks": order}


class EntryForm(forms.Form):
    players = forms.ModelMultipleChoiceField(
        Player.objects.none(), widget=PlayerTicks, required=False, label="From the league"
    )
    names = forms.CharField(
        label="By name, one a line",
        widget=forms.Textarea({"rows": 3}),
        required=False,
        max_length=MAX_ENTRANTS * (MAX_NAME + 2),
        help_text="A name that the league does not know becomes a new player.",
    )

    def __init__(self, season: Season, *args: Any) -> None:
        super().__init__(*args)
        entered = season.entrants.values_list(PERSON)
        self.outside = people_of(season.league).exclude(pk__in=entered).order_by(Lower("name"))
        cast("forms.ModelMultipleChoiceField[Player]", self.fields["players"]).queryset = self.outside

    def chosen(self, everyone: bool) -> list[str]:
        players = self.outside if everyone else self.cleaned_data["players"]
        return [player.name for player in players] + list(filter(str.strip, self.cleaned_data["names"].splitlines()))


class PlayoffForm(forms.Form):
    size = forms.IntegerField(label="How many from the top of the table?", min_value=2, max_value=MAX_PLAYOFF)
    third_place = forms.BooleanField(label="Play for third place too", required=False)
    without = forms.TypedMultipleChoiceField(
        label="Who cannot play?",
        coerce=UUID,
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="The next player in the table moves up.",
    )
    on_tie = forms.ChoiceField(label="When a game is tied", choices=OnTie.choices, required=False)
    night = forms.DateField(label="Played on", widget=DayInput, required=False)

    def __init__(self, players: Mapping[UUID, str], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast(forms.ChoiceField, self.fields["without"]).choices = list(players.items())

    def plan(self, picked: Sequence[UUID], lots: bool) -> Plan:
        return Plan(**{name: value for name, value in self.cleaned_data.items() if value}, picked=picked, lots=lots)


class NightForm(forms.Form):
    night = forms.DateField(widget=DayInput, label="Match night")
    later_too = forms.BooleanField(required=False, label="Move the later rounds by as many days")


class ResultForm(forms.Form):
    """With `names`, it is for those players and asks only how they did."""

    day = forms.DateField(widget=DayInput, label="Played on")

    def __init__(self, *args: Any, names: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.seats = range(len(names or SEAT_IDS))
        for seat in self.seats:
            who = names[seat] if names else f"Player {seat + 1}"
            widget = forms.HiddenInput() if names else forms.TextInput({"list": "players", "autocomplete": "off"})
            self.fields[f"name{seat}"] = forms.CharField(
                label=who, max_length=MAX_NAME, required=False, widget=widget, initial=who if names else None
            )
            self.fields[f"score{seat}"] = _number(f"{who}’s score", 0, MAX_SCORE)
            self.fields[f"rank{seat}"] = _number(f"{who}’s rank", 1, len(self.seats))

    @property
    def lines(self) -> list[list[forms.BoundField]]:
        return [[self[f"{part}{seat}"] for part in ("name", "score", "rank")] for seat in self.seats]

    def clean(self) -> None:
        for name, score, rank in self.lines:
            if (score.data or rank.data) and not name.errors and not self.cleaned_data[name.name]:
                self.add_error(name.name, "This line has a result but no name.")

    @property
    def result(self) -> Result:
        lines = [[self.cleaned_data[field.name] for field in line] for line in self.lines]
        names, scores, ranks = ([line[part] for line in lines if line[0]] for part in range(3))
        return Result(names, scores, ranks, self.cleaned_data["day"])


def _number(label: str, least: int, most: int) -> forms.IntegerField:
    widget = forms.NumberInput({"aria-label": label, "inputmode": "numeric"})
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False, widget=widget)


def posted_id(request: HttpRequest, name: str) -> UUID:
    try:
        return UUID(request.POST.get(name, ""))
    except ValueError:
        raise Rejected("nothing_chosen", "Nothing was chosen, so nothing has changed.") from None


def toss_winner(request: HttpRequest) -> UUID | None:
    return posted_id(request, "first") if request.POST.get("first") else None
