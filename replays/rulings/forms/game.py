"""Forms about the game as a whole: its set-up, a bare result, and confirming a ruling."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator

from games.engine.rules.table import SEAT_IDS
from games.leagues.names import MAX_NAME, name_key
from games.store.service.results import MAX_SCORE
from games.store.service.rulings import MAX_REASON
from replays.disputes.models import Dispute
from replays.rulings import edits as e
from replays.rulings.forms.base import number_field
from replays.rulings.revision import GameRevision

PLACES = ("First", "Second", "Third", "Fourth")


def _name_field(label: str, seat: int, names: Sequence[str]) -> forms.Field:
    initial = names[seat] if seat < len(names) else ""
    widget = forms.TextInput({"list": "league-players", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=MAX_NAME, required=seat < 2, initial=initial, widget=widget)


class SetupForm(forms.Form):
    def __init__(self, data: QueryDict | None, revision: GameRevision) -> None:
        super().__init__(data)
        self.revision = revision
        for seat, place in enumerate(PLACES):
            self.fields[f"name{seat}"] = _name_field(f"{place} to play", seat, revision.names)
        self.fields["moves"] = forms.ChoiceField(
            label="If the order changes",
            choices=[
                ("seat", "The names were mixed up: each seat keeps its recorded moves"),
                ("player", "The order was wrong: each player keeps their recorded moves"),
            ],
            initial="seat",
            widget=forms.RadioSelect,
        )
        self.fields["tube_size"] = number_field("Kaps in each tube", 10, 500, revision.setup.tube_size)

    def edit(self) -> e.Edit:
        said, ids = self.cleaned_data, self.revision.ids
        names = {seat: name for seat in range(len(PLACES)) if (name := said[f"name{seat}"])}
        own = dict(zip(map(name_key, self.revision.names), ids, strict=True)) if said["moves"] == "player" else {}
        given = {seat: own[name_key(name)] for seat, name in names.items() if name_key(name) in own}
        # Anyone else takes over their seat's moves, or failing that those of a player who is no longer named.
        given |= {
            seat: ids[seat] for seat in names if seat not in given and ids[seat:] and ids[seat] not in given.values()
        }
        free = (id for id in dict.fromkeys([*ids, *SEAT_IDS]) if id not in given.values())
        seated = [e.SeatedPlayer(given[seat] if seat in given else next(free), name) for seat, name in names.items()]
        return e.CorrectSetup(seated, said["tube_size"])


class ResultForm(forms.Form):
    def __init__(self, data: QueryDict | None, revision: GameRevision) -> None:
        super().__init__(data)
        result = revision.result or []
        for seat in range(len(PLACES)):
            score, rank = (result[seat].circle, result[seat].rank) if seat < len(result) else (None, None)
            self.fields[f"name{seat}"] = _name_field(f"Player {seat + 1}", seat, revision.names)
            self.fields[f"score{seat}"] = number_field("Score", 0, MAX_SCORE, score, required=False)
            self.fields[f"rank{seat}"] = number_field(
                "Rank", 1, len(PLACES), None if revision.ranked_by_score else rank, required=False
            )

    def edit(self) -> e.Edit:
        lines = [
            [self.cleaned_data[f"{part}{seat}"] for part in ("name", "score", "rank")] for seat in range(len(PLACES))
        ]
        return e.CorrectResult([e.Finisher(*line) for line in lines if line[0]])


class ConfirmForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    reason = forms.CharField(
        max_length=MAX_REASON,
        widget=forms.Textarea({"rows": 3}),
        help_text="It goes into the log for good, and everyone who can see the game can read it.",
    )

    def __init__(
        self, data: QueryDict | None, disputes: Sequence[Dispute], ticked: Collection[Any], **more: Any
    ) -> None:
        super().__init__(data, **more)
        self.disputes = disputes
        # Always there, so that a dispute which has been closed meanwhile is refused and not overlooked.
        self.fields["settles"] = forms.TypedMultipleChoiceField(
            label="This ruling settles",
            choices=[
                (str(each.id), f"{each.subject}, {each.by}: “{Truncator(each.text).chars(80)}”") for each in disputes
            ],
            coerce=UUID,
            initial=[str(each) for each in ticked],
            widget=forms.CheckboxSelectMultiple if disputes else forms.MultipleHiddenInput,
            required=False,
            error_messages={"invalid_choice": "A dispute that you ticked has been closed meanwhile."},
        )
