"""Works out one game's row from its log."""

from datetime import UTC, date, datetime
from operator import attrgetter

from msgspec import msgpack

from analytics.facts.chances import CERTAIN
from analytics.facts.game import GameFacts, facts_of
from analytics.models import Appearance, Counted
from games.catalogue.naming import later_names
from games.engine.log.line import Line
from games.leagues.models import League
from games.store.log.models import Game, Status
from games.store.projector import tables

# The ends of the calendar overflow when they are moved to another zone.
EARLIEST, LATEST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 29, tzinfo=UTC)

APPEARANCE = [field.attname for field in Appearance._meta.concrete_fields]  # the first is the game
values_of = attrgetter(*APPEARANCE)


def day_of(moment: datetime, league: League) -> date:
    return min(max(moment, EARLIEST), LATEST).astimezone(league.zone).date()


class Counter:
    """Counts games by the league's time zone and merges as they are when it is made."""

    def __init__(self, league: int) -> None:
        self.league = League.objects.get(pk=league)
        self.merged = dict(self.league.players.exclude(merged_into=None).values_list("id", "merged_into"))

    def count(self, game: Game, line: Line | None = None) -> Counted | None:
        """`line` is the game's, if it has been read already."""
        if game.status != Status.FINISHED:
            return None
        line = line or tables.line(game)
        facts = facts_of(line, later_names(game) if line.steps else {})
        if line.void or not facts.result:
            return None
        players = [self.merged.get(seated.player, seated.player).hex for seated in line.setup.players]
        counted = Counted(
            game_id=game.pk,
            league_id=game.league_id,
            version=game.version,
            played_at=line.setup.played_at,
            day=day_of(line.setup.played_at, self.league),
            size=len(players),
            places=[[player, placed.rank] for player, placed in zip(players, facts.result, strict=True)],
            facts=msgpack.encode(facts),
        )
        # Two seats that were merged into one player appear once, with the better rank.
        seats = {players[seat]: seat for seat in sorted(range(len(players)), key=lambda at: -counted.places[at][1])}
        same = {name: getattr(counted, name) for name in ("game_id", "league_id", "played_at", "day", "size")}
        counted.appearances = [Appearance(player=who, **same, **_records(facts, seat)) for who, seat in seats.items()]
        return counted


def _records(facts: GameFacts, seat: int) -> dict[str, int]:
    assert facts.result
    own = facts.result[seat]
    rival = min((placed for at, placed in enumerate(facts.result) if at != seat), key=lambda placed: placed.rank)
    won = own.rank < rival.rank
    lowest, comeback_move = (
        facts.comeback[1:] if won and facts.comeback and facts.comeback.seat == seat else (CERTAIN, 0)
    )
    fought = (each for each in facts.observations if each.kind in ("attack", "defense") and each.seat == seat)
    haul, earliest = max(((each.values[3], -each.move) for each in fought), default=(0, 0))
    return {
        "circle": own.circle or 0,
        "margin": (own.circle or 0) - rival.circle if won and rival.circle is not None else 0,
        "comeback": CERTAIN - lowest,
        "comeback_move": comeback_move,
        "haul": haul,
        "haul_move": -earliest,
        "moves": len(facts.move_ids) if own.rank == 1 and not facts.partial else 0,
    }
