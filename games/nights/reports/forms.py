from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms

from games.leagues.models import Player
from games.nights.reports.reporting import Score
from games.store.service.results import MAX_SCORE


class ScoreForm(forms.Form):
    """A number of Kaps for each player. `reports/score_fields.html` draws it."""

    def __init__(self, players: Sequence[Player], data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.players = players
        for player in players:
            self.fields[player.pk.hex] = forms.IntegerField(
                label=player.name,
                label_suffix="",
                min_value=0,
                max_value=MAX_SCORE,
                widget=forms.NumberInput({"inputmode": "numeric"}),
            )
        self.fields["gave_up"] = forms.TypedChoiceField(
            label="Who gave up?",
            label_suffix="",
            choices=[("", "Nobody"), *((player.pk.hex, player.name) for player in players)],
            coerce=UUID,
            empty_value=None,
            required=False,
        )

    def kaps(self) -> list[forms.BoundField]:
        return [self[player.pk.hex] for player in self.players]

    @property
    def score(self) -> Score:
        given = self.cleaned_data
        return Score({player.pk: given[player.pk.hex] for player in self.players}, given["gave_up"])
