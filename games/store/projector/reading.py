"""A stored game as people and other programs want it: its players' names, and its record."""

from django.db.models import Prefetch, QuerySet
from msgspec import UNSET

from games.engine.log.entries import Setup
from games.engine.log.line import Line
from games.engine.rules.options import Options
from games.engine.rules.record import Record, RecordPlayer
from games.leagues.models import Player
from games.leagues.readers import short_names
from games.store.log import sql
from games.store.log.models import Game
from games.store.projector import tables
from games.store.projector.models import Seat

_NAMES = """
SELECT COALESCE(person.{0}, player.{0}) FROM projector_seat AS seat
JOIN leagues_player AS player ON player.id = seat.player_id
LEFT JOIN leagues_player AS person ON person.id = player.merged_into_id
WHERE seat.game_id = %s ORDER BY seat.position
"""


def with_seats(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.prefetch_related(Prefetch("seats", Seat.objects.select_related("player__merged_into")))


def names(game: Game) -> list[str]:
    """The players' names today, as this reader sees them, in seat order."""
    return [name for (name,) in sql.fetch(_NAMES.format("short_name" if short_names() else "name"), [game.pk])]


def players(game: Game) -> list[Player]:
    return [seat.player for seat in game.seats.select_related("player__merged_into")]


def players_in(setup: Setup) -> list[Player]:
    """Whom a set-up seats, which a later ruling may have changed."""
    found = Player.objects.select_related("merged_into").in_bulk([seated.player for seated in setup.players])
    return [found[seated.player] for seated in setup.players]


def record_of(game: Game, line: Line | None = None) -> Record:
    """The game as it now stands. A game of which only the result is known has no record."""
    line = line or tables.line(game)
    assert line.setup.tube_size
    options = line.setup.rule_options
    return Record(
        format="slamopolis/1",
        rules=line.setup.rules,
        played_at=line.setup.played_at,
        simulated=line.setup.simulated or UNSET,
        void=line.void or UNSET,
        tube_size=line.setup.tube_size,
        players=[RecordPlayer(*each) for each in zip(game.player_ids, names(game), strict=True)],
        options=UNSET if options == Options() else options,
        moves=line.moves(game.player_ids),
    )
