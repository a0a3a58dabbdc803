"""The referee's calls. A player's are with the rest of their night."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, operation
from games.leagues.roles import Role
from games.nights.reports import reporting
from games.nights.reports.reporting import Score, TableReports
from games.seasons.schedule import find_fixture
from games.store.service.results import MAX_SCORE


class ScoreReported(Struct, forbid_unknown_fields=True):
    """`scores` holds the Kaps in each Circle, by player's id. Whoever `gave_up` is last."""

    scores: dict[UUID, Annotated[int, Meta(ge=0, le=MAX_SCORE)]]
    gave_up: UUID | None = None

    @property
    def score(self) -> Score:
        return Score(self.scores, self.gave_up)


class ReportShown(Struct):
    player: UUID
    by_pass: bool
    at: datetime
    scores: dict[UUID, int]
    gave_up: UUID | None


class TableReportsShown(Struct):
    """`reports` are those that wait. Once they count there are none, and `game` holds the result."""

    fixture: UUID
    state: Literal["none", "reported", "conflict"]
    reports: list[ReportShown]
    calling_since: datetime | None
    game: UUID | None


def shown(table: TableReports) -> TableReportsShown:
    reports = [
        ReportShown(each.by.pk, each.report.by_pass, each.report.at, dict(each.score.kaps), each.score.gave_up)
        for each in table.reports
    ]
    game = table.match.game.uuid if table.match.game else None
    return TableReportsShown(table.match.fixture.pk, table.state or "none", reports, table.calling, game)


class Waiting(Endpoint):
    @operation(Role.REFEREE, answer=list[TableReportsShown], name="reports_waiting")
    def get(self) -> list[TableReportsShown]:
        """The tables that are calling the referee, then those whose reports differ, then those with one to come."""
        return [shown(table) for table in reporting.waiting(self.league)]


class OneTable(Endpoint):
    @operation(Role.REFEREE, answer=TableReportsShown, name="reports_read")
    def get(self, fixture: UUID) -> TableReportsShown:
        """What a fixture's players have reported."""
        return shown(reporting.state_of(find_fixture(self.league, fixture)))

    @operation(Role.REFEREE, body=ScoreReported, answer=TableReportsShown, status=201, name="reports_settle")
    def post(self, fixture: UUID, body: ScoreReported) -> TableReportsShown:
        """Say what the result was, as a referee who is not playing at this table."""
        reporting.settle(found := find_fixture(self.league, fixture), self.caller, body.score)
        return shown(reporting.state_of(found))


class OneReport(Endpoint):
    @operation(Role.REFEREE, status=204, name="report_discard")
    def delete(self, fixture: UUID, player: UUID) -> None:
        """Throw away a player's report that has not counted."""
        reporting.withdraw(find_fixture(self.league, fixture), self.caller, player)


class Call(Endpoint):
    @operation(Role.REFEREE, status=204, name="referee_call_answer")
    def delete(self, fixture: UUID) -> None:
        """Mark a table's call for the referee as answered."""
        reporting.answer_call(find_fixture(self.league, fixture), self.caller)
