"""The best single games within the filters."""

from datetime import date
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from analytics.models import RECORDS, Counted
from analytics.pipeline.rollups import EVERYONE
from analytics.reading.games import at_tables
from analytics.reading.league import Scope


class Best(NamedTuple):
    record: str
    value: int
    player: str
    game: UUID
    day: date
    move: int | None


def best(scope: Scope, record: str, winner: str = EVERYONE) -> Best | None:
    # Narrowed by `day`, which has no index, so that the database walks down from the best game and stops at a match.
    whose = Q(winner=winner) if winner else Q(league=scope.stats.league)
    rows = at_tables(Counted.objects.filter(whose, scope.on_days(), **{f"{record}__gt": 0}), scope)
    holder = "haul_player" if record == "haul" else "winner"
    if scope.opponent and record != "moves":  # a game's length is not its winner's doing
        rows = rows.exclude(**{holder: scope.opponent})
    columns = [record, holder, "game__uuid", "day", *([f"{record}_move"] if record in ("comeback", "haul") else [])]
    for value, player, game, day, *at in rows.order_by(f"-{record}", "played_at", "game_id").values_list(*columns)[:1]:
        return Best(record, value, player, game, day, at[0] if at else None)
    return None


def records(scope: Scope) -> list[Best]:
    return [found for record in RECORDS if (found := best(scope, record))]
