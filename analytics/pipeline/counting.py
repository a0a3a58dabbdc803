"""Works out one game's row from its log."""

from datetime import UTC, date, datetime

from msgspec import msgpack

from analytics.facts.game import CERTAIN, GameFacts, facts_of, low_point
from analytics.models import Counted
from games.catalogue.naming import later_names
from games.leagues.models import League
from games.store.log.models import Game, Status
from games.store.projector import tables

# The ends of the calendar overflow when they are moved to another zone.
EARLIEST, LATEST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 29, tzinfo=UTC)


def day_of(moment: datetime, league: League) -> date:
    return min(max(moment, EARLIEST), LATEST).astimezone(league.zone).date()


class Counter:
    """Counts games by the league's time zone and merges as they are when it is made."""

    def __init__(self, league: int) -> None:
        self.league = League.objects.get(pk=league)
        self.merged = dict(self.league.players.exclude(merged_into=None).values_list("id", "merged_into"))

    def count(self, game: Game) -> Counted | None:
        if game.status != Status.FINISHED:
            return None
        line = tables.line(game)
        facts = facts_of(line, later_names(game))
        if line.void or not facts.result:
            return None
        players = [self.merged.get(seated.player, seated.player).hex for seated in line.setup.players]
        return Counted(
            game_id=game.pk,
            league_id=game.league_id,
            version=game.version,
            played_at=line.setup.played_at,
            day=day_of(line.setup.played_at, self.league),
            size=len(players),
            places=[[player, placed.rank] for player, placed in zip(players, facts.result, strict=True)],
            moves=len(line.steps),
            facts=msgpack.encode(facts),
            **_winners_records(facts, players),
            **_largest_haul(facts, players),
        )


def _winners_records(facts: GameFacts, players: list[str]) -> dict[str, object]:
    assert facts.result
    (seat, first), (_, second), *_ = sorted(enumerate(facts.result), key=lambda each: each[1].rank)
    if first.rank == second.rank:
        return {"winner": "", "circle": 0, "margin": 0, "comeback": 0, "comeback_move": 0}
    lowest, move = low_point(facts, seat) or (CERTAIN, 0)
    circle = first.circle or 0
    margin = circle - second.circle if second.circle is not None else 0
    return {
        "winner": players[seat],
        "circle": circle,
        "margin": margin,
        "comeback": CERTAIN - lowest,
        "comeback_move": move,
    }


def _largest_haul(facts: GameFacts, players: list[str]) -> dict[str, object]:
    hauls = [
        (seen.values[3], -seen.move, seen.seat) for seen in facts.observations if seen.kind in ("attack", "defense")
    ]
    net, earliest, seat = max(hauls, default=(0, 0, 0))
    return {"haul": net, "haul_move": -earliest, "haul_player": players[seat]}
