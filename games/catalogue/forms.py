from typing import Any
from uuid import UUID

from django import forms
from django.db import transaction

from games.catalogue import kaps, tubes
from games.catalogue.models import MAX_POINTS, MAX_STATEMENT, MAX_TUBE, CatalogueKap, Kind, Tube
from games.common.pictures import PictureField
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.names import MAX_NAME
from games.leagues.roster import BadNames, Roster
from games.store.service.callers import Caller

_COUNT = "count-"


class KapForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    attack = forms.IntegerField(min_value=0, max_value=MAX_POINTS)
    defense = forms.IntegerField(min_value=0, max_value=MAX_POINTS)
    kind = forms.ChoiceField(choices=Kind.choices, initial=Kind.CHARACTER, widget=forms.RadioSelect)
    statement = forms.CharField(
        max_length=MAX_STATEMENT,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="The words printed on an Action Kap, if it has any.",
    )
    photo = PictureField(side=kaps.PHOTO_SIDE, required=False)
    remove_photo = forms.BooleanField(label="Remove the photo", required=False)

    def __init__(self, kap: CatalogueKap, data: Any, files: Any) -> None:
        super().__init__(data, files, initial={fact: getattr(kap, fact) for fact in kaps.FACTS})
        self.kap = kap
        if not kap.photo:
            del self.fields["remove_photo"]

    def save(self) -> None:
        data = self.cleaned_data
        kaps.save(kaps.describe(self.kap, *(data[fact] for fact in kaps.FACTS)))
        if data["photo"] or data.get("remove_photo"):
            kaps.set_photo(self.kap, data["photo"])


class TubeForm(forms.Form):
    """Beside its fields it takes a `count-<id>` for each Kap in the tube."""

    player = forms.CharField(
        max_length=MAX_NAME,
        widget=forms.TextInput({"list": "players", "autocomplete": "off"}),
        help_text="A name that the league does not know becomes a new player.",
    )
    name = forms.CharField(label="Name of the tube", max_length=MAX_NAME, initial="Main tube")

    def __init__(self, league: League, tube: Tube, data: Any) -> None:
        super().__init__(data, initial={"name": tube.name} if tube.name else None)
        self.league, self.tube = league, tube
        self.counts = {} if self.is_bound else tubes.counts_of(tube)
        if tube.player_id:
            del self.fields["player"]

    def clean(self) -> None:
        count = forms.IntegerField(min_value=0, max_value=MAX_TUBE, required=False)
        sent: dict[UUID, int] = {
            forms.UUIDField().clean(field.removeprefix(_COUNT)): count.clean(self.data[field]) or 0
            for field in self.data
            if field.startswith(_COUNT)
        }
        # A Kap that has left the catalogue meanwhile drops out, and the rest of the form is shown again.
        found = self.league.kaps.in_bulk(sent)
        self.counts = {found[id]: number for id, number in sent.items() if id in found and number}
        if len(found) < len(sent):
            raise forms.ValidationError(
                "A Kap has left the catalogue since you added it. Check the list and save again."
            )

    @transaction.atomic
    def save(self, caller: Caller) -> None:
        if "player" in self.fields:
            roster = Roster(self.league)
            try:
                self.tube.player = roster.player(self.cleaned_data["player"])
            except BadNames as error:
                raise Rejected("bad_names", str(error)) from None
            roster.save()
        tubes.require_may_change(caller, self.tube.player)
        tubes.save(self.tube, self.cleaned_data["name"], self.counts)
