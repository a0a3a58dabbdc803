from datetime import date, datetime, time, timedelta
from decimal import Decimal
from uuid import uuid4

from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME
from games.log.models import Game


class Format(models.TextChoices):
    OPEN = "open", "Open: every game between the dates"
    ROUND_ROBIN = "round_robin", "Round robin"
    DOUBLE_ROUND_ROBIN = "double_round_robin", "Double round robin"
    SWISS = "swiss", "Swiss"
    KNOCKOUT = "knockout", "Knockout"


class OnTie(models.TextChoices):
    REPLAY = "replay", "They play again"
    SEED = "seed", "The better seed goes through"


def usual_tie_breaks() -> list[str]:
    return ["head_to_head", "kap_difference", "wins", "schedule"]


def _points(default: int) -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(max_digits=3, decimal_places=1, default=Decimal(default))


class Season(models.Model):
    """A stretch of a league's calendar, with its own table.

    `during` says which games belong to it. Only a scheduled season's standings are narrower: they count its fixtures.
    """

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=MAX_NAME)
    starts_on = models.DateField()
    ends_on = models.DateField(null=True, blank=True)  # the last day, or none while nobody knows it
    format = models.CharField(max_length=20, choices=Format, default=Format.OPEN)
    ended = models.BooleanField(default=False)

    table_size = models.PositiveSmallIntegerField(default=2)
    swiss_rounds = models.PositiveSmallIntegerField(null=True, blank=True)
    on_tie = models.CharField(max_length=8, choices=OnTie, default=OnTie.REPLAY)
    rounds_per_night = models.PositiveSmallIntegerField(default=1)
    days_between_nights = models.PositiveSmallIntegerField(default=7)
    tube_size = models.PositiveSmallIntegerField(default=30)

    win_points = _points(3)
    draw_points = _points(1)
    second_points = _points(0)
    third_points = _points(0)
    loss_points = _points(0)
    bye_points = _points(0)
    tie_breaks = models.JSONField(default=usual_tie_breaks, blank=True)

    class Meta:
        ordering = ["-starts_on", "name"]
        constraints = [
            models.UniqueConstraint(fields=["league", "name"], name="one_season_to_a_name"),
            models.CheckConstraint(condition=Q(ends_on__gte=F("starts_on")), name="season_ends_after_it_starts"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.league.slug, self.pk])

    @property
    def scheduled(self) -> bool:
        return self.format != Format.OPEN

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

    class Meta:
        ordering = ["seed"]
        constraints = [models.UniqueConstraint(fields=["season", "player"], name="entered_once")]


class Round(models.Model):
    """The rounds that share a date are a match night."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    night = models.DateField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["season", "number"], name="one_round_to_a_number")]


class Fixture(models.Model):
    """One table of a round. With a single chair it is a bye."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="fixtures")
    table = models.PositiveSmallIntegerField()
    game = models.OneToOneField(Game, models.SET_NULL, null=True, blank=True, related_name="fixture")

    class Meta:
        ordering = ["table"]
        constraints = [models.UniqueConstraint(fields=["round", "table"], name="one_fixture_to_a_table")]


class Chair(models.Model):
    """An entrant's place at a fixture."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="chairs")
    round = models.ForeignKey(Round, models.CASCADE, related_name="chairs")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="chairs")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["round", "entrant"], name="one_chair_in_a_round")]
