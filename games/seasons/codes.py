"""The QR codes of a round's sheet. Each lets one table start and score its fixture's game, with no account."""

from datetime import datetime, time, timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from games.access import links
from games.access.models import ScoringLink
from games.engine.log.entries import Actor
from games.engine.rejections import Rejected
from games.leagues.models import Membership
from games.leagues.roles import Role
from games.leagues.secrets import digest_of, new_secret
from games.seasons import keeping, playing
from games.seasons.changing import changing, require
from games.seasons.models import Season, TableCode
from games.seasons.schedule import Match, find_round
from games.store.service.callers import Caller

MORNING_AFTER = time(6)
MAX_SHEETS = 20


class Slip(NamedTuple):
    """`path` cannot be had again, as only its digest is kept."""

    match: Match
    path: str
    expires_at: datetime


def issue(season: Season, caller: Caller, number: int) -> list[Slip]:
    """A code for each table that has still to finish. Those of earlier sheets go on working."""
    with changing(season, caller):
        card = find_round(season, number)
        tables = [match for match in card.matches if not match.settled]
        if not tables:
            raise Rejected("round_finished", "Every table of this round has finished, so there is nothing to print.")
        if working().filter(fixture=tables[0].fixture).count() >= MAX_SHEETS:
            raise Rejected("too_many_sheets", f"A round may have {MAX_SHEETS} sheets at once. Revoke its codes first.")
        morning = datetime.combine(card.night + timedelta(1), MORNING_AFTER, season.league.zone)
        until = max(morning, links.in_hours(links.USUAL_HOURS))
        return [_slip(match, caller, until) for match in tables]


def _slip(match: Match, caller: Caller, until: datetime) -> Slip:
    secret = new_secret()
    match.fixture.codes.create(digest=digest_of(secret), issued_by_id=caller.account, expires_at=until)
    return Slip(match, reverse("table-code", args=[secret]), until)


def working() -> QuerySet[TableCode]:
    """A code lasts no longer than the role of the organiser who printed it."""
    league = "fixture__round__season__league"
    organisers = Membership.objects.filter(league=OuterRef(league), account=OuterRef("issued_by"), role=Role.ORGANISER)
    in_time = TableCode.objects.filter(expires_at__gt=timezone.now(), **{f"{league}__archived": False})
    return in_time.filter(Q(issued_by=None) | Exists(organisers))


def revoke(season: Season, caller: Caller, number: int) -> None:
    """Phones that are scoring through these codes are shut out too."""
    require(caller, season.league)
    with transaction.atomic():
        keeping.lock(season)
        codes = TableCode.objects.filter(fixture__round=find_round(season, number).row)
        links.revoke(ScoringLink.objects.filter(table_codes__in=codes))
        codes.delete()


def opened_by(secret: str) -> TableCode:
    return get_object_or_404(working().select_related("fixture__round__season__league"), digest=digest_of(secret))


def sit_down(code: TableCode, first: UUID | None) -> ScoringLink:
    """Starts the game unless it has been started, and gives the code's one scoring link to it."""
    fixture, link_id = code.fixture, uuid4()
    with transaction.atomic():
        keeping.lock(fixture.round.season)
        if not TableCode.objects.filter(pk=code.pk).exists():
            raise Http404
        game = playing.start(fixture, Caller(Role.SCOREKEEPER, Actor("link", link_id)), first)
        link = code.links.filter(game=game).first() or code.links.create(
            id=link_id,
            game=game,
            label=f"Round {fixture.round.number}, table {fixture.table}",
            digest=digest_of(new_secret()),
            issued_by_id=code.issued_by_id,
            expires_at=code.expires_at,
        )
    if not link.works:
        raise Http404
    return link
