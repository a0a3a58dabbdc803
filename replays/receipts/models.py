from datetime import timedelta
from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse

from games.engine.log.entries import Actor
from games.engine.log.receipt import Receipt
from games.leagues.models import Player
from games.store.log import repository
from games.store.log.models import Game

LINK_LIFE = timedelta(days=90)


def last_change(game: Game) -> int:
    """The number of the latest entry that changed the game, which letting it stand or setting a line aside does not."""
    number = game.version
    while number > 1:
        earlier, entry = repository.entries(game, number - 1, number)
        same_moves = not entry.steps and entry.after == earlier.after + len(earlier.steps)
        if not same_moves or entry.setup or entry.result or entry.void is not None:
            break
        number -= 1
    return number


class SignOff(models.Model):
    """A player's confirmation of the result at one head. It stands until a ruling changes the game.

    The actor is the player's own account or pass or, with `by_link`, whoever issued the link. It is cited by kind
    and id, as in an entry, so that no name is kept here.
    """

    game = models.ForeignKey(Game, models.CASCADE, related_name="sign_offs", db_index=False)
    entries = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="sign_offs")
    actor_kind = models.CharField(max_length=8)
    actor_id = models.UUIDField(null=True)
    by_link = models.BooleanField()
    signed_at = models.DateTimeField()
    receipt = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "entries", "seat"], name="one_sign_off_to_a_head")]

    def get_absolute_url(self) -> str:
        return reverse("receipt", args=[self.game.uuid, self.entries, self.seat])

    @property
    def actor(self) -> Actor:
        return msgspec.convert({"kind": self.actor_kind, "id": self.actor_id}, Actor)

    @property
    def by_pass(self) -> bool:
        return self.actor_kind == "pass"

    @cached_property
    def signed(self) -> Receipt:
        return msgspec.json.decode(self.receipt, type=Receipt)

    @cached_property
    def stands(self) -> bool:
        return self.entries == self.game.version or self.entries >= last_change(self.game)

    @property
    def name(self) -> str:
        return self.player.person.name if self.player else f"Player {self.seat + 1}"
