"""What all the readers of one import share."""

from collections.abc import Callable

from games.background import one_at_a_time
from games.leagues.models import League
from games.service.batch import Batch
from games.service.callers import Caller
from games.service.drafts import Draft
from games.transfer.inbound.held import HeldGames
from games.transfer.inbound.people import People
from games.transfer.report import ImportReport


class Intake:
    def __init__(self, league: League, caller: Caller, report: ImportReport, dry_run: bool) -> None:
        self.league, self.caller, self.report, self.dry_run = league, caller, report, dry_run
        self.people, self.held = People(league), HeldGames(league)
        self.batch = Batch(self.people)
        # Whatever is not a game or a new player is written by these, in the transaction that publishes the games.
        self.last: list[Callable[[], object]] = []

    @property
    def writing(self) -> bool:
        """After a problem, the rest is only checked."""
        return not self.dry_run and not self.report.problem_count

    def add(self, draft: Draft, play: str | None = None) -> None:
        self.report.games.new += 1
        self.held.add(draft, play)
        if self.writing:
            with one_at_a_time:
                self.batch.add(draft)

    def publish(self) -> None:
        def write_the_rest() -> None:
            for step in self.last:
                step()

        with one_at_a_time:
            self.batch.publish(write_the_rest)
