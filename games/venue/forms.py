from django import forms

from games.access.links import MAX_HOURS, USUAL_HOURS
from games.leagues.names import MAX_NAME
from games.venue.clocks import MAX_MINUTES


class ClockForm(forms.Form):
    minutes = forms.IntegerField(min_value=1, max_value=MAX_MINUTES, initial=30)


class LinkForm(forms.Form):
    label = forms.CharField(
        label="Who is it for?",
        max_length=MAX_NAME,
        required=False,
        help_text="Such as “Table 3”. The audit page shows this beside every move that the link records.",
    )
    hours = forms.IntegerField(label="Hours until it expires", min_value=1, max_value=MAX_HOURS, initial=USUAL_HOURS)


class WatchLinkForm(LinkForm):
    label = forms.CharField(
        label="What is it for?", max_length=MAX_NAME, required=False, help_text="Such as “Finals night”."
    )
