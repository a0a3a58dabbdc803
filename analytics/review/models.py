from django.db import models

from games.store.log.models import Game


class StoredReview(models.Model):
    """It counts only while `version` is the game's and `method` is today's. It is disposable, and holds no name."""

    # No constraint in the database, which would make the worker wait for the locks of whoever is recording.
    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, db_constraint=False, related_name="+")
    version = models.IntegerField()
    method = models.CharField(max_length=16)
    findings = models.BinaryField()
