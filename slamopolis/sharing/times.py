"""Setting when and where match nights are held, which a round's date alone does not say."""

from datetime import date, time
from typing import Annotated

from django.db import transaction
from msgspec import Meta, Struct, structs

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.names import MAX_NAME, tidy
from games.leagues.sections import FilesIn, FilesOut, Section, Unloadable, in_one_step
from games.people.leagues import locked
from games.seasons.changing import require
from games.store.service.callers import Caller
from slamopolis.sharing.models import NightTime

MAX_TIMES = 500


class NightTimeGiven(Struct, forbid_unknown_fields=True):
    """Times are by the league's clock, such as `18:30:00`. Without `day`, it is the usual time."""

    starts: Annotated[time, Meta(tz=False)]
    ends: Annotated[time, Meta(tz=False)]
    place: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    day: date | None = None


def _fields(given: NightTimeGiven) -> dict[str, object]:
    if given.ends <= given.starts:
        raise Rejected("ends_too_soon", "A match night must end after it starts, on the same day.", field="ends")
    return structs.asdict(given) | {"place": tidy(given.place)[:MAX_NAME]}


@transaction.atomic
def set_time(league: League, caller: Caller, given: NightTimeGiven) -> NightTime:
    require(caller, league)
    if locked(league).night_times.exclude(day=given.day).count() >= MAX_TIMES:
        raise Rejected("too_many_times", f"{MAX_TIMES} nights have a time of their own, the limit. Remove an old one.")
    return league.night_times.update_or_create(day=given.day, defaults=_fields(given))[0]


def remove_time(row: NightTime, caller: Caller) -> None:
    require(caller, row.league)
    row.delete()


def _dump(league: League, files: FilesOut) -> list[NightTimeGiven]:
    return [NightTimeGiven(row.starts, row.ends, row.place, row.day) for row in league.night_times.all()]


def _load(league: League, times: list[NightTimeGiven], files: FilesIn) -> None:
    if len(times) > MAX_TIMES:
        raise Unloadable(f"It has more than {MAX_TIMES} times of match nights.")
    try:
        for given in times:
            league.night_times.get_or_create(day=given.day, defaults=_fields(given))
    except Rejected as refusal:
        raise Unloadable(refusal.message) from None


SECTION = Section("night_times", list[NightTimeGiven], _dump, in_one_step(_load))
