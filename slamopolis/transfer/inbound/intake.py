"""What all the readers of one import share."""

from collections.abc import Callable

from games.common.outbox import one_at_a_time
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.store.service.batch import Batch
from games.store.service.callers import Caller
from games.store.service.drafts import Draft
from slamopolis.transfer.inbound.held import HeldGames
from slamopolis.transfer.inbound.people import People
from slamopolis.transfer.inbound.twins import Twins
from slamopolis.transfer.report import ImportReport


class Intake:
    def __init__(self, league: League, caller: Caller, report: ImportReport, only_checking: bool) -> None:
        self.league, self.caller, self.report, self.only_checking = league, caller, report, only_checking
        self.people, self.held = People(league), HeldGames(league)
        self.twins = Twins(self.held, self.people, lambda held: held.from_exported_sheet)  # of records
        self.batch = Batch(self.people)
        # Whatever is not a game or a new player is written by these, in the transaction that publishes the games.
        self.last: list[Callable[[], object]] = []

    @property
    def writing(self) -> bool:
        """After a problem, the rest is only checked."""
        return not self.only_checking and not self.report.problem_count

    def add(self, draft: Draft, play: str | None = None) -> None:
        self.report.games.new += 1
        self.held.add(draft, play)
        if self.writing:
            with one_at_a_time:
                self.batch.add(draft)

    def publish(self) -> None:
        def write_the_rest() -> None:
            # An erasure cannot reach the names in games that are still on their way in.
            erased = self.league.players.filter(erased=True).values_list("pk", flat=True)
            if not {player.pk for player in self.people.before}.isdisjoint(erased):
                raise Rejected("erased", "Someone was erased meanwhile. Check the files for their name.")
            for step in self.last:
                step()

        with one_at_a_time:
            self.batch.publish(write_the_rest)
