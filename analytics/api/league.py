"""The calls for a league's statistics, and their shapes."""

from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast
from uuid import UUID

from django.core.cache.backends.locmem import LocMemCache
from msgspec import Meta, Raw, Struct, json

from analytics.facts.tally import ATTACKER, DEFENDER
from analytics.pipeline.rollups import EVERYONE
from analytics.ratings.progress import Streaks
from analytics.reading import totals
from analytics.reading.games import Best, Selection, best, drilldown, form, records
from analytics.reading.insights import DIMENSIONS, dimensions_of, insight, part_named, why_not
from analytics.reading.kaps import curves_of, kap_records
from analytics.reading.league import LeagueStats, Scope
from analytics.reading.measures import GLOSSARY, MEASURES, PLAYER_MEASURES, Figure
from analytics.reading.players import (
    MOST_AT_ONCE,
    LeagueTotals,
    PlayerTotals,
    league_totals,
    meetings,
    nemesis,
    player_totals,
    rating_history,
)
from analytics.reading.totals import players_in
from games.api.endpoints import Endpoint, operation
from games.engine.rejections import Rejected
from games.leagues.readers import short_names

if TYPE_CHECKING:
    AnyMeasure = str
    PlayerMeasure = str
    Dimension = str
else:
    AnyMeasure, PlayerMeasure, Dimension = (Literal[tuple(keys)] for keys in (MEASURES, PLAYER_MEASURES, DIMENSIONS))

MOST_CHANCES = 100_000

_players = LocMemCache("league-totals", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 16}})


class StatisticsFilters(Struct, kw_only=True):
    season: UUID | None = None
    opponent: UUID | None = None
    size: Annotated[int, Meta(ge=2, le=4)] | None = None
    since: date | None = None
    until: date | None = None


class TotalsQuery(StatisticsFilters, kw_only=True):
    """Without `limit`, the answer has every player from `offset` on."""

    chances: bool = False
    offset: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, Meta(ge=1, le=MOST_AT_ONCE)] | None = None


class KapsQuery(StatisticsFilters, kw_only=True):
    player: UUID | None = None
    offset: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, Meta(ge=1, le=200)] = 50


class InsightQuery(StatisticsFilters, kw_only=True):
    measure: PlayerMeasure = "flip_rate"
    by: Dimension = "stack"
    player: UUID | None = None


class DrilldownQuery(StatisticsFilters, kw_only=True):
    measure: AnyMeasure = "win_rate"
    player: UUID | None = None
    part: str = ""
    kap: str = ""
    before: UUID | None = None


class Definition(Struct):
    """Only a measure has `dimensions`, by which an insight can split it."""

    key: str
    name: str
    definition: str
    dimensions: list[str]


class RatingOnDay(Struct):
    day: date
    rating: float
    deviation: float


class RivalMeetings(Struct):
    player: UUID
    name: str
    ahead: int
    level: int
    behind: int
    chance: float


class LeagueRecord(Struct):
    """A comeback's value is in thousandths: how far the winner's lowest chance was short of certain.

    `player` is null where several share the record in that game.
    """

    record: str
    value: int
    player: UUID | None
    game: UUID
    day: date
    move: int | None


class PlayerStatistics(Struct):
    """`streak` counts wins, or losses if it is negative. `form` has the latest game last."""

    totals: PlayerTotals
    measures: dict[str, Figure]
    ratings: list[RatingOnDay]
    form: list[str]
    streak: int
    longest_streak: int
    rivals: list[RivalMeetings]
    nemesis: UUID | None
    comeback: LeagueRecord | None
    behind: bool


class KapStatistics(Struct):
    id: str
    name: str
    attack: int
    defense: int
    flipped: int
    measures: dict[str, Figure]
    expected_attacking: float | None
    expected_defending: float | None


class KapsStatistics(Struct):
    count: int
    results: list[KapStatistics]
    behind: bool


class InsightSlice(Struct):
    """`filters` pick the slice's games, when sent to the list of the games behind a figure."""

    label: str
    figure: Figure
    filters: dict[str, str]


class Insight(Struct):
    slices: list[InsightSlice]
    behind: bool


class CountedMove(Struct):
    move: int
    player: UUID
    total: int
    sample: int


class GameBehind(Struct):
    game: UUID
    moves: list[CountedMove]


class GamesBehind(Struct):
    """Send `more` as `before` for earlier games. A page may be empty and still have more."""

    results: list[GameBehind]
    more: UUID | None


class Filtered(Endpoint):
    def scope(self, query: StatisticsFilters) -> Scope:
        return LeagueStats(self.league).scope(query.season, query.opponent, query.size, query.since, query.until)


def _id(player: str | None) -> UUID | None:
    return UUID(player) if player else None


def _record(best: Best) -> LeagueRecord:
    holder = best.players[0] if len(best.players) == 1 else None
    return LeagueRecord(best.record, best.value, _id(holder), best.game.uuid, best.day, best.move)


