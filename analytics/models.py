"""All of it is disposable, and none of it holds a player's name: `slamopolis rebuild` makes it again from the log."""

import struct
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.db import models

from analytics.facts.tally import Observation
from games.leagues.models import League
from games.store.log.columns import Column, Hex
from games.store.log.models import Game

# No constraint in the database, which would make the worker wait for the locks of whoever is recording.
_LOOSE: dict[str, Any] = {"on_delete": models.CASCADE, "db_constraint": False, "db_index": False, "related_name": "+"}

NOTHING = -1  # the generation that is shown when the earlier one cannot be read


# These tables and their indexes repeat a few values many times, so each is stored small.


class PlayerKey(Hex):
    """The hex of a player's id."""


class Moment(Column):
    """An aware datetime, stored in microseconds."""

    EPOCH, UNIT = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def get_prep_value(self, value: Any) -> int | None:
        return None if value is None else (value - self.EPOCH) // self.UNIT

    def from_db_value(self, value: int | None, *_: object) -> datetime | None:
        return None if value is None else self.EPOCH + value * self.UNIT


class Day(Column):
    def get_internal_type(self) -> str:
        return "IntegerField"

    def get_prep_value(self, value: Any) -> int | None:
        return None if value is None else value.toordinal()

    def from_db_value(self, value: int | None, *_: object) -> date | None:
        return None if value is None else date.fromordinal(value)


class _Bytes(Column):
    def get_internal_type(self) -> str:
        return "BinaryField"


class Places(_Bytes):
    """Each seat's player, after merges, and rank."""

    def get_prep_value(self, value: Any) -> bytes:
        return b"".join(bytes.fromhex(f"{player}{rank:02x}") for player, rank in value)

    def from_db_value(self, value: bytes | None, *_: object) -> list[tuple[str, int]] | None:
        return None if value is None else [(value[at - 16 : at].hex(), value[at]) for at in range(16, len(value), 17)]


class Changes(_Bytes):
    """Each seat's rating, before and after."""

    PAIR = struct.Struct(">dd")

    def get_prep_value(self, value: Any) -> bytes:
        return b"".join(self.PAIR.pack(*pair) for pair in value)

    def from_db_value(self, value: bytes, *_: object) -> list[tuple[float, float]]:
        return list(self.PAIR.iter_unpack(value))


class StatsState(models.Model):
    """Where a league's statistics stand, and the row that their writers lock.

    Starting afresh fills a new generation of rollups, while pages go on reading the one that is `shown`. That one
    stays the sum of the `Counted` rows, whichever generation they are of.
    """

    league = models.OneToOneField(League, primary_key=True, **_LOOSE)
    revision = models.BigIntegerField(db_default=0)  # counts writes, so that one planned from an older state fails
    wanted = models.IntegerField(db_default=0)
    building = models.IntegerField(db_default=0)
    shown = models.IntegerField(db_default=0)
    repair = models.BooleanField(db_default=False)  # whether projections are made again too, until it is shown
    method = models.CharField(max_length=16)  # a digest of how `building` is counted
    rated = models.BooleanField(db_default=True)
    progress = models.BinaryField(null=True)
    edition = models.CharField(max_length=32, db_default="")  # new after any write, and after a change of name


class Rollup(models.Model):
    """The sum of one player's games in one period at one table size, perhaps only those with one opponent.

    An empty `player`, `opponent` or `period` means all. A period is `2026`, `2026-01` or `2026-01-31`.

    Most pairs of players meet only once in a period, so results take no row for each pair. A player's `rivals` has each
    opponent's results in the games between them. A row with an `opponent` sums only games with moves, and is read for
    the counters that follow the results. `counts` stops at the results if all that follow are zero.
    There and in `rivals`, the results of a single game may be packed into one number.
    """

    pk = models.CompositePrimaryKey("league", "generation", "period", "opponent", "player", "size")
    league = models.ForeignKey(League, **_LOOSE)
    generation = models.IntegerField()
    period = models.CharField(max_length=10)
    opponent = PlayerKey()
    player = PlayerKey()
    size = models.SmallIntegerField()
    counts = models.BinaryField()
    rivals = models.BinaryField()
    kaps = models.BinaryField()


RECORDS = ("circle", "margin", "comeback", "haul", "moves")


def _best(name: str, record: str, *fields: str) -> models.Index:
    """Most records are zero for most players. A query must say `> 0` too."""
    return models.Index(fields=list(fields), condition=models.Q(**{f"{record}__gt": 0}), name=name)


class Counted(models.Model):
    """A finished game as it was added to the rollups, so that it can be taken out again."""

    game = models.OneToOneField(Game, primary_key=True, **_LOOSE)
    league = models.ForeignKey(League, **_LOOSE)
    generation = models.IntegerField()
    version = models.IntegerField()
    played_at = Moment()
    day = Day()
    size = models.SmallIntegerField()
    places = Places()
    facts = models.BinaryField()

    # Only on a row that has just been worked out.
    appearances: list[tuple[Any, ...]]
    observations: list[Observation] | None = None

    class Meta:
        indexes = [models.Index(fields=["league", "played_at", "game"], name="counted_in_order")]


class Appearance(models.Model):
    """One player's part in a counted game: it finds their games in playing order, and the holders of records."""

    pk = models.CompositePrimaryKey("game", "player")
    game = models.ForeignKey(Game, **_LOOSE)
    league = models.ForeignKey(League, **_LOOSE)
    player = PlayerKey()
    played_at = Moment()
    day = Day()
    size = models.SmallIntegerField()

    circle = models.IntegerField()
    margin = models.IntegerField()  # over the best of the others, for an outright winner
    comeback = models.IntegerField()  # thousandths by which their chance was, at its lowest, short of certain
    comeback_move = models.IntegerField()
    haul = models.IntegerField()
    haul_move = models.IntegerField()
    moves = models.IntegerField()  # the game's length, for those in first place

    class Meta:
        indexes = [
            models.Index(fields=["player", "played_at", "game"], name="appearances_in_order"),
            _best("comebacks_by_player", "comeback", "player", "-comeback", "played_at", "game"),
            *(_best(f"own_best_{name}", name, "player", f"-{name}") for name in ("circle", "margin", "haul")),
            *(_best(f"best_{name}", name, "league", f"-{name}", "played_at", "game") for name in RECORDS),
        ]


class Checkpoint(models.Model):
    """The league's progress after its first `games` games, the last of which is `game`."""

    pk = models.CompositePrimaryKey("league", "games")
    league = models.ForeignKey(League, **_LOOSE)
    games = models.IntegerField()
    played_at = models.DateTimeField()
    game = models.BigIntegerField()
    progress = models.BinaryField()


class RatedDay(models.Model):
    """The ratings' model, without its players, at the end of the league's `number`th day of play."""

    pk = models.CompositePrimaryKey("league", "number")
    league = models.ForeignKey(League, **_LOOSE)
    number = models.IntegerField()
    day = models.DateField()
    ladder = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["league", "day"], name="ratings_by_day")]


class RatedSkill(models.Model):
    """A player's part of that model, for each day on which they played."""

    pk = models.CompositePrimaryKey("league", "player", "number")
    league = models.ForeignKey(League, **_LOOSE)
    player = PlayerKey()
    number = models.IntegerField()
    skill = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["league", "number"], name="skills_by_day")]


class RatedGame(models.Model):
    game = models.OneToOneField(Game, primary_key=True, **_LOOSE)
    ratings = Changes()
