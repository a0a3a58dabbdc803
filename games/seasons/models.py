from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from games.access.models import Grant
from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME
from games.seasons.ranking import Points, with_missed_games
from games.store.log.models import Game

FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2999, 12, 31)
MAX_ENTRANTS = 128
MAX_SWISS_ROUNDS = 100
ENDS_TOO_SOON = "A season cannot end before it starts."


class Format(models.TextChoices):
    OPEN = "open", "Open: every game between the dates"
    ROUND_ROBIN = "round_robin", "Round robin"
    DOUBLE_ROUND_ROBIN = "double_round_robin", "Double round robin"
    SWISS = "swiss", "Swiss"
    KNOCKOUT = "knockout", "Knockout"
    CASUAL = "casual", "Casual night"  # paired as players come free


class OnTie(models.TextChoices):
    REPLAY = "replay", "They play again"
    SEED = "seed", "The lower starting number goes through"


class Presence(models.TextChoices):
    """What check-in has done to a seat of the called round, so that it can be undone."""

    AWAY = "away"
    LEFT_LAST = "left_last"  # their leaving finished the round, so their return may open it again
    ALONE = "alone"  # came late to a table with nobody at it, so the walkover is theirs only while they stay
    LATE = "late"
    JOINED = "joined"  # late, with no seat in the round before


def usual_tie_breaks() -> list[str]:
    return ["head_to_head", "kap_difference", "wins", "schedule"]


def within(least: Any, most: Any) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def _points(default: int) -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(max_digits=3, decimal_places=1, default=Decimal(default), validators=within(0, 99))


class Season(models.Model):
    """A stretch of a league's calendar, with its own table.

    `during` says which games belong to it. Only a scheduled season's standings are narrower: they count its fixtures.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=MAX_NAME)
    starts_on = models.DateField(validators=within(FIRST_DAY, LAST_DAY))
    ends_on = models.DateField(null=True, blank=True, validators=within(FIRST_DAY, LAST_DAY))  # its last day
    format = models.CharField(max_length=20, choices=Format, default=Format.OPEN)
    ended = models.BooleanField(default=False)
    # It ended before missed games told in the table, and is ranked as it was announced until it is reopened.
    old_ranking = models.BooleanField(default=False)

    table_size = models.PositiveSmallIntegerField(default=2, validators=within(2, 4))
    swiss_rounds = models.PositiveSmallIntegerField(null=True, blank=True, validators=within(1, MAX_SWISS_ROUNDS))
    on_tie = models.CharField(max_length=8, choices=OnTie, default=OnTie.REPLAY)
    rounds_per_night = models.PositiveSmallIntegerField(default=1, validators=within(1, 20))
    days_between_nights = models.PositiveSmallIntegerField(default=7, validators=within(1, 366))
    tube_size = models.PositiveSmallIntegerField(default=30, validators=within(10, 500))

    win_points = _points(3)
    draw_points = _points(1)
    second_points = _points(0)
    third_points = _points(0)
    loss_points = _points(0)
    bye_points = _points(3)
    tie_breaks = models.JSONField(default=usual_tie_breaks, blank=True)

    # A playoff is a knockout of its own, which decides the crown of the season that it belongs to.
    playoff_of = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="+")
    third_place = models.BooleanField(default=False)
    drawn_at = models.DateTimeField(null=True, blank=True)
    left_out = models.ManyToManyField(Player, blank=True, related_name="+")  # whatever their place in the table

    class Meta:
        ordering = ["-starts_on", "name"]
        constraints = [
            models.UniqueConstraint(fields=["league", "name"], name="one_season_to_a_name"),
            models.CheckConstraint(
                condition=Q(ends_on__gte=F("starts_on")),
                name="season_ends_after_it_starts",
                violation_error_message=ENDS_TOO_SOON,
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.league.slug, self.pk])

    @property
    def scheduled(self) -> bool:
        return self.format != Format.OPEN

    @property
    def is_knockout(self) -> bool:
        return self.format == Format.KNOCKOUT

    @property
    def is_swiss(self) -> bool:
        return self.format == Format.SWISS

    @property
    def is_casual(self) -> bool:
        return self.format == Format.CASUAL

    @property
    def drawn_whole(self) -> bool:
        return self.is_knockout or bool(self.legs)

    @property
    def playoff(self) -> "Season | None":
        found = None if self.is_knockout else Season.objects.filter(playoff_of=self.pk).first()
        if found:
            found.league, found.playoff_of = self.league, self
        return found

    @property
    def whole(self) -> "Season":
        """The season itself or, of a playoff, the season that it decides."""
        return self.playoff_of or self

    @property
    def legs(self) -> int:
        """How often each pair meets in a round robin, and 0 in any other format."""
        return {Format.ROUND_ROBIN.value: 1, Format.DOUBLE_ROUND_ROBIN.value: 2}.get(self.format, 0)

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.league.zone)

    @property
    def over(self) -> bool:
        """An open season ends with its last day. One with fixtures or a playoff to finish must be ended."""
        past = not self.scheduled and self.ends_on is not None and self.ends_on < self.today
        return self.ended or (past and not self.playoff)

    @property
    def points(self) -> Points:
        return Points(*(int(10 * getattr(self, f"{outcome}_points")) for outcome in Points._fields))

    @property
    def parted_by(self) -> list[str]:
        """The measures that part players who are level on points, in order."""
        return with_missed_games(self.tie_breaks) if self.scheduled and not self.old_ranking else self.tie_breaks

    def lock(self) -> bool:
        """Holds the season until the transaction ends, and says whether it still exists.

        A playoff's season is held first, so that the two are always taken in the same order.
        """
        if self.playoff_of_id:
            Season(pk=self.playoff_of_id).lock()
        return bool(Season.objects.select_for_update(no_key=True).filter(pk=self.pk).order_by().values_list("pk"))

    def during(self, field: str = "played_at") -> Q:
        """The season's games: those played from its first day to its last, by the league's clock.

        It is a range over the time in `field`, so an index serves it and a game needs no link to its season:
        `league.games.filter(season.during())`, or `Seat.objects.filter(season.during("game__played_at"))`.
        Seasons may overlap.
        """
        since = Q(**{f"{field}__gte": self._midnight(self.starts_on)})
        return since & Q(**{f"{field}__lt": self._midnight(self.ends_on + timedelta(1))}) if self.ends_on else since

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time.min, self.league.zone)


class Entrant(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="entrants")
    seed = models.PositiveSmallIntegerField()
    withdrawn = models.BooleanField(default=False)
    # Play has gone on since they dropped out, so bringing them back is more than an undo.
    missed_play = models.BooleanField(default=False)

    class Meta:
        ordering = ["seed"]
        constraints = [models.UniqueConstraint(fields=["season", "player"], name="entered_once")]

    @property
    def person(self) -> Player:
        return self.player.person


class Round(models.Model):
    """The rounds that share a date are a match night."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    night = models.DateField(validators=within(FIRST_DAY, LAST_DAY))
    # Its players have been sent to their tables, so it has begun even if no game is stored yet.
    called = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["season", "number"], name="one_round_to_a_number")]


