from base64 import urlsafe_b64encode
from uuid import uuid4

from cryptography.fernet import Fernet, InvalidToken
from django.db import models
from django.utils.crypto import salted_hmac

from games.common import restored
from games.leagues.models import League

MAX_LABEL = 60


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("destination", "", algorithm="sha256").digest()))


class Destination(models.Model):
    """Where one league's news is posted. No post is stored: it is written from the feed when it is sent."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="destinations")
    label = models.CharField(max_length=MAX_LABEL)
    service = models.CharField(max_length=60)
    sealed_url = models.TextField()  # it holds a token, so the database alone must not give it away
    results = models.BooleanField()
    recaps = models.BooleanField()

    place = models.BigIntegerField()  # in the league's feed, of the last change that has been dealt with
    recap_due = models.DateField(null=True)
    recap_posted = models.DateField(null=True)
    test_due = models.BooleanField(default=True)

    next_post = models.FloatField(default=0)  # by `steady.now`. It is also the lease of a post that is under way.
    posted_at = models.DateTimeField(null=True)
    failing_since = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=200, default="")

    class Meta:
        ordering = ["label"]

    @property
    def paused(self) -> bool:
        return bool(restored.at())

    def seal(self, url: str) -> None:
        self.sealed_url = _cipher().encrypt(url.encode()).decode()

    def unseal(self) -> str | None:
        """None if the installation's key is another one now."""
        try:
            return _cipher().decrypt(self.sealed_url).decode()
        except InvalidToken:
            return None
