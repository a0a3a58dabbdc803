"""Starting a game at a table: the log's first entry, the tubes that the players bring, and the clock."""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet

from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League
from games.store.log.models import Game, Status
from games.store.projector import reading
from games.store.service import starting
from games.store.service.callers import Caller
from games.venue import clocks


@transaction.atomic
def start_with_tubes(
    league: League,
    caller: Caller,
    names: Sequence[str],
    tube_size: int,
    chosen: Mapping[int, Tube | None] | None = None,
    minutes: int | None = None,
    origin: str | None = None,
) -> Game:
    """`names` are in playing order. A seat that is not in `chosen` brings its player's usual tube, if there is one."""
    game = starting.start_game(league, caller, names, tube_size, origin)
    _bring_tubes(game, tube_size, chosen or {})
    if minutes:
        clocks.set_to(game, caller, minutes)
    return game


def _bring_tubes(game: Game, tube_size: int, chosen: Mapping[int, Tube | None]) -> None:
    for seat, player in enumerate(reading.players(game)):
        tube = chosen[seat] if seat in chosen else tubes.usual(player, tube_size)
        if tube and tube.player.person != player.person:
            raise Rejected("wrong_tube", f"The tube {tube.name} is not {player.name}’s.")
        if tube:
            tubes.bring(game, player, tube)


def from_toss(count: int, winner: int) -> list[int]:
    """The seats in playing order: round the table, from the winner of the toss."""
    return [(winner + step) % count for step in range(count)]


def rematch(game: Game, caller: Caller, first: int | None = None) -> Game:
    """The same players, tubes and clock. Seat `first` of `game` starts or, by default, whoever played second.

    While a game's rematch is in play, asking again gives that one.
    """
    players = reading.players(game)
    if caller.for_one_game:
        raise NotAllowed("role_needed", "You may score this one game. Ask the organiser to start the next.")
    if game.status == Status.PLAYING or game.tube_size is None:
        raise Rejected("no_rematch", "Only a game that was scored move by move, and is over, can have a rematch.")
    if any(player.person.erased for player in players):
        raise Rejected("no_rematch", "One of this game’s players has been erased.")
    if first is not None and not 0 <= first < len(players):
        raise Rejected("no_such_seat", "The winner of the toss must be one of this game’s players.")
    players = [players[seat] for seat in from_toss(len(players), 1 if first is None else first)]
    brought = dict(game.tubes.values_list("player", "name"))
    chosen = {
        seat: tubes.find(player, brought[player.pk]) if player.pk in brought else None
        for seat, player in enumerate(players)
    }
    clock, names = clocks.of(game), [player.person.name for player in players]
    minutes = clock.minutes if clock else None
    with transaction.atomic():
        origin = _rematch_of(Game.objects.select_for_update().get(pk=_last_over(game).pk))
        begun = _with_origin(game, origin).first()
        return begun or start_with_tubes(game.league, caller, names, game.tube_size, chosen, minutes, origin)


def _rematch_of(game: Game) -> str:
    return sha256(f"start:rematch:{game.uuid}".encode()).hexdigest()


def _with_origin(beside: Game, origin: str) -> QuerySet[Game]:
    return Game.objects.filter(league=beside.league_id, origin=origin).exclude(origin="")  # as `imported_once` has it


def _last_over(game: Game) -> Game:
    """The last of the run of rematches that are over, starting from `game`."""
    while later := _with_origin(game, _rematch_of(game)).exclude(status=Status.PLAYING).first():
        game = later
    return game
