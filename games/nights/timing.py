"""One clock for the round, which starts, pauses and extends every table's."""

from games.common import steady
from games.engine.rejections import Rejected
from games.leagues.roles import Role
from games.nights.hall import changing_night
from games.nights.models import Night
from games.store.log.models import Game
from games.store.service.callers import Caller
from games.venue import clocks
from games.venue.clocks import MAX_MINUTES
from games.venue.models import Clock

MOST_EXTRA = 60  # minutes at once


def run(night: Night, caller: Caller, running: bool) -> None:
    with changing_night(night, caller, Role.REFEREE):
        _require_clock(night)
        night.seconds_run, night.running_since = night.elapsed, steady.now() if running else None
        clocks.steer(_games(night), running)


def extend(night: Night, caller: Caller, minutes: int) -> int:
    """Says at how many tables it came too late, since time has been called in their games."""
    with changing_night(night, caller, Role.REFEREE):
        _require_clock(night)
        if not 1 <= minutes <= MOST_EXTRA:
            raise Rejected("bad_minutes", f"The clock can be given 1 to {MOST_EXTRA} more minutes at once.")
        elapsed = night.elapsed
        for time in night.times.all():
            more = min(minutes, MAX_MINUTES - time.minutes)
            time.minutes, time.ends_after = time.minutes + more, max(time.ends_after, elapsed) + 60 * more
            time.save()
        return clocks.extend(_games(night), minutes)


def reset(night: Night) -> None:
    """For a new round. The caller is changing the night."""
    night.seconds_run, night.running_since = 0, None
    night.times.all().delete()


def set_minutes(night: Night, minutes: int | None) -> None:
    """Once the clock has started, another length is for the tables called from then on."""
    if minutes != night.minutes and not (minutes and night.clock_started):
        Clock.objects.filter(game__in=_games(night)).delete()
        reset(night)
    night.minutes = minutes


def _games(night: Night) -> list[Game]:
    return list(Game.objects.filter(pk__in=night.times.values("game")))


def _require_clock(night: Night) -> None:
    if not night.times.exists():
        raise Rejected("no_clock", "No table is playing against the clock. Give the round its minutes, and start it.")
