"""Fixtures as iCalendar: an event for each round, whose id is its season and number, so that it moves with its date."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe
from icalendar import Calendar, Event, vDuration

from games.access.network import absolute_url
from games.access.pages import LeagueRequest, league_page
from games.leagues.models import League, Player
from games.leagues.readers import as_visitor
from games.seasons.models import Fixture, Format, Round
from games.seasons.schedule import Match, State, matches
from slamopolis.recaps.plain import no_html
from slamopolis.recaps.recap import round_name
from slamopolis.sharing.models import NightTime
from slamopolis.sharing.opening import shared
from slamopolis.sharing.things import CALENDARS, Kind, Thing, find_thing

KEPT_FOR = timedelta(days=366)
MOST_ROUNDS = 200  # of those to come, and as many again of those gone by
ROUNDS_WITH_TABLES = 12  # in the league's calendar, from the next one on


def times_of(league: League) -> Callable[[date], NightTime | None]:
    times = {row.day: row for row in league.night_times.all()}
    return lambda day: times.get(day) or times.get(None)


def calendar_of(league: League, player: Player | None, page_url: Callable[[str], str]) -> bytes:
    """Call it as a visitor. `page_url` makes a path into a whole address."""
    today = timezone.localdate(timezone=league.zone)
    scheduled = Round.objects.filter(season__league=league).exclude(season__format=Format.CASUAL)
    scheduled = scheduled.select_related("season__playoff_of").order_by("night", "season", "number")
    # An ended season's remaining rounds will not be played.
    coming = list(scheduled.filter(night__gte=today).exclude(season__ended=True, night__gt=today)[:MOST_ROUNDS])
    rounds = [
        *reversed(scheduled.filter(night__range=(today - KEPT_FOR, today - timedelta(1))).reverse()[:MOST_ROUNDS]),
        *coming,
    ]
    tables = _tables(league, rounds if player else coming[:ROUNDS_WITH_TABLES], player)
    lengths = dict(
        Round.objects.filter(season__in={each.season_id for each in rounds}).values_list("season").annotate(Count("pk"))
    )

    calendar, time_on = _empty(f"{player.name}: {league.name}" if player else league.name), times_of(league)
    for round, turn, turns in _in_turn(rounds):
        if player and not tables[round.pk]:
            continue
        stage = f"{round.season.whole.name}: {round_name(round, lengths[round.season_id])}"
        event = Event()
        event.add("uid", f"{round.season_id}-{round.number}{f'-{player.pk}' if player else ''}@slamopolis")
        event.add("dtstamp", timezone.now())
        event.add("summary", no_html(f"{_table_in_words(tables[round.pk][0])} ({stage})" if player else stage))
        lines = [league.name + (" (simulated)" if league.simulated else ""), *map(_table_in_words, tables[round.pk])]
        event.add("description", "\n".join(map(no_html, lines)))
        event.add("url", page_url(reverse("season-round", args=[league.slug, round.season_id, round.number])))
        _add_times(event, league, round.night, time_on(round.night), turn, turns)
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _empty(name: str) -> Calendar:
    calendar = Calendar()
    for key, value in {"version": "2.0", "prodid": "-//Slamopolis//Fixtures//EN", "method": "PUBLISH"}.items():
        calendar.add(key, value)
    for key in ("name", "x-wr-calname"):
        calendar.add(key, no_html(name))
    calendar.add("refresh-interval", vDuration(timedelta(hours=6)), {"value": "DURATION"})
    return calendar


def _in_turn(rounds: list[Round]) -> Iterator[tuple[Round, int, int]]:
    """Each with its turn among its season's rounds of that night, and their number."""
    nights = defaultdict(list)
    for round in rounds:
        nights[round.season.whole.pk, round.night].append(round)
    for night in nights.values():
        night.sort(key=lambda round: (bool(round.season.playoff_of_id), round.number))
        yield from ((round, turn, len(night)) for turn, round in enumerate(night))


def _add_times(event: Event, league: League, day: date, time: NightTime | None, turn: int, turns: int) -> None:
    """With no time it is an all-day event. The rounds of one night share its hours equally."""
    if not time:
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(1))
        event.add("transp", "TRANSPARENT")
        return
    starts, ends = (datetime.combine(day, each, league.zone).astimezone(UTC) for each in (time.starts, time.ends))
    minutes = max((ends - starts) // timedelta(minutes=1), turns)
    event.add("dtstart", starts + timedelta(minutes=minutes * turn // turns))
    event.add("dtend", starts + timedelta(minutes=minutes * (turn + 1) // turns))
    if time.place:
        event.add("location", no_html(time.place))


def _tables(league: League, rounds: list[Round], player: Player | None) -> dict[int, list[Match]]:
    """By round. A player's are those that they are to play, or did."""
    fixtures, found = Fixture.objects.filter(round__in=rounds), defaultdict(list)
    if player:
        entered = Q(seats__entrant__player=player) | Q(seats__entrant__player__merged_into=player)
        fixtures = Fixture.objects.filter(pk__in=list(fixtures.filter(entered).values_list("pk", flat=True)))
    for season in league.seasons.filter(pk__in=fixtures.values("round__season")):
        for match in matches(season, fixtures.filter(round__season=season)):
            plays = player and any(line.entrant.person == player and not line.absent for line in match.lines)
            if match.state != State.OFF and match.seats and (plays or not player):
                found[match.fixture.round_id].append(match)
    return found


def _table_in_words(match: Match) -> str:
    names = [line.entrant.person.name for line in match.lines if not line.absent]
    if match.state in (State.BYE, State.WALKOVER):
        return f"{names[0]} has a {match.state.label.lower()}"
    return " v ".join(names + ["a winner to come"] * (match.state == State.WAITING))


def _feed(request: HttpRequest, thing: Thing[Any]) -> HttpResponse:
    player = thing.subject.person if thing.kind == Kind.PLAYER_CALENDAR else None
    content = calendar_of(thing.league, player, lambda path: absolute_url(request, path))
    return HttpResponse(content, content_type="text/calendar; charset=utf-8")


shared_calendar = shared(CALENDARS)(_feed)


@require_safe
@league_page()
def calendar(request: LeagueRequest, player: UUID | None = None) -> HttpResponse:
    with as_visitor(request.league):
        return _feed(
            request, find_thing(request.league, Kind.PLAYER_CALENDAR if player else Kind.CALENDAR, str(player))
        )
