from uuid import UUID

from analytics.api import shapes
from analytics.facts.tally import ATTACKER, DEFENDER
from analytics.pipeline.rollups import EVERYONE
from analytics.ratings.progress import Streaks
from analytics.reading import totals
from analytics.reading.drilldown import Selection, drilldown
from analytics.reading.games import Best, best, form, records
from analytics.reading.insights import dimensions_of, insight, part_named, why_not
from analytics.reading.kaps import curves_of, kap_records
from analytics.reading.league import LeagueStats, Scope
from analytics.reading.measures import GLOSSARY, MEASURES, PLAYER_MEASURES
from analytics.reading.players import (
    LeagueTotals,
    league_totals,
    meetings,
    nemesis,
    player_totals,
    rating_history,
    ratings_at_end,
)
from games.api.endpoints import Endpoint, operation
from games.engine.rejections import Rejected


class Filtered(Endpoint):
    def scope(self, query: shapes.StatisticsFilters) -> Scope:
        return LeagueStats(self.league).scope(query.season, query.opponent, query.size, query.since, query.until)


def _id(player: str | None) -> UUID | None:
    return UUID(player) if player else None


def _record(best: Best) -> shapes.LeagueRecord:
    holder = best.players[0] if len(best.players) == 1 else None
    return shapes.LeagueRecord(best.record, best.value, _id(holder), best.game.uuid, best.day, best.move)


class Totals(Filtered):
    @operation(query=shapes.TotalsQuery, answer=LeagueTotals, name="statistics_totals")
    def get(self, query: shapes.TotalsQuery) -> LeagueTotals:
        """Each player's results, rating and box score, as `slamopolis stats --json` prints them."""
        return league_totals(self.scope(query), query.chances)


class Definitions(Endpoint):
    @operation(answer=list[shapes.Definition], name="statistics_definitions")
    def get(self) -> list[shapes.Definition]:
        """What each measure and term means."""
        return [
            shapes.Definition(
                key, term.name, term.definition, dimensions_of(MEASURES[key]) if key in PLAYER_MEASURES else []
            )
            for key, term in GLOSSARY.items()
        ]


class Records(Filtered):
    @operation(query=shapes.StatisticsFilters, answer=list[shapes.LeagueRecord], name="statistics_records")
    def get(self, query: shapes.StatisticsFilters) -> list[shapes.LeagueRecord]:
        """The best single games."""
        return [_record(each) for each in records(self.scope(query))]


class OnePlayer(Filtered):
    @operation(query=shapes.StatisticsFilters, answer=shapes.PlayerStatistics, name="statistics_player")
    def get(self, query: shapes.StatisticsFilters, player: UUID) -> shapes.PlayerStatistics:
        """Every measure of one player, with their rating over time and their meetings with each opponent."""
        scope = self.scope(query)
        stats, who = scope.stats, scope.stats.person(player)
        tally, streaks = totals.total(scope, who, "rivals"), stats.progress.streaks.get(who, Streaks())
        met, comeback = meetings(tally), best(scope, "comeback", who)
        ratings = [(day, each[who]) for day, each in rating_history(scope, [who])]
        return shapes.PlayerStatistics(
            totals=player_totals(scope, who, tally, ratings_at_end(scope)[who]),
            measures={key: measure.of(tally) for key, measure in PLAYER_MEASURES.items()},
            ratings=[shapes.RatingOnDay(day, round(each.value, 4), round(each.deviation, 4)) for day, each in ratings],
            form=[game.outcome.lower() for game in form(scope, who)],
            streak=streaks.current.length,
            longest_streak=streaks.longest.length,
            rivals=[
                shapes.RivalMeetings(UUID(other), stats.name(other), *each[1:], scope.ladder.chance(who, other))
                for other, each in met.items()
            ],
            nemesis=_id(nemesis(met)),
            comeback=_record(comeback) if comeback else None,
            behind=stats.backlog.stale,
        )


class Kaps(Filtered):
    @operation(query=shapes.KapsQuery, answer=shapes.KapsStatistics, name="statistics_kaps")
    def get(self, query: shapes.KapsQuery) -> shapes.KapsStatistics:
        """The league's Kaps, or one player's, the most played first."""
        scope = self.scope(query)
        every = kap_records(totals.total(scope, EVERYONE, "kaps"))
        curves, who = curves_of(every.values()), scope.stats.person(query.player)
        kaps = list((kap_records(totals.total(scope, who, "kaps")) if who else every).values())
        results = [
            shapes.KapStatistics(
                *(kap.id, kap.name, *kap.points, kap.counts["flipped"]),
                {key: kap.figure(key) for key in MEASURES if key not in PLAYER_MEASURES},
                *(kap.expected(curves, ATTACKER), kap.expected(curves, DEFENDER)),
            )
            for kap in kaps[query.offset : query.offset + query.limit]
        ]
        return shapes.KapsStatistics(len(kaps), results, scope.stats.backlog.stale)


class Insights(Filtered):
    @operation(query=shapes.InsightQuery, answer=shapes.Insight, name="statistics_insight")
    def get(self, query: shapes.InsightQuery) -> shapes.Insight:
        """One measure, of a player or the whole league, split by one dimension."""
        scope, measure = self.scope(query), MEASURES[query.measure]
        if reason := why_not(measure, query.by):
            raise Rejected("no_such_dimension", reason)
        slices = [
            shapes.InsightSlice(each.label, each.figure, {name: str(value) for name, value in each.narrower.items()})
            for each in insight(scope, scope.stats.person(query.player), measure, query.by)
        ]
        return shapes.Insight(slices, scope.stats.backlog.stale)


class Games(Filtered):
    @operation(query=shapes.DrilldownQuery, answer=shapes.GamesBehind, name="statistics_games")
    def get(self, query: shapes.DrilldownQuery) -> shapes.GamesBehind:
        """The games and moves that a figure is the sum of, the latest first."""
        scope = self.scope(query)
        measure = MEASURES[query.measure]
        wanted = Selection(measure, scope.stats.person(query.player), part_named(measure, query.part), query.kap)
        found, more = drilldown(scope, wanted, query.before)
        results = [
            shapes.GameBehind(game.uuid, [shapes.CountedMove(move, UUID(who), *sums) for move, _, who, *sums in some])
            for game, some in found.items()
        ]
        return shapes.GamesBehind(results, more)
