from django.contrib.auth.forms import UserCreationForm

from games.leagues.models import Account


class SignUpForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = Account
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _ only."}
