"""Writes a destination's next post from the league's feed, with the names that a visitor would see."""

from datetime import date, timedelta
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from games.leagues.models import League
from games.leagues.readers import as_visitor
from games.store.log.models import Game, Status
from games.store.projector.reading import with_seats
from slamopolis.feed import reading
from slamopolis.feed.models import ChangeKind
from slamopolis.feed.reading import Change
from slamopolis.posts.models import Destination
from slamopolis.recaps.plain import plain_name
from slamopolis.recaps.recap import recap_of, result_of
from slamopolis.recaps.text import result_in_words, text_of

MOST_RESULTS = 10
MOST_READ = 500  # of the latest changes. Older ones are no longer news.
NEWS_FOR = timedelta(days=2)

_OF_RESULTS = (ChangeKind.ENDED, ChangeKind.CORRECTED, ChangeKind.VOIDED)


class Post(NamedTuple):
    """`progress` is what to store in the destination once it has been sent. With no body there is nothing to send."""

    progress: dict[str, object]
    title: str = ""
    body: str = ""


def next_post(destination: Destination) -> Post | None:
    league = destination.league
    with as_visitor(league):
        if destination.test_due:
            wanted = [name for name in ("results", "recaps") if getattr(destination, name)]
            body = f"Slamopolis will post this league’s {' and '.join(wanted)} here."
            return Post({"test_due": False}, _title(league, "Test"), body)
        if (last := reading.latest(league)) and last.place > destination.place:
            return _results(destination, last.place)
        if destination.recap_due and not reading.is_playing(league):
            return _recap(league, destination.recap_due)
    return None


def _title(league: League, what: str) -> str:
    return f"{what}{' (simulated)' * league.simulated}: {plain_name(league.name)}"


def _results(destination: Destination, until: int) -> Post:
    """An import is not news, and nor is a game of someone who has since been erased."""
    league, now = destination.league, timezone.now()
    runs = league.feed.filter(last__range=(destination.place + 1, until), kind__in=_OF_RESULTS, imported=False)
    recent = reversed(runs.filter(at__gt=now - NEWS_FOR).order_by("-last")[:MOST_READ])
    changes = [Change(run, run.first + each) for run in recent for each in range(run.size)]
    games = {game.uuid: game for game in with_seats(reading.games_of(league, changes))}
    news: dict[Game, str] = {}  # each with its first change, so that one corrected before it is posted is just a result
    for change in changes:
        if (game := games.get(change.subject)) and not any(seat.player.erased for seat in game.seats.all()):
            news.setdefault(game, change.run.kind)

    progress: dict[str, object] = {"place": until}
    played = [
        game.played_at for game, kind in news.items() if kind == ChangeKind.ENDED and now - game.played_at < NEWS_FOR
    ]
    if destination.recaps and played:
        night = timezone.localdate(max(played), league.zone)
        if night > (destination.recap_posted or date.min):
            progress["recap_due"] = night
    lines = [line for game, kind in news.items() if destination.results and (line := _line(game, kind))]
    if len(lines) > MOST_RESULTS:
        lines = [*lines[-MOST_RESULTS:], f"And {len(lines) - MOST_RESULTS} more."]
    if lines and settings.SITE_URL:
        lines.append(settings.SITE_URL + league.get_absolute_url())
    return Post(progress, _title(league, "Results"), "\n".join(lines))


def _line(game: Game, kind: str) -> str:
    label = " (simulated)" * (game.simulated and not game.league.simulated)  # a simulated league's title says so
    if game.status == Status.FINISHED:
        return f"{'Result' if kind == ChangeKind.ENDED else 'Corrected'}: {result_in_words(result_of(game))}{label}"
    if game.status == Status.VOID and kind != ChangeKind.ENDED:
        return f"Voided: {' v '.join(plain_name(seat.name) for seat in game.seats.all())}{label}"
    return ""


def _recap(league: League, night: date) -> Post | None:
    """None while the night's statistics are being counted."""
    recent = timezone.localdate(timezone=league.zone) - night <= NEWS_FOR
    if not (recap := recap_of(league, night) if recent else None):
        return Post({"recap_due": None})
    if recap.counting:
        return None
    url = settings.SITE_URL and settings.SITE_URL + reverse("recap", args=[league.slug, night])
    title, _, body = text_of(recap, url).partition("\n")
    return Post({"recap_due": None, "recap_posted": night}, title, body.strip())
