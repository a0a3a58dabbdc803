"""What sign-offs do when something happens elsewhere."""

from django.dispatch import receiver

from games.store.log.models import Game
from games.store.projector.signals import results_changed
from replays.protection import protect, protects


@protects
def signed_moves(game: Game) -> int:
    return game.moves if game.sign_offs.filter(entries=game.version).exists() else 0


@receiver(results_changed)
def release_voided(games: list[int], **_: object) -> None:
    """A ruling voids the sign-offs, and play that goes on from it can be undone as usual."""
    if len(games) == 1:  # several are an import of new games
        for game in Game.objects.filter(pk=games[0], protected__gt=0):
            protect(game)
