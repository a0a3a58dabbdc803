"""Leagues made from the command line have no organiser of their own, so the installation's owner takes them on."""

from games.leagues.models import Account, League, Membership
from games.leagues.roles import Role


def adopt_unowned_leagues() -> None:
    owners = list(Account.objects.filter(is_superuser=True, is_active=True))
    for league in League.objects.exclude(memberships__role=Role.ORGANISER):
        for owner in owners:
            Membership.objects.update_or_create(league=league, account=owner, defaults={"role": Role.ORGANISER})