def _require_few_chances(players: int, page: slice) -> None:
    """Each player has a chance against every other, and anyone may ask a public league for them."""
    if len(range(players)[page]) * players > MOST_CHANCES:
        limit = min(max(MOST_CHANCES // players, 1), MOST_AT_ONCE)
        raise Rejected("too_many_chances", f"An answer holds {MOST_CHANCES:,} chances at most. Ask with limit={limit}.")


class Totals(Filtered):
    @operation(query=TotalsQuery, answer=LeagueTotals, name="statistics_totals")
    def get(self, query: TotalsQuery) -> LeagueTotals:
        """Each player's results, rating and box score, as `slamopolis stats --json` prints them."""
        scope = self.scope(query)
        stats, page = scope.stats, slice(query.offset, query.limit and query.offset + query.limit)
        if query.chances:
            _require_few_chances(len(players_in(scope, scope.opponent)), page)
        if query.chances or not (stats.state and stats.state.edition):
            return league_totals(scope, query.chances, page)
        # The answer may have every player, so it is kept encoded until the statistics or a name change.
        filters = scope.opponent, scope.size, scope.since, scope.until, query.offset, query.limit
        key = f"{self.league.pk}:{stats.state.edition}:{stats.readable}:{short_names()}:{':'.join(map(str, filters))}"
        players = _players.get_or_set(key, lambda: json.encode(league_totals(scope, page=page).players))
        return LeagueTotals(cast(Any, Raw(cast(bytes, players))), stats.backlog.stale, stats.backlog.failed)


class Definitions(Endpoint):
    @operation(answer=list[Definition], name="statistics_definitions")
    def get(self) -> list[Definition]:
        """What each measure and term means."""
        return [
            Definition(key, term.name, term.definition, dimensions_of(MEASURES[key]) if key in PLAYER_MEASURES else [])
            for key, term in GLOSSARY.items()
        ]


class Records(Filtered):
    @operation(query=StatisticsFilters, answer=list[LeagueRecord], name="statistics_records")
    def get(self, query: StatisticsFilters) -> list[LeagueRecord]:
        """The best single games."""
        return [_record(each) for each in records(self.scope(query))]


class OnePlayer(Filtered):
    @operation(query=StatisticsFilters, answer=PlayerStatistics, name="statistics_player")
    def get(self, query: StatisticsFilters, player: UUID) -> PlayerStatistics:
        """Every measure of one player, with their rating over time and their meetings with each opponent."""
        scope = self.scope(query)
        stats, who = scope.stats, scope.stats.person(player)
        tally, streaks = totals.total(scope, who, "rivals"), stats.progress.streaks.get(who, Streaks())
        met, comeback = meetings(tally), best(scope, "comeback", who)
        names = stats.names.read(met)
        ratings = [(day, each[who]) for day, each in rating_history(scope, [who])]
        return PlayerStatistics(
            totals=player_totals(scope, who, tally, scope.ratings[who]),
            measures={key: measure.of(tally) for key, measure in PLAYER_MEASURES.items()},
            ratings=[RatingOnDay(day, round(each.value, 4), round(each.deviation, 4)) for day, each in ratings],
            form=[game.outcome.lower() for game in form(scope, who)],
            streak=streaks.current.length,
            longest_streak=streaks.longest.length,
            rivals=[
                RivalMeetings(UUID(other), names[other], *each[1:], scope.ladder.chance(who, other))
                for other, each in met.items()
            ],
            nemesis=_id(nemesis(met)),
            comeback=_record(comeback) if comeback else None,
            behind=stats.backlog.stale,
        )


class Kaps(Filtered):
    @operation(query=KapsQuery, answer=KapsStatistics, name="statistics_kaps")
    def get(self, query: KapsQuery) -> KapsStatistics:
        """The league's Kaps, or one player's, the most played first."""
        scope = self.scope(query)
        every = kap_records(totals.total(scope, EVERYONE, "kaps"))
        curves, who = curves_of(every.values()), scope.stats.person(query.player)
        kaps = list((kap_records(totals.total(scope, who, "kaps")) if who else every).values())
        results = [
            KapStatistics(
                *(kap.id, kap.name, *kap.points, kap.counts["flipped"]),
                {key: kap.figure(key) for key in MEASURES if key not in PLAYER_MEASURES},
                *(kap.expected(curves, ATTACKER), kap.expected(curves, DEFENDER)),
            )
            for kap in kaps[query.offset : query.offset + query.limit]
        ]
        return KapsStatistics(len(kaps), results, scope.stats.backlog.stale)


class Insights(Filtered):
    @operation(query=InsightQuery, answer=Insight, name="statistics_insight")
    def get(self, query: InsightQuery) -> Insight:
        """One measure, of a player or the whole league, split by one dimension."""
        scope, measure = self.scope(query), MEASURES[query.measure]
        if reason := why_not(measure, query.by):
            raise Rejected("no_such_dimension", reason)
        slices = [
            InsightSlice(each.label, each.figure, {name: str(value) for name, value in each.narrower.items()})
            for each in insight(scope, scope.stats.person(query.player), measure, query.by)
        ]
        return Insight(slices, scope.stats.backlog.stale)


class Games(Filtered):
    @operation(query=DrilldownQuery, answer=GamesBehind, name="statistics_games")
    def get(self, query: DrilldownQuery) -> GamesBehind:
        """The games and moves that a figure is the sum of, the latest first."""
        scope = self.scope(query)
        measure = MEASURES[query.measure]
        wanted = Selection(measure, scope.stats.person(query.player), part_named(measure, query.part), query.kap)
        found, more = drilldown(scope, wanted, query.before)
        results = [
            GameBehind(game.uuid, [CountedMove(move, UUID(who), *sums) for move, _, who, *sums in some])
            for game, some in found.items()
        ]
        return GamesBehind(results, more)
