from hashlib import sha256

from django.db import models
from msgspec import json

from games.leagues.models import Account
from games.store.log.models import Game
from replays.rulings.edits import Edit


class DraftRuling(models.Model):
    """One referee's edits so far, to the game as it was at `version`. Nobody else sees it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    referee = models.ForeignKey(Account, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    written = models.TextField(default="[]")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "referee"], name="one_draft_to_a_referee")]

    @property
    def actions(self) -> list[list[Edit]]:
        """Grouped by the button that made them, so that they are taken back together."""
        return json.decode(self.written, type=list[list[Edit]])

    @actions.setter
    def actions(self, actions: list[list[Edit]]) -> None:
        self.written = json.encode(actions).decode()

    @property
    def edits(self) -> list[Edit]:
        return [edit for action in self.actions for edit in action]

    @property
    def stamp(self) -> str:
        """Forms send it back, so that nothing is added to or confirmed but the draft that the page showed."""
        return sha256(f"{self.version}:{self.written}".encode()).hexdigest()[:16] if self.pk else ""
