"""Starting a game at a table: the log's first entry, and the tubes that the players bring."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from games.catalogue import tubes
from games.catalogue.models import Tube
from games.leagues.models import League
from games.log.models import Game
from games.projector import reading
from games.service.callers import Caller
from games.service.rejections import Rejected
from games.service.starting import start_game


def start_with_tubes(
    league: League,
    caller: Caller,
    names: Sequence[str],
    tube_size: int,
    chosen: Mapping[int, Tube | None] | None = None,
) -> Game:
    """`names` are in playing order. A seat that is not in `chosen` brings its player's usual tube, if there is one."""
    with transaction.atomic():
        game = start_game(league, caller, names, tube_size)
        for seat, player in enumerate(reading.players(game)):
            tube = chosen[seat] if chosen and seat in chosen else tubes.usual(player, tube_size)
            if tube and tube.player.person != player.person:
                raise Rejected("wrong_tube", f"The tube {tube.name} is not {player.name}'s.")
            if tube:
                tubes.bring(game, player, tube)
    return game
