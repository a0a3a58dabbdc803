from django import forms


class PracticeForm(forms.Form):
    opponents = forms.TypedChoiceField(
        choices=[(1, "One bot"), (2, "Two bots"), (3, "Three bots")], coerce=int, initial=1, widget=forms.RadioSelect
    )
    tube_size = forms.TypedChoiceField(
        label="Kaps in each tube",
        choices=[(12, "12, a first taste"), (20, "20, a short game"), (30, "30, a full game")],
        coerce=int,
        initial=20,
        widget=forms.RadioSelect,
    )


class SeededPracticeForm(PracticeForm):
    seed = forms.IntegerField(min_value=0, max_value=10**9)
