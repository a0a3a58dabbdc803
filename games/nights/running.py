"""A night from its start to its end: opening it, its rounds, the playoff and the crown."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, count
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.nights import attendance, hall, phones, timing
from games.nights.hall import changing_night, to_finish
from games.nights.models import MAX_TABLES, Night
from games.seasons import calling, drawing, entries, organising, playoffs
from games.seasons.changing import changing, require
from games.seasons.codes import MORNING_AFTER
from games.seasons.counting import count_of, games_of
from games.seasons.models import MAX_SWISS_ROUNDS, Format, Season
from games.seasons.schedule import DrawnRound, Match, State, entrants_of, find_round, still_in
from games.store.service.callers import Caller
from games.venue.clocks import MAX_MINUTES

AT_LEAST = timedelta(hours=12)


def seasons_to_play(league: League) -> QuerySet[Season]:
    """An open season needs no choosing: it counts a casual night's games by their dates."""
    return league.seasons.filter(ended=False, playoff_of=None).exclude(format__in=[Format.OPEN, Format.CASUAL])


@transaction.atomic
def open_night(
    league: League, caller: Caller, season: Season | None, tables: int | None = None, minutes: int | None = None
) -> Night:
    """With no season, or an open one, it is a casual night. Opening the same night again keeps who is here."""
    require(caller, league)
    _check(tables, minutes)
    League.objects.select_for_update(no_key=True).filter(pk=league.pk).exists()
    season = season.whole if season and (season.scheduled or season.playoff) else None
    last = hall.latest(league)
    if last and last.is_on:
        if last.chosen == season or (not season and last.chosen.is_casual):
            return last
        raise Rejected("night_on", f"Tonight is {last.chosen} already. End that night first.")
    phones.stop(league)
    same_evening = bool(last and timezone.now() < last.ends_at)
    if last and not last.closed:
        _wind_up(last, caller)
    if not same_evening:
        Night.objects.filter(league=league).delete()
    if not season and last and same_evening and last.chosen.is_casual:
        organising.reopen_season(season := last.chosen, caller)
    season = season or _casual_season(league, caller)
    with changing(season, caller):
        if season.is_casual:
            season.rounds.update(called=True)
        morning = datetime.combine(season.today + timedelta(1), MORNING_AFTER, league.zone)
        ends_at = max(morning, timezone.now() + AT_LEAST)
        night = Night(league=league, chosen=season, ends_at=ends_at, tables=tables, minutes=minutes)
        night.save()
    return hall.find_night(league)


def _casual_season(league: League, caller: Caller) -> Season:
    today = timezone.localdate(timezone=league.zone)
    stem, taken = f"Casual night, {today.day} {today:%b %Y}", set(league.seasons.values_list("name", flat=True))
    name = next(each for each in chain([stem], (f"{stem} ({n})" for n in count(2))) if each not in taken)
    settings = {"name": name, "format": Format.CASUAL, "starts_on": today}
    last = league.games.exclude(tube_size=None).order_by("-played_at").first()
    return organising.create_season(league, caller, settings | ({"tube_size": last.tube_size} if last else {}))


def _check(tables: int | None, minutes: int | None) -> None:
    if tables is not None and not 1 <= tables <= MAX_TABLES:
        raise Rejected("bad_tables", f"A night can be limited to 1 to {MAX_TABLES} tables.")
    if minutes is not None and not 1 <= minutes <= MAX_MINUTES:
        raise Rejected("bad_minutes", f"A clock runs for 1 to {MAX_MINUTES} minutes.")


def change(night: Night, caller: Caller, tables: int | None, minutes: int | None) -> None:
    """With fewer tables, those who are seated play on."""
    _check(tables, minutes)
    with changing_night(night, caller):
        night.tables = tables
        timing.set_minutes(night, minutes)


@transaction.atomic
def close(night: Night, caller: Caller) -> None:
    """Games in play go on, and unplayed fixtures wait for another night."""
    with changing_night(night, caller):
        night.closed = True
    phones.stop(night.league)
    _wind_up(night, caller)


def _wind_up(night: Night, caller: Caller) -> None:
    season = night.season
    with changing(season, caller, even_ended=True):
        unfinished = attendance.reported(calling.called(season))
        for part in {season, night.chosen}:
            calling.release(part)
        night.times.all().delete()
    if not night.chosen.is_casual or unfinished:
        return
    if not games_of(night.chosen).exists():
        organising.delete_season(night.chosen, caller)
    else:
        with suppress(Rejected):  # a game is still in play
            organising.end_season(night.chosen, caller)


def next_round(season: Season, here: Collection[UUID]) -> int | None:
    """The first round with something left for those who are here, or else the next to be drawn."""
    rounds = season.rounds.count()
    for round in _unfinished(season):
        # A Swiss or a knockout cannot go on until its round is settled, if only by walkovers.
        blocks = season.is_knockout or (season.is_swiss and round.number == rounds)
        if any(to_finish(match) and (blocks or _can_play(match, here)) for match in round.matches):
            return round.number
    more = rounds < (season.swiss_rounds or MAX_SWISS_ROUNDS) if season.is_swiss else not rounds
    return rounds + 1 if more else None


