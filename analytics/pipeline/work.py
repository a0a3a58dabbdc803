"""Does whatever is next for a league. Any number of workers and commands may do so at once."""

from collections.abc import Iterator
from contextlib import suppress

from django.db.models import Min

from analytics.models import NOTHING
from analytics.pipeline import cells, pending
from analytics.pipeline.method import METHOD
from analytics.pipeline.rating import rate_some
from analytics.pipeline.settling import UNREADABLE, settle
from analytics.pipeline.writes import Overtaken
from games.leagues.models import League


def step(league: int, patient: bool = True) -> bool:
    """Says whether there was anything to do. Unless `patient`, it also takes games that others hold a lease on."""
    ledger = pending.ledger_of(league)
    with suppress(Overtaken):
        if ledger.wanted > ledger.building or ledger.method != METHOD:
            pending.begin_generation(ledger)
        elif batch := pending.claim(league):
            settle(league, batch)
            if batch[0].due == pending.AT_ONCE:
                _rate_meanwhile(league)
        elif leased := list(pending.waiting(league)[: pending.BATCH]):
            if patient:
                return False
            settle(league, leased)
        elif ledger.shown != ledger.building:
            pending.show_generation(ledger)
        elif not ledger.rated:
            rate_some(ledger)
        else:
            return cells.drop_old_generation(ledger)
    return True


def _rate_meanwhile(league: int) -> None:
    """Ratings wait until no game is pending, but those of a game from the tables do not wait for a long job."""
    ledger, waiting = pending.ledger_of(league), pending.waiting(league)
    if not ledger.rated and ledger.shown != NOTHING and waiting.aggregate(due=Min("due"))["due"] == pending.IN_TURN:
        with suppress(*UNREADABLE):  # a rebuild ends by dropping the checkpoints
            rate_some(ledger)


def catching_up(league: League) -> Iterator[int]:
    """Brings the statistics up to date, with the help of any workers, yielding how many games are still waiting."""
    while step(league.pk, patient=False):
        yield pending.waiting(league.pk).count()


def catch_up(league: League) -> None:
    while step(league.pk, patient=False):
        pass
