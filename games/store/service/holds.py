"""Holds keep a game's first moves from being undone. They are no entries of the log, and any ruling lifts them."""

from collections.abc import Collection

from django.db.models import QuerySet

from games.store.log.models import Game

WHOLE_GAME = 2**31 - 1


def lock(game: Game) -> None:
    """Keeps the game's writers waiting until the transaction ends, and brings `game` up to date."""
    game.refresh_from_db(from_queryset=Game.objects.select_for_update())


def hold_whole(games: QuerySet[Game]) -> None:
    """For a result that a player has confirmed. Only a ruling lifts this hold."""
    games.update(protected=WHOLE_GAME)


def hold_disputed(game: Game, moves: Collection[int]) -> None:
    """`moves` are the numbers of all that are in dispute now, with 0 for a dispute of no standing move."""
    lock(game)
    game.disputed = bool(moves)
    if game.protected != WHOLE_GAME:
        game.protected = max(moves, default=0)
    game.save(update_fields=["disputed", "protected"])


def lift(game: Game) -> None:
    """A ruling bars undoing the moves that it leaves standing, and later play may be undone as usual."""
    game.protected = 0
    game.save(update_fields=["protected"])
