"""Reads a league's feed from a cursor."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import NamedTuple
from uuid import UUID
from zlib import crc32

from django.db.models import QuerySet
from django.utils import timezone

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.nights import hall
from games.store.log.models import Game, Status
from slamopolis.feed.models import ChangeKind, Run

START = "0"
QUIET_AFTER = timedelta(minutes=30)
LONGEST_GAME = timedelta(hours=2)  # one that has been in play for longer is taken to be abandoned

_CURSOR = re.compile(r"([0-9]{1,18})-[0-9a-f]{8}")
_OF_PLAY = (ChangeKind.STARTED, ChangeKind.ENDED)


class Change(NamedTuple):
    run: Run
    place: int

    @property
    def subject(self) -> UUID:
        return self.run.subject_at(self.place)

    @property
    def cursor(self) -> str:
        """It has a checksum of the change, since a restored backup gives the same places to other changes."""
        return f"{self.place}-{crc32(f'{self.subject} {self.run.at.timestamp()}'.encode()):08x}"


class UnknownCursor(Rejected):
    status = 409

    def __init__(self) -> None:
        message = "That cursor is not of this league’s feed, or the site was restored from a backup. Start again."
        super().__init__("unknown_cursor", message)


def latest(league: League) -> Change | None:
    run = league.feed.filter(last__gt=0).order_by("-last").first()
    return Change(run, run.last) if run and run.last else None


def place_of(league: League, cursor: str) -> int:
    if cursor == START:
        return 0
    if found := _CURSOR.fullmatch(cursor):
        place = int(found[1])
        if place and [each.cursor for each in changes_after(league, place - 1, 1)] == [cursor]:
            return place
    raise UnknownCursor


def changes_after(league: League, place: int, limit: int) -> list[Change]:
    def changes() -> Iterator[Change]:
        for run in league.feed.filter(last__gt=place).order_by("last")[:limit]:
            yield from (Change(run, each) for each in range(run.first, run.first + run.size) if each > place)

    return list(islice(changes(), limit))


def games_of(league: League, changes: Iterable[Change]) -> QuerySet[Game]:
    """Those that are still the league's. A withdrawn game may have been imported into another, with the same id."""
    # Asked in two steps, so that the database starts from the ids and not from the league's games.
    found = Game.objects.filter(uuid__in={each.subject for each in changes}).values_list("pk", "league")
    return Game.objects.filter(pk__in=[pk for pk, of in found if of == league.pk]).prefetch_related("league")


def is_playing(league: League) -> bool:
    """Whether a match night seems to be going on, be it run from Tonight or not."""
    now = timezone.now()
    lately = league.feed.filter(last__gt=0).order_by("-last").values_list("kind", "imported", "at")[:50]
    return (
        bool(hall.current(league))
        or any(kind in _OF_PLAY and not imported and now - at < QUIET_AFTER for kind, imported, at in lately)
        or league.games.filter(status=Status.PLAYING, played_at__range=(now - LONGEST_GAME, now)).exists()
    )
