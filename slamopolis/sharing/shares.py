"""The addresses by which a thing is shared: open ones in a public league, and otherwise those of a grant."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import NamedTuple

from django.db import transaction
from django.http import Http404, HttpRequest
from django.urls import reverse

from games.access import grants
from games.access.models import Grant, Grants, Scope
from games.access.network import absolute_url
from games.engine.rejections import Rejected
from games.leagues.models import League, Player
from games.leagues.roles import Role
from games.people.leagues import locked
from games.seasons.changing import require
from games.store.service.callers import Caller
from slamopolis.sharing.things import CALENDARS, EMBEDS, Kind, Thing, find_thing

MAX_SHARES = 500
HEIGHTS = {Kind.REPLAY: 720}  # pixels
USUAL_HEIGHT = 520


class Addresses(NamedTuple):
    """`html` is empty for what cannot be embedded, and `picture` for a calendar."""

    url: str
    html: str
    picture: str


def shares_of(league: League) -> Grants:
    return league.grants.of(Scope.SHARE).working()


def _subject(thing: Thing[object]) -> str:
    return f"{thing.kind} {thing.key}"


def kind_and_key(grant: Grant) -> tuple[str, str]:
    kind, _, key = grant.subject.partition(" ")
    return kind, key


def thing_of(grant: Grant) -> Thing[object]:
    return find_thing(grant.league, *kind_and_key(grant))


def listed(league: League) -> Iterator[tuple[Grant, Thing[object] | None]]:
    """With None for a thing that is gone. Its link is listed still, since a ruling may bring a day's games back."""
    for grant in shares_of(league).order_by("-created_at"):
        thing = None
        with suppress(Http404):
            thing = thing_of(grant)
        yield grant, thing


def grant_for(thing: Thing[object]) -> Grant | None:
    return next(filter(grants.can_be_shown_again, shares_of(thing.league).filter(subject=_subject(thing))), None)


@transaction.atomic
def share(thing: Thing[object], caller: Caller) -> Grant | None:
    """A thing that has a link keeps it. A public league needs none."""
    require(caller, league := locked(thing.league))
    if league.public:
        return None
    if found := grant_for(thing):
        return found
    league.grants.of(Scope.SHARE).working(False).delete()  # no log cites one
    if shares_of(league).count() >= MAX_SHARES:
        raise Rejected("too_many_shares", f"{MAX_SHARES} things are shared already, the limit. Stop sharing one.")
    # Erasing a player deletes the grants that name them.
    player = thing.subject if isinstance(thing.subject, Player) else None
    grant = Grant(scope=Scope.SHARE, league=league, subject=_subject(thing), player=player)
    grants.issue(grant, caller, Role.ORGANISER)
    return grant


def addresses(request: HttpRequest, thing: Thing[object], grant: Grant | None) -> Addresses:
    if grant:
        name = (
            "shared-embed" if thing.kind in EMBEDS else "shared-calendar" if thing.kind in CALENDARS else "shared-recap"
        )
        path = shown = reverse(name, args=[grants.share_secret(grant.pk)])
    else:
        path = thing.page
        shown = reverse("embed", args=[thing.kind, thing.key]) if thing.kind in EMBEDS else path
    url, shown = absolute_url(request, path), absolute_url(request, shown)
    html = _frame(thing, shown) if thing.kind in EMBEDS else ""
    return Addresses(url, html, "" if thing.kind in CALENDARS else f"{shown}picture.png")


def _frame(thing: Thing[object], url: str) -> str:
    """Its title names no player, since the club's site would keep that after an erasure."""
    title, height = escape(f"{thing.league.name}: {thing.kind.label.lower()}"), HEIGHTS.get(thing.kind, USUAL_HEIGHT)
    return f'<iframe src="{escape(url)}" title="{title}" width="100%" height="{height}" style="border:0"></iframe>'
