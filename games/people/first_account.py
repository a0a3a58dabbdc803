"""The one-time link that creates an installation's first account, its owner."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from games.leagues.models import Account


def _secret() -> str:
    return salted_hmac("first-account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    return None if Account.objects.exists() else reverse("first-account", args=[_secret()])


def opens_first_account(secret: str) -> bool:
    return constant_time_compare(secret, _secret()) and not Account.objects.exists()
