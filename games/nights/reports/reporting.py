"""Reports that agree become the fixture's result at once. Those that differ wait for a referee."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.http import Http404

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League, Player
from games.leagues.roles import Role
from games.nights.reports.models import RefereeCall, Report
from games.seasons import playing
from games.seasons.changing import changing, require
from games.seasons.models import Entrant, Fixture
from games.seasons.schedule import Match, State, match_of, matches
from games.store.log.models import Game
from games.store.service.callers import Caller, require_open
from games.store.service.results import placings


class Score(NamedTuple):
    """Kaps in each player's Circle, by player. Whoever gave up is last, whatever they had."""

    kaps: Mapping[UUID, int]
    gave_up: UUID | None = None


class Said(NamedTuple):
    """A report as it is shown."""

    report: Report
    by: Player
    lines: list[tuple[Player, int]]
    gave_up: Player | None

    @property
    def score(self) -> Score:
        return Score({player.pk: kaps for player, kaps in self.lines}, self.gave_up.pk if self.gave_up else None)


@dataclass
class TableReports:
    match: Match
    reports: list[Said] = field(default_factory=list)
    call: RefereeCall | None = None

    @property
    def state(self) -> Literal["", "reported", "conflict"]:
        if not self.reports:
            return ""
        return (
            "reported" if all(each.report.agrees_with(self.reports[0].report) for each in self.reports) else "conflict"
        )

    @property
    def calling(self) -> datetime | None:
        return self.call.at if self.call else None

    @property
    def needs_referee(self) -> bool:
        return bool(self.call) or self.state == "conflict"

    @property
    def awaited(self) -> list[Player]:
        reported = [each.by for each in self.reports]
        return [each.person for each in self.match.present if each.person not in reported]

    def said_by(self, player: UUID | None) -> Said | None:
        return next((each for each in self.reports if each.by.pk == player), None)


def states(tables: Iterable[Match]) -> dict[UUID, TableReports]:
    """By fixture, in two queries. A report is left out once the fixture has had a game, or other players."""
    found = {match.fixture.pk: TableReports(match) for match in tables}
    for report in Report.objects.filter(fixture__in=found, game=None):
        table = found[report.fixture_id]
        match, people = table.match, {each.pk: each.person for each in table.match.present}
        same_table = report.scores.keys() == set(map(str, people)) and report.replaces_id == match.fixture.game_id
        if same_table and match.state == State.READY:
            lines = [(person, report.scores[str(entrant)]) for entrant, person in people.items()]
            table.reports.append(Said(report, people[report.entrant_id], lines, people.get(report.gave_up_id or 0)))
    for call in RefereeCall.objects.filter(fixture__in=found).select_related("entrant__player__merged_into"):
        found[call.fixture_id].call = call
    return found


def state_of(fixture: Fixture) -> TableReports:
    return states([match_of(fixture)])[fixture.pk]


def waiting(league: League) -> list[TableReports]:
    """The tables with a call or a report, in the seasons that have not ended. The longest call is first."""
    open_reports = Report.objects.filter(game=None).values("fixture")
    fixtures = Fixture.objects.filter(Q(pk__in=open_reports) | Q(referee_call__isnull=False))
    seasons = league.seasons.filter(ended=False, pk__in=fixtures.values("round__season"))
    tables = states(match for season in seasons for match in matches(season, fixtures.filter(round__season=season)))
    found = [table for table in tables.values() if table.reports or table.call]
    return sorted(found, key=lambda table: (not table.call, table.calling, table.state != "conflict"))


def report(fixture: Fixture, caller: Caller, score: Score) -> TableReports:
    """It takes the place of the player's earlier report. The last one to agree makes the result."""
    scorekeeper = replace(caller, role=Role.SCOREKEEPER)
    with changing(fixture.round.season, scorekeeper, Role.SCOREKEEPER):
        match = match_of(fixture)
        own = seat_at(match, caller)
        playing.require_ready(match)
        result = _checked(match, score)
        fixture.reports.filter(entrant=own, game=None).delete()
        fixture.reports.create(
            entrant=own,
            by_pass=caller.by_pass,
            scores={str(each.pk): score.kaps[each.person.pk] for each in match.present},
            gave_up=next((each for each in match.present if each.person.pk == score.gave_up), None),
            replaces=match.fixture.game,
        )
        table = states([match])[fixture.pk]
        if table.state == "reported" and not table.awaited:
            _count(table, scorekeeper, result)
    return state_of(fixture)


def settle(fixture: Fixture, caller: Caller, score: Score) -> Game:
    """A referee who is not playing at the table says what the result was. That answers its call too."""
    with changing(fixture.round.season, caller, Role.REFEREE):
        table = state_of(fixture)
        caller.require_referee(seating=[each.person for each in table.match.present])
        playing.require_ready(table.match)
        answer_call(fixture, caller)
        return _count(table, caller, _checked(table.match, score))


def _count(table: TableReports, caller: Caller, result: playing.Result) -> Game:
    fixture = table.match.fixture
    game = playing.record(fixture, caller, result)
    fixture.reports.filter(pk__in=[each.report.pk for each in table.reports]).update(game=game)
    fixture.reports.filter(game=None).delete()
    return game


def _checked(match: Match, score: Score) -> playing.Result:
    return result_of_score([each.person for each in match.present], score)


def result_of_score(people: Sequence[Player], score: Score) -> playing.Result:
    if score.kaps.keys() != {each.pk for each in people} or score.gave_up not in (None, *score.kaps):
        raise Rejected("wrong_players", "Give a score for each player at this table, and for nobody else.")
    order = [(each.pk != score.gave_up, score.kaps[each.pk]) for each in people]
    ranks = [1 + sum(other > own for other in order) for own in order]
    result = playing.Result([each.name for each in people], [kaps for _, kaps in order], ranks)
    placings(result.names, result.scores, result.ranks)
    return result


def withdraw(fixture: Fixture, caller: Caller, player: UUID) -> None:
    """A player takes back their own report, and a referee anyone's. One that has counted needs a ruling."""
    if caller.player != player:
        require(caller, fixture.round.season.league, Role.REFEREE)
    with changing(fixture.round.season, caller, Role.VISITOR):
        if not (said := state_of(fixture).said_by(player)):
            raise Rejected("no_report", "There is no such report. It has been taken back, or has counted already.")
        said.report.delete()


def call_referee(fixture: Fixture, caller: Caller) -> None:
    """Calling again keeps the table's place in the line."""
    require_open(fixture.round.season.league)
    own = seat_at(match_of(fixture), caller)
    RefereeCall.objects.get_or_create(fixture=fixture, defaults={"entrant": own, "by_pass": caller.by_pass})


def answer_call(fixture: Fixture, caller: Caller) -> None:
    """A referee has been, or whoever called no longer needs one. An opponent cannot silence the call."""
    require_open(fixture.round.season.league)
    calls = RefereeCall.objects.filter(fixture=fixture)
    if not caller.may_referee and any(call.entrant.person.pk != caller.player for call in calls):
        raise NotAllowed("not_your_call", "Only the referee, or whoever called, can end the call.")
    calls.delete()


def seat_at(match: Match, caller: Caller) -> Entrant:
    """Another table is not found."""
    for entrant in match.present:
        if entrant.person.pk == caller.player:
            return entrant
    raise Http404
