from django import forms

from games.venue.clocks import MAX_MINUTES


class ClockForm(forms.Form):
    minutes = forms.IntegerField(min_value=1, max_value=MAX_MINUTES, initial=30)
