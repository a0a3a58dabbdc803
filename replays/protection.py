"""`Game.protected`: how many of a game's first moves only a ruling can change."""

from collections.abc import Callable

from django.db import transaction

from games.store.log.models import Game

Claim = Callable[[Game], int]

_CLAIMS: list[Claim] = []


def protects(claim: Claim) -> Claim:
    """Registers a function that says how many first moves its app needs kept, or 0. Import it in the app's `ready`."""
    _CLAIMS.append(claim)
    return claim


def lock(game: Game) -> None:
    """Holds off the game's writers until the transaction ends, and brings `game` up to date."""
    game.refresh_from_db(from_queryset=Game.objects.select_for_update())


def protect(game: Game) -> None:
    """Call it in the transaction that changes a claim, or that rules on the game."""
    with transaction.atomic():
        lock(game)
        game.protected = max((claim(game) for claim in _CLAIMS), default=0)
        game.save(update_fields=["protected"])