def _unfinished(season: Season) -> Iterator[DrawnRound]:
    return (find_round(season, each.number) for each in count_of(season).rounds if each.settled < each.tables)


def _can_play(match: Match, here: Collection[UUID]) -> bool:
    return match.state == State.PLAYING or sum(each.person.pk in here for each in match.present) > 1


def call_round(night: Night, caller: Caller, number: int) -> None:
    """Draws round `number` if it needs drawing, and sends it to the tables. If that is done already, it stands."""
    season, here = night.season, attendance.here(night)
    require(caller, night.league)
    if season.is_casual:
        raise Rejected("no_draw", "A casual night has no rounds. Pair the players who are free.")
    if _is_called(season, number):
        return
    if any(map(to_finish, calling.called(season))):
        raise Rejected("round_unfinished", "Every table needs a result before the next round.")
    if number != next_round(season, here):
        raise Rejected("not_next_round", f"Round {number} is not the next for the players who are here.")
    _draw(night, caller, number, here)
    if season.legs:  # a new draw's first round may have no game for those who are here
        number = next_round(season, here) or number
    with changing_night(night, caller):
        if _is_called(season, number):
            return
        timing.reset(night)
        night.save()
        calling.release(night.chosen)
        now, round = attendance.here(night), find_round(season, number)
        calling.call(season, caller, number, now, attendance.reported(round.matches))
        for person in now - here:  # they came while it was being drawn
            calling.arrive(season, person, now)


def _is_called(season: Season, number: int) -> bool:
    return season.rounds.filter(number=number, called=True).exists()


def _draw(night: Night, caller: Caller, number: int, here: set[UUID]) -> None:
    season, drawn = night.season, night.season.rounds.count()
    playing = here if attendance.takes_all_comers(season) else here & {each.person.pk for each in still_in(season)}
    if len(playing) < (2 if number > drawn or season.is_swiss else 1):
        raise Rejected("too_few_players", "Check in at least two of the season’s players first.")
    if attendance.takes_all_comers(season):
        _enter_all(night, caller, here)
    away = {each.person.pk for each in still_in(season)} - here
    if number <= drawn:
        if season.is_swiss and number == drawn and _drawn_for_others(find_round(season, number), playing):
            with transaction.atomic():
                drawing.take_back(season, caller, number)
                _draw(night, caller, number, here)
    elif season.is_knockout:
        with changing(season, caller):
            out = [each.pk for each in entrants_of(season) if each.person.pk in away]
            season.entrants.filter(pk__in=out).update(withdrawn=True, missed_play=False)
            drawing.draw(season, caller)
    else:
        drawing.draw(season, caller, number, away)
        if season.is_swiss:
            drawing.move_night(season, caller, number, season.today)


def _drawn_for_others(round: DrawnRound, here: set[UUID]) -> bool:
    """A Swiss round that was drawn ahead is drawn again for those who came, unless play has begun."""
    expected = {each.person.pk for match in round.matches for each in match.present}
    return expected != here and not round.begun and not attendance.reported(round.matches)


def _enter_all(night: Night, caller: Caller, here: set[UUID]) -> None:
    """Seeded in the order that they came."""
    rows = attendance.by_person(night)
    entries.enter(night.season, caller, [row.player.person.name for person, row in rows.items() if person in here])


def pair(night: Night, caller: Caller, again: bool = False) -> None:
    with changing_night(night, caller):
        if not night.season.is_casual:
            raise Rejected("not_casual", "Only a casual night is paired as players come free.")
        _enter_all(night, caller, here := attendance.here(night))
        calling.pair_casually(night.season, caller, here, again)


def take_back(night: Night, caller: Caller, number: int) -> None:
    """Undoes `call_round` or `pair`, which made round `number`."""
    with changing_night(night, caller):
        tables = [match for match in calling.called(night.season) if match.fixture.round.number >= number]
        if not tables or any(match.fixture.round.number > number for match in tables):
            raise Rejected("not_called", f"Round {number} is not the one being played.")
        if attendance.reported(tables):
            raise Rejected("play_begun", "A score has been sent, so the round stands.")
        calling.take_back(night.season, caller)


def start_playoff(night: Night, caller: Caller, plan: playoffs.Plan) -> None:
    """Between the top of those who are here. Its first round is called at once."""
    with changing_night(night, caller):
        if night.season.playoff_of_id:
            return
        if any(map(to_finish, calling.called(night.season))):
            raise Rejected("round_unfinished", "Every table needs a result before the playoff.")
        away = {place.player for place in count_of(night.chosen).places} - attendance.here(night)
        playoffs.draw(night.chosen, caller, replace(plan, without=away))
        call_round(hall.find_night(night.league), caller, 1)
        night.seconds_run, night.running_since = 0, None


def crown(night: Night, caller: Caller) -> None:
    with changing_night(night, caller):
        if any(map(to_finish, calling.called(night.season))):
            raise Rejected("round_unfinished", "Every table needs a result before the season ends.")
        organising.end_season(night.season, caller)
