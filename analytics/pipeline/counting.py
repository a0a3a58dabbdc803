"""Works out one game's row from its log."""

from datetime import UTC, date, datetime

from analytics.facts.chances import CERTAIN
from analytics.facts.game import Collector, GameFacts, pack_facts
from analytics.models import Appearance, Counted
from games.catalogue.naming import later_names
from games.leagues.models import League
from games.store.log.models import Game, Status
from games.store.projector import tables

# The ends of the calendar overflow when they are moved to another zone.
EARLIEST, LATEST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 29, tzinfo=UTC)

APPEARANCE = [field.attname for field in Appearance._meta.concrete_fields]  # the first is the game


def day_of(moment: datetime, league: League) -> date:
    return min(max(moment, EARLIEST), LATEST).astimezone(league.zone).date()


class Counter:
    """Counts games by the league's time zone and merges as they are when it is made."""

    def __init__(self, league: int) -> None:
        self.league = League.objects.get(pk=league)
        self.merged = dict(self.league.players.exclude(merged_into=None).values_list("id", "merged_into"))

    def count(self, game: Game, walk: Collector | None = None) -> Counted | None:
        """`walk` is of the game's line, if that has been read already."""
        if game.status != Status.FINISHED:
            return None
        line = walk.line if walk else tables.line(game)
        names = later_names(game) if line.steps else {}
        facts = (walk if walk and not names else Collector(line, names)).facts()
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
            places=[(player, placed.rank) for player, placed in zip(players, facts.result, strict=True)],
            facts=pack_facts(facts),
        )
        # Two seats that were merged into one player appear once, with the better rank.
        seats = {players[seat]: seat for seat in sorted(range(len(players)), key=lambda at: -counted.places[at][1])}
        when = counted.played_at, counted.day, counted.size
        counted.appearances = [(game.pk, game.league_id, who, *when, *_records(facts, at)) for who, at in seats.items()]
        counted.observations = facts.observations
        return counted


def _records(facts: GameFacts, seat: int) -> tuple[int, ...]:
    """In the order of `Appearance`'s fields."""
    assert facts.result
    own = facts.result[seat]
    rival = min((placed for at, placed in enumerate(facts.result) if at != seat), key=lambda placed: placed.rank)
    won = own.rank < rival.rank
    lowest, comeback_move = (
        facts.comeback[1:] if won and facts.comeback and facts.comeback.seat == seat else (CERTAIN, 0)
    )
    fought = (each for each in facts.observations if each.kind in ("attack", "defense") and each.seat == seat)
    haul, earliest = max(((each.values[3], -each.move) for each in fought), default=(0, 0))
    margin = (own.circle or 0) - rival.circle if won and rival.circle is not None else 0
    moves = len(facts.move_ids) if own.rank == 1 and not facts.partial else 0
    return own.circle or 0, margin, CERTAIN - lowest, comeback_move, haul, -earliest, moves
