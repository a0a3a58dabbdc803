from django.db import models

from games.leagues.models import Account, League


class ErasedAccount(models.Model):
    """The audit names former members too, or leaving would hide who wrote what. This is one that it must not name."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    account = models.ForeignKey(Account, models.CASCADE, related_name="erasures", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "league"], name="erased_once_from_a_league")]
