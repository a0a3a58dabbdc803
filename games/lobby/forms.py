from typing import Any

from django import forms

from games.leagues.names import MAX_NAME

SEATS = ("First player (won the toss)", "Second player", "Third player", "Fourth player")


class NewGameForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for seat, label in enumerate(SEATS):
            widget = forms.TextInput({"list": "players", "autocomplete": "off"})
            self.fields[f"player{seat}"] = forms.CharField(
                label=label, max_length=MAX_NAME, required=seat < 2, widget=widget
            )
        self.fields["tube_size"] = forms.IntegerField(
            label="Kaps in each tube", min_value=10, max_value=500, initial=30
        )

    @property
    def names(self) -> list[str]:
        return [name for seat in range(len(SEATS)) if (name := self.cleaned_data[f"player{seat}"])]