class Fixture(models.Model):
    """One table of a round. With a single seat it is a bye. `schedule.Match` says where it stands."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="fixtures")
    table = models.PositiveSmallIntegerField()
    game = models.OneToOneField(Game, models.SET_NULL, null=True, blank=True, related_name="fixture")
    called_to = models.PositiveSmallIntegerField(null=True, blank=True)  # the hall's table, in a called round

    # In a knockout: an earlier table is undecided, and who sat here until an earlier result was corrected.
    waiting = models.BooleanField(default=False)
    displaced = models.ForeignKey(Entrant, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["table"]
        constraints = [models.UniqueConstraint(fields=["round", "table"], name="one_fixture_to_a_table")]


class FixtureSeat(models.Model):
    """An entrant's place at a fixture."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="seats")
    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="seats")
    position = models.PositiveSmallIntegerField()
    absent = models.BooleanField(default=False)
    # The bye or walkover was theirs already when they dropped out.
    awarded = models.BooleanField(default=False, db_default=False)
    # In a knockout, they no longer reach this fixture. The row stays, so that undoing the cause restores an absence.
    vacated = models.BooleanField(default=False, db_default=False)
    presence = models.CharField(max_length=9, choices=Presence, blank=True, default="", db_default="")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["round", "entrant"], name="one_seat_in_a_round")]


class TableCode(models.Model):
    """The fixture whose game a table code starts."""

    grant = models.OneToOneField(Grant, models.CASCADE, related_name="table_code")
    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="codes")


class StoredCount(models.Model):
    """The season's `Count`, as the worker last made it. It holds while no job is waiting to count it again."""

    season = models.OneToOneField(Season, models.CASCADE, primary_key=True, related_name="+")
    games = models.PositiveIntegerField()
    table = models.BinaryField()
    history = models.BinaryField()
