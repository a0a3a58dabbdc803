from django.db import models
from django.utils import timezone

from games.leagues.models import Account, League, Player
from games.store.log.models import Game


class UnreadRuling(models.Model):
    """The only item that is stored, since no other state says who has read a ruling. Reading it deletes the row."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    entry = models.PositiveIntegerField()
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="+")  # who disputed it
    at = models.DateTimeField(default=timezone.now, db_index=True)


class MailedItem(models.Model):
    """An item that has gone to a mailbox, and must not go again. A mailbox is the keyed digest of an address."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+", db_index=False)
    mailbox = models.CharField(max_length=32)
    item = models.CharField(max_length=16)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "mailbox", "item"], name="mailed_once")]


class Unsubscribed(models.Model):
    mailbox = models.CharField(max_length=32, primary_key=True)
