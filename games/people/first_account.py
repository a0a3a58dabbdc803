"""An installation's first account, its owner: the one-time link that creates it, and the leagues that it takes on."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from games.leagues.models import Account, League, Membership
from games.leagues.roles import Role


def _secret() -> str:
    return salted_hmac("first-account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    return None if Account.objects.exists() else reverse("first-account", args=[_secret()])


def opens_first_account(secret: str) -> bool:
    return constant_time_compare(secret, _secret()) and not Account.objects.exists()


def adopt_unowned_leagues() -> None:
    """Leagues made from the command line have no organiser of their own, so the installation's owner takes them on."""
    owners = list(Account.objects.filter(is_superuser=True, is_active=True))
    for league in League.objects.exclude(memberships__role=Role.ORGANISER):
        for owner in owners:
            Membership.objects.update_or_create(league=league, account=owner, defaults={"role": Role.ORGANISER})
