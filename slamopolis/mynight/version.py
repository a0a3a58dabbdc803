"""A tag that changes with a player's table and games. Every phone in the hall asks for it every few seconds."""

from functools import lru_cache
from hashlib import sha256
from typing import Any

from django.db import connection
from django.db.models import Case, Exists, IntegerField, OuterRef, Subquery, When
from django.utils import timezone

from games.leagues.models import Player
from games.nights import hall
from games.nights.models import Attendance, TableTime
from games.people.merging import seats_of
from games.people.players import rows_of
from games.seasons.models import Entrant, Fixture, FixtureSeat
from games.store.log.models import Game, Status
from games.venue.models import Clock

LATEST_GAMES = 5
MOST_PHONES = 512


def version_of(player: Player) -> str:
    league = player.league
    with connection.cursor() as cursor:
        rows = []
        for query in _queries(player):
            cursor.execute(*query)
            rows.append(cursor.fetchall())
    tables, games, attendance = rows
    facts = [*tables, *games, timezone.localdate(timezone=league.zone), league.archived]
    facts += [player.name, league.full_names or player.short_name]
    if night := hall.current(league):
        # Other tables' news reaches only those in the queue, or each result would have every phone draw again.
        queued = any(called and not number and not game for called, number, game, *_ in tables)
        facts += [*attendance, (night.chosen_id, night.seconds_run, night.running_since, queued and night.stamp)]
    return sha256("".join(sorted(map(str, facts))).encode()).hexdigest()[:16]


@lru_cache(MOST_PHONES)
def _queries(player: Player) -> list[tuple[str, Any]]:
    """Building them costs many times what running them does. They depend on the player's id alone."""
    own = FixtureSeat.objects.filter(entrant__player__in=rows_of(player), round__season__ended=False)
    time = TableTime.objects.filter(fixture=OuterRef("pk"))
    tables = Fixture.objects.filter(pk__in=own.values("fixture")).values_list(
        *(
            "round__called",
            "called_to",
            "game",
            "pk",
            "round__night",
            "table",
            "waiting",
            "reports",
            "referee_call__at",
        ),
        *("seats__entrant", "seats__absent", "seats__vacated", "seats__entrant__withdrawn"),
        *(Subquery(time.values("minutes")), Subquery(time.values("ends_after"))),
    )
    played = Game.objects.filter(pk__in=seats_of(player).values("game"))
    latest = played.order_by("-played_at", "-id").values("pk")[:LATEST_GAMES]
    games = Game.objects.filter(pk__in=latest).values_list(
        *("pk", Case(When(status=Status.PLAYING, then=0), default="version", output_field=IntegerField())),
        Subquery(Clock.objects.filter(game=OuterRef("pk")).values("stamp")),
        *("sign_offs", "disputes", "disputes__state"),
        *("proposed_correction", "proposed_correction__agreed", "proposed_correction__declined_by"),
    )
    entered = Entrant.objects.filter(season=OuterRef("night__chosen"))
    attendance = Attendance.objects.filter(player__in=rows_of(player)).values_list(
        "player", "here", Exists(entered), Exists(entered.filter(player__in=rows_of(player), withdrawn=False))
    )
    return [each.query.sql_with_params() for each in (tables, games, attendance)]
