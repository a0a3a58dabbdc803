"""Runs a season through the same calls as an organiser's, with games made to order. The demo uses it."""

from collections.abc import Callable
from datetime import date

from games.seasons import drawing, playing
from games.seasons.models import Season
from games.seasons.schedule import State, find_round
from games.store.log.models import Game
from games.store.service.callers import Caller

# Given a table's names and its night, stores a game between them. None leaves the fixture to be played.
MakeGame = Callable[[list[str], date], Game | None]


def play_rounds(season: Season, caller: Caller, play: MakeGame, rounds: int) -> None:
    """Draws what has not been drawn, and gives every open fixture of the first `rounds` rounds its game."""
    for number in range(1, rounds + 1):
        if number == 1 or season.is_swiss:
            drawing.draw(season, caller, number)
        round = find_round(season, number)
        for match in round.matches:
            names = [entrant.person.name for entrant in match.present]
            if match.state == State.READY and (game := play(names, round.night)):
                playing.attach(match.fixture, caller, game)
