"""All of it is disposable, and none of it holds a player's name: `slamopolis rebuild` makes it again from the log."""

from typing import Any

from django.db import models

from games.leagues.models import League
from games.store.log.models import Game

# No constraint in the database, which would make the worker wait for the locks of whoever is recording.
_LOOSE: dict[str, Any] = {"on_delete": models.CASCADE, "db_constraint": False, "db_index": False, "related_name": "+"}

NOTHING = -1  # the generation that is shown when the earlier one cannot be read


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
    """

    pk = models.CompositePrimaryKey("league", "generation", "period", "opponent", "player", "size")
    league = models.ForeignKey(League, **_LOOSE)
    generation = models.IntegerField()
    period = models.CharField(max_length=10)
    opponent = models.CharField(max_length=32)
    player = models.CharField(max_length=32)
    size = models.SmallIntegerField()
    counts = models.BinaryField()
    rivals = models.BinaryField()
    kaps = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["league", "generation", "period", "player"], name="cells_by_player")]


RECORDS = ("circle", "margin", "comeback", "haul", "moves")


class Counted(models.Model):
    """A finished game as it was added to the rollups, so that it can be taken out again."""

    game = models.OneToOneField(Game, primary_key=True, **_LOOSE)
    league = models.ForeignKey(League, **_LOOSE)
    generation = models.IntegerField()
    version = models.IntegerField()
    played_at = models.DateTimeField()
    day = models.DateField()
    size = models.SmallIntegerField()
    places = models.JSONField()  # each seat's player, after merges, and rank
    facts = models.BinaryField()

    appearances: list["Appearance"]  # only on a row that has just been worked out

    class Meta:
        indexes = [models.Index(fields=["league", "played_at", "game"], name="counted_in_order")]


class Appearance(models.Model):
    """One player's part in a counted game: it finds their games in playing order, and the holders of records."""

    pk = models.CompositePrimaryKey("game", "player")
    game = models.ForeignKey(Game, **_LOOSE)
    league = models.ForeignKey(League, **_LOOSE)
    player = models.CharField(max_length=32)
    played_at = models.DateTimeField()
    day = models.DateField()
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
            models.Index(fields=["player", "-comeback", "played_at", "game"], name="comebacks_by_player"),
            *(
                models.Index(fields=["player", f"-{name}"], name=f"own_best_{name}")
                for name in ("circle", "margin", "haul")
            ),
            *(
                models.Index(fields=["league", f"-{name}", "played_at", "game"], name=f"best_{name}")
                for name in RECORDS
            ),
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
    """The ratings' model at the end of the league's `number`th day of play."""

    pk = models.CompositePrimaryKey("league", "number")
    league = models.ForeignKey(League, **_LOOSE)
    number = models.IntegerField()
    day = models.DateField()
    ladder = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["league", "day"], name="ratings_by_day")]


class RatedGame(models.Model):
    game = models.OneToOneField(Game, primary_key=True, **_LOOSE)
    ratings = models.JSONField()  # each seat's, before and after
