"""The best single games within the filters."""

from datetime import date
from typing import NamedTuple

from django.db.models import Q

from analytics.facts.game import read_observed
from analytics.models import RECORDS, Appearance, Counted
from analytics.pipeline.rollups import EVERYONE
from analytics.reading.games import at_tables
from analytics.reading.league import Scope
from games.store.log.models import Game

LARGEST_TABLE = 4


class Best(NamedTuple):
    """Several `players` may share a record in one game."""

    record: str
    value: int
    players: list[str]
    game: Game
    day: date
    move: int | None

    @property
    def move_id(self) -> str | None:
        if not self.move:
            return None
        stored = Counted.objects.filter(pk=self.game.pk).values_list("facts", flat=True)
        return next((id for facts in stored for id in read_observed(facts).move_ids[self.move - 1 :]), None)


def best(scope: Scope, record: str, player: str = EVERYONE) -> Best | None:
    if not scope.stats.readable:
        return None
    # Narrowed by `day`, which has no index, so that the database walks down from the best game and stops at a match.
    whose = Q(player=player) if player else Q(league=scope.stats.league)
    rows = at_tables(Appearance.objects.filter(whose, scope.on_days(), **{f"{record}__gt": 0}), scope)
    if scope.opponent and record != "moves":  # a game's length is not its winner's doing
        rows = rows.exclude(player=scope.opponent)
    top = list(rows.select_related("game").order_by(f"-{record}", "played_at", "game_id")[:LARGEST_TABLE])
    if not top:
        return None
    value, game = getattr(top[0], record), top[0].game
    equals = {
        row.player: getattr(row, f"{record}_move", 0)
        for row in top
        if (getattr(row, record), row.game) == (value, game)
    }
    move = min(equals.values())
    return Best(record, value, [each for each in equals if equals[each] == move], game, top[0].day, move or None)


def records(scope: Scope) -> list[Best]:
    return [found for record in RECORDS if (found := best(scope, record))]
