from django.db import models

from games.leagues.models import Player
from games.store.log.models import Game


class Seat(models.Model):
    """A player's place in a game. `rank` and `circle` are set only while the game is finished."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    position = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="seats")
    rank = models.PositiveSmallIntegerField(null=True)
    circle = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["game", "position"], name="one_player_to_a_seat")]

    @property
    def name(self) -> str:
        return self.player.person.name


class Snapshot(models.Model):
    """The table after `moves` moves, the last of which is in entry number `entry`.

    A correction deletes the snapshots that it reaches, so one that exists is right for every version from `entry` on.
    """

    pk = models.CompositePrimaryKey("game", "moves")
    game = models.ForeignKey(Game, models.CASCADE, related_name="snapshots", db_index=False)
    moves = models.PositiveIntegerField()
    entry = models.PositiveIntegerField()
    state = models.BinaryField()
