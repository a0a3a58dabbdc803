"""An erased player's tubes go. Their games keep which Kaps were brought, but not what the tube was called."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from games.catalogue.models import BroughtTube, Tube
from games.leagues.models import Player
from games.leagues.signals import erasing


@receiver(erasing)
def erase(players: Sequence[Player], **_: Any) -> None:
    Tube.objects.filter(player__in=players).delete()
    BroughtTube.objects.filter(player__in=players).update(name="A registered tube")
