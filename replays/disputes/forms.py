from django import forms

from games.common.pictures import PictureField
from replays.disputes.models import MAX_TEXT


class ClaimForm(forms.Form):
    text = forms.CharField(
        label="What was entered wrong, and what really happened?",
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 4}),
    )
    photo = PictureField(label="A photo, if you have one", required=False)


class CommentForm(forms.Form):
    text = forms.CharField(
        label="Add a comment", max_length=MAX_TEXT, required=False, widget=forms.Textarea({"rows": 3})
    )
    photo = PictureField(label="Add a photo", required=False)
