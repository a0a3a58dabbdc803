"""The QR codes of a round's sheet. Each lets one table start and score its fixture's game, with no account."""

from datetime import datetime, time, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.rejections import Rejected
from games.leagues.roles import Role
from games.seasons import playing
from games.seasons.changing import changing, require
from games.seasons.models import MAX_ENTRANTS, Round, Season, TableCode
from games.seasons.schedule import Match, find_round
from games.store.log.models import Game
from games.store.service.callers import Caller
from games.venue.links import USUAL_HOURS

MORNING_AFTER = time(6)
MAX_SHEETS = 20


class IssuedCode(NamedTuple):
    """`path` cannot be had again, as only its digest is kept."""

    match: Match
    path: str
    expires_at: datetime


def issue(season: Season, caller: Caller, number: int) -> list[IssuedCode]:
    """A code for each table that has still to finish. Those of earlier sheets go on working."""
    with changing(season, caller):
        round = find_round(season, number)
        tables = [match for match in round.matches if not match.settled]
        tables.sort(key=lambda match: match.fixture.called_to or MAX_ENTRANTS)
        if not tables:
            raise Rejected("round_finished", "Every table of this round has finished, so there is nothing to print.")
        if working(round.row).filter(table_code__fixture=tables[0].fixture).count() >= MAX_SHEETS:
            raise Rejected(
                "too_many_sheets", f"A round may have {MAX_SHEETS} sheets at once. Switch off its codes first."
            )
        morning = datetime.combine(round.night + timedelta(1), MORNING_AFTER, season.league.zone)
        until = max(morning, grants.in_hours(USUAL_HOURS))
        return [_new_code(match, caller, until) for match in tables]


def _new_code(match: Match, caller: Caller, until: datetime) -> IssuedCode:
    code = Grant(scope=Scope.TABLE_CODE, league=match.season.league, role=Role.SCOREKEEPER, expires_at=until)
    secret = grants.issue(code, caller, Role.ORGANISER)
    match.fixture.codes.create(grant=code)
    return IssuedCode(match, reverse("table-code", args=[secret]), until)


def working(round: Round) -> QuerySet[Grant]:
    return Grant.objects.working().filter(table_code__fixture__round=round, league__archived=False)


def revoke(season: Season, caller: Caller, number: int) -> None:
    """Phones that are scoring through these codes are shut out too."""
    require(caller, season.league)
    grants.revoke(Grant.objects.filter(table_code__fixture__round=find_round(season, number).row))


def opened_by(secret: str) -> TableCode:
    code = grants.find(Scope.TABLE_CODE, secret)
    return get_object_or_404(TableCode.objects.select_related("grant", "fixture__round__season__league"), grant=code)


@transaction.atomic
def start_scoring(code: TableCode, first: UUID | None) -> tuple[Grant, Game]:
    """Starts the game unless it has been started, and gives the code's one scoring link to it."""
    fixture, grant = code.fixture, code.grant
    new = Grant(scope=Scope.SCORING_LINK, league=grant.league, role=Role.SCOREKEEPER, expires_at=grant.expires_at)
    game = playing.start(fixture, Caller(Role.SCOREKEEPER, new.actor), first)
    if not (link := grant.children.filter(game=game).first()):
        link, new.game, new.label = (
            new,
            game,
            f"Round {fixture.round.number}, table {fixture.called_to or fixture.table}",
        )
        grants.issue(link, Caller(Role.SCOREKEEPER, grant.actor, grant.issued_by_id))
    if not link.works:
        raise Http404
    return link, game
