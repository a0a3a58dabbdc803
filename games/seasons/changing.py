"""The one way to change a season: check the caller, lock it, change it, and bring what follows up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.http import Http404

from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import League
from games.leagues.roles import Role
from games.seasons import bracket, keeping
from games.seasons.models import Season
from games.store.service.callers import Caller, require_open


def require(caller: Caller, league: League, role: Role = Role.ORGANISER) -> None:
    if caller.role < role:
        raise NotAllowed("role_needed", f"That needs the {role.word} role.")
    require_open(league)


@contextmanager
def changing(
    season: Season, caller: Caller, role: Role = Role.ORGANISER, *, even_ended: bool = False
) -> Iterator[None]:
    require(caller, season.league, role)
    with transaction.atomic():
        if not keeping.lock(season):
            raise Http404
        season.refresh_from_db(fields=[field.name for field in Season._meta.fields if not field.is_relation])
        if season.ended and not even_ended:
            raise Rejected("season_ended", "This season has ended. An organiser can reopen it.")
        yield
        bracket.advance(season)
        keeping.note_change([season.pk])
