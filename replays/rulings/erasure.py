"""A draft may hold an erased person's name, as a player's name or as a record's id for them."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from games.leagues.models import Account, League, Player
from games.leagues.names import folded
from games.leagues.signals import erasing
from replays.rulings.models import DraftRuling


@receiver(erasing)
def erase(league: League, players: Sequence[Player], names: Sequence[str], account: Account | None, **_: Any) -> None:
    for draft in DraftRuling.objects.filter(game__league=league).select_related("game"):
        named = any(f'"{folded(name)}"' in folded(draft.written) for name in names)
        if named or draft.referee == account or draft.game.seats.filter(player__in=players).exists():
            draft.delete()
