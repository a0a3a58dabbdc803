from django.db import models


class Answer(models.Model):
    """Stored in the transaction of the request that it answers, so it exists exactly when that was carried out."""

    key = models.CharField(primary_key=True, max_length=32)  # a digest of who asked, where, and with which key
    request = models.CharField(max_length=32)  # a digest of what they asked
    league = models.BigIntegerField(null=True, db_index=True)
    response = models.BinaryField(null=True)  # encrypted, and emptied when someone is erased from the league
    expires_at = models.DateTimeField(null=True, db_index=True)
