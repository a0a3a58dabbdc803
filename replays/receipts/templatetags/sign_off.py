"""What other apps' pages show of sign-offs."""

from datetime import timedelta
from itertools import islice
from typing import Any

from django import template
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from games.leagues.models import League
from games.store.log.keys import ListedKey, listed_keys
from games.store.log.models import Game, Status
from games.store.projector.models import Seat
from games.store.projector.reading import with_seats
from games.store.service.callers import Caller
from replays.receipts.models import SignOff, last_change
from replays.receipts.signing_off import SeatStatus, seat_statuses, why_sign_off_refused

register = template.Library()

ASKED_FOR = timedelta(days=7)


@register.simple_tag
def signing_keys() -> list[ListedKey]:
    return listed_keys()


@register.filter
def is_foreign(sign_off: SignOff) -> bool:
    return sign_off.signed.signer not in [key.fingerprint for key in listed_keys()]


@register.simple_tag
def awaited_seat(game: Game, caller: Caller) -> SeatStatus | None:
    """The caller, if the game waits for them to confirm it."""
    if not (caller.account or caller.by_pass) or why_sign_off_refused(game):
        return None
    return next((each for each in seat_statuses(game) if each.is_for(caller) and not each.sign_off), None)


@register.inclusion_tag("receipts/awaiting.html")
def games_to_confirm(league: League, caller: Caller) -> dict[str, Any]:
    """The caller's games of the last week that they have not confirmed, and any whose sign-off was voided."""
    if not caller.account or not caller.is_member or league.archived:
        return {}
    own = list(league.players.filter(Q(account=caller.account) | Q(merged_into__account=caller.account)))
    finished = league.games.filter(status=Status.FINISHED)
    seated = Seat.objects.filter(game=OuterRef("pk"), player__in=own)
    confirmed = SignOff.objects.filter(game=OuterRef("pk"), entries=OuterRef("version"), player__in=own)
    waiting = with_seats(finished.filter(Exists(seated), ~Exists(confirmed))).order_by("-played_at")
    signed = SignOff.objects.filter(game=OuterRef("pk"), player__in=own).order_by("-entries").values("entries")[:1]
    ruled_since = waiting.annotate(signed=Subquery(signed)).filter(signed__isnull=False)
    again = list(islice((game for game in ruled_since if game.signed < last_change(game)), 5))
    recent = waiting.filter(~Exists(signed), played_at__gte=timezone.now() - ASKED_FOR)
    return {"games": [(game, True) for game in again] + [(game, False) for game in recent[:3]]}
