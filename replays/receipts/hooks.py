"""What sign-offs do when something happens elsewhere."""

from uuid import UUID

from django.dispatch import receiver

from games.leagues.models import League
from games.leagues.signals import stepping_down
from games.store.log.models import Game
from games.store.projector.signals import results_changed
from replays.protection import protect, protects
from replays.receipts.models import SignOffLink


@protects
def signed_moves(game: Game) -> int:
    return game.moves if game.sign_offs.filter(entries=game.version).exists() else 0


@receiver(results_changed)
def release_voided(games: list[int], **_: object) -> None:
    """A ruling voids the sign-offs, and play that goes on from it can be undone as usual."""
    if len(games) == 1:  # several are an import of new games
        for game in Game.objects.filter(pk=games[0], protected__gt=0):
            protect(game)


@receiver(stepping_down)
def end_links(league: League, issuers: list[UUID], **_: object) -> None:
    SignOffLink.objects.filter(game__league=league, actor_id__in=issuers).delete()
