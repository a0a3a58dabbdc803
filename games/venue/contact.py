"""The scoring phones' contact with the server: their moves, and whether they are still heard from."""

from datetime import datetime, timedelta
from hashlib import sha256
from typing import Annotated
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe
from msgspec import Meta, Struct

from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.engine.messages import TimeUp, Undo
from games.engine.sync.exchange import HandOver, Push
from games.leagues.models import League
from games.leagues.roles import Role
from games.scoring import syncing
from games.scoring.views import answering
from games.store.log.models import Status
from games.venue import clocks
from games.venue.live import tagged
from games.venue.models import Contact

SILENCE = timedelta(seconds=30)  # an open page calls every ten


class Heartbeat(Struct, forbid_unknown_fields=True):
    """`scored` says that the device has entered a move since its last call, and `leaving` that it closes the page
    with nothing unsent."""

    device: Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z")]
    scored: bool = False
    leaving: bool = False


class SilentTables(Struct):
    """`since` is a time of day in the league's zone, by game."""

    version: str
    since: dict[UUID, str]


def out_of_touch(league: League) -> dict[int, datetime]:
    """When each game in play whose phone has fallen silent was last heard from, by the game's primary key."""
    return dict(_silent(league).values_list("game", "heard_at"))


def _silent(league: League) -> QuerySet[Contact]:
    return Contact.objects.filter(
        game__league=league, game__status=Status.PLAYING, heard_at__lt=timezone.now() - SILENCE
    )


@require_POST
@gzip_page  # a whole log shrinks tenfold, and holds no secret
@game_page(Role.SCOREKEEPER)
def sync(request: GameRequest) -> HttpResponse:
    def answer(sent: Push | HandOver) -> object:
        may_place_call = any(isinstance(write, TimeUp | Undo) for write in sent.writes)
        has_clock = may_place_call and clocks.may_ring(request.game, request.caller)
        if isinstance(sent, Push):
            return syncing.exchange(request.game, request.caller, sent, has_clock)
        syncing.take_over(request.game, request.caller, sent, has_clock)
        return {}

    return answering(request, Push | HandOver, answer)


@require_POST
@game_page(Role.SCOREKEEPER)
def hear(request: GameRequest) -> HttpResponse:
    """The table is the device that last scored, so that a second one with the page open hides no silence."""

    def answer(beat: Heartbeat) -> object:
        own = Contact.objects.filter(game=request.game, device=beat.device)
        if beat.leaving:
            own.delete()
        elif not own.update(heard_at=timezone.now()):
            claim = Contact.objects.update_or_create if beat.scored else Contact.objects.get_or_create
            claim(game=request.game, defaults={"device": beat.device, "heard_at": timezone.now()})
        return {}

    return answering(request, Heartbeat, answer)


@require_safe
@league_page(Role.REFEREE)
def silent_tables(request: LeagueRequest) -> HttpResponse:
    heard = _silent(request.league).order_by("game").values_list("game__uuid", "heard_at")
    since = {game: _time_of_day(timezone.localtime(at)) for game, at in heard}
    version = sha256(repr(since).encode()).hexdigest()[:16]
    return tagged(request, version, lambda: SilentTables(version, since))


def _time_of_day(at: datetime) -> str:
    return f"{at:%H:%M}" if at.date() == timezone.localdate() else f"{at.day} {at:%b, %H:%M}"
