"""A league's games in play, for a screen that the whole room sees."""

from datetime import timedelta
from hashlib import sha256
from uuid import UUID

from django.urls import reverse
from django.utils import timezone
from msgspec import Struct, json

from games.leagues.models import League
from games.log.models import Game, Status
from games.projector import heads, reading
from games.venue import clocks
from games.venue.clocks import ClockFace
from games.venue.models import Clock

MOST_GAMES = 24
RESULTS_STAY = timedelta(minutes=30)
SAME_EVENING = timedelta(hours=24)


class BoardSeat(Struct):
    name: str
    circle: int | None
    unslammed: int | None
    rank: int | None
    to_play: bool = False
    out: bool = False


class BoardGame(Struct):
    id: UUID
    url: str
    status: str
    disputed: bool
    simulated: bool
    seats: list[BoardSeat]
    turn: int | None = None
    battle: bool = False
    time_called: bool = False
    clock: ClockFace | None = None


class Scoreboard(Struct):
    """`hides_live` is true where the league hides its games until they end."""

    version: str
    hides_live: bool
    games: list[BoardGame]


class Board:
    """With `hide_live` it leaves out games in play whoever asks: the organiser's own laptop drives the screen."""

    def __init__(self, league: League) -> None:
        self.league, now = league, timezone.now()
        latest = league.games.order_by("-played_at", "-id")
        playing = [] if league.hide_live else list(latest.filter(status=Status.PLAYING)[:MOST_GAMES])
        ended = latest.filter(status=Status.FINISHED, played_at__gte=now - SAME_EVENING)[:MOST_GAMES]
        results = [game for game in ended if game.ended_at and now - game.ended_at < RESULTS_STAY]
        # By when they started, so that a game keeps its place on the screen when it ends.
        self.games = sorted((playing + results)[:MOST_GAMES], key=lambda game: (game.played_at, game.pk))
        self.clocks = Clock.objects.in_bulk([game.pk for game in playing])

    @property
    def tag(self) -> str:
        marks = [(game.head, game.disputed, clocks.stamp(self.clocks.get(game.pk))) for game in self.games]
        return sha256(json.encode((self.league.hide_live, marks))).hexdigest()[:16]

    def state(self) -> Scoreboard:
        seated = reading.with_seats(self.league.games).in_bulk([game.pk for game in self.games])
        shown = (seated[game.pk] for game in self.games)
        # One that was reopened between the two queries must not slip onto the screen.
        allowed = (game for game in shown if game.status != Status.PLAYING or not self.league.hide_live)
        return Scoreboard(self.tag, self.league.hide_live, [self._game(game) for game in allowed])

    def _game(self, game: Game) -> BoardGame:
        seats = [BoardSeat(seat.name, seat.circle, None, seat.rank) for seat in game.seats.all()]
        shown = BoardGame(game.uuid, game.get_absolute_url(), game.status, game.disputed, game.simulated, seats)
        if game.status == Status.PLAYING:
            table = heads.peek(game)
            for number, (seat, place) in enumerate(zip(seats, table.seats, strict=False)):
                seat.circle, seat.unslammed = len(place.circle), place.unslammed
                seat.to_play, seat.out = number == table.turn.seat, number in table.out
            shown.url = reverse("live", args=[game.uuid])
            shown.turn, shown.battle, shown.time_called = table.turn.number, bool(table.battle), table.time_called
            shown.clock = clocks.face(game, self.clocks.get(game.pk))
        return shown
