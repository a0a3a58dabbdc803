from typing import Any, get_args

from django import forms

from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.rules.options import TubeSize
from games.engine.rules.table import SEAT_IDS
from games.leagues.models import League
from games.leagues.names import MAX_NAME
from games.store.log.models import Game
from games.store.service.callers import Caller
from games.venue.clocks import MAX_MINUTES
from games.venue.starting import from_toss, start_with_tubes

SEATS = range(len(SEAT_IDS))
NO_TUBE = "none"
_SIZES = get_args(TubeSize)[1]


class NewGameForm(forms.Form):
    """Players are entered as they sit round the table. A tube left blank is the player's usual one."""

    toss = forms.IntegerField(min_value=0, max_value=SEATS[-1], initial=0, required=False)
    tube_size = forms.IntegerField(label="Kaps in each tube", min_value=_SIZES.ge, max_value=_SIZES.le, initial=30)
    minutes = forms.IntegerField(
        label="Clock, in minutes",
        min_value=1,
        max_value=MAX_MINUTES,
        required=False,
        widget=forms.NumberInput({"placeholder": "No clock"}),
    )

    def __init__(self, league: League, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.league = league
        for seat in SEATS:
            hint = "Name" if seat < 2 else "Name, if playing"
            widget = forms.TextInput({"list": "known-players", "autocomplete": "off", "placeholder": hint})
            self.fields[f"player{seat}"] = forms.CharField(
                label=f"Player {seat + 1}", max_length=MAX_NAME, required=False, widget=widget
            )
            self.fields[f"tube{seat}"] = forms.CharField(max_length=36, required=False)

    def rows(self) -> list[tuple[int, forms.BoundField, forms.BoundField]]:
        return [(seat, self[f"player{seat}"], self[f"tube{seat}"]) for seat in SEATS]

    def clean(self) -> None:
        data = self.cleaned_data
        seated = [seat for seat in SEATS if data.get(f"player{seat}")]
        if len(seated) < 2:
            raise forms.ValidationError("A game needs two players at least.")
        if (toss := data.get("toss") or 0) not in seated:
            raise forms.ValidationError("The winner of the toss must be one of the players.")
        rows = [seated[index] for index in from_toss(len(seated), seated.index(toss))]
        self.names = [data[f"player{row}"] for row in rows]
        self.tubes = {seat: self._tube(tube) for seat, row in enumerate(rows) if (tube := data.get(f"tube{row}"))}

    def _tube(self, chosen: str) -> Tube | None:
        if chosen == NO_TUBE:
            return None
        if tube := tubes.of_league(self.league).filter(pk=forms.UUIDField().clean(chosen)).first():
            return tube
        raise forms.ValidationError("That tube is no longer registered. Choose another.")

    def start(self, caller: Caller) -> Game:
        data = self.cleaned_data
        return start_with_tubes(self.league, caller, self.names, data["tube_size"], self.tubes, data["minutes"])
