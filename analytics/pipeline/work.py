"""Does whatever is next for a league. Any number of workers and commands may do so at once."""

from collections.abc import Iterator
from contextlib import suppress

from django.db.models import Min

from analytics.models import NOTHING
from analytics.pipeline import pending, rollups
from analytics.pipeline.method import METHOD
from analytics.pipeline.rating import rate_some
from analytics.pipeline.settling import UNREADABLE, settle
from analytics.pipeline.writes import Overtaken
from games.leagues.models import League


def step(league: int, patient: bool = True) -> bool:
    """Says whether there was anything to do. Unless `patient`, it also takes games that others hold a lease on."""
    state = pending.state_of(league)
    with suppress(Overtaken):
        if state.wanted > state.building or state.method != METHOD:
            pending.begin_generation(state)
        elif batch := pending.claim(league):
            settle(league, batch)
            if batch[0].due == pending.AT_ONCE:
                _rate_meanwhile(league)
        elif leased := list(pending.waiting(league)[: pending.BATCH]):
            if patient:
                return False
            settle(league, leased)
        elif state.shown != state.building:
            pending.show_generation(state)
        elif not state.rated:
            rate_some(state)
        else:
            return rollups.drop_old_generation(state)
    return True


def _rate_meanwhile(league: int) -> None:
    """Ratings wait until no game is pending, but those of a game from the tables do not wait for a long job."""
    state, waiting = pending.state_of(league), pending.waiting(league)
    if not state.rated and state.shown != NOTHING and waiting.aggregate(due=Min("due"))["due"] == pending.IN_TURN:
        with suppress(*UNREADABLE):  # a rebuild ends by dropping the checkpoints
            rate_some(state)


def catching_up(league: League) -> Iterator[int]:
    """Brings the statistics up to date, with the help of any workers, yielding how many games are still waiting."""
    while step(league.pk, patient=False):
        yield pending.waiting(league.pk).count()


def catch_up(league: League) -> None:
    while step(league.pk, patient=False):
        pass
