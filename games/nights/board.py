"""Tonight at a glance: who is here, each table's state, and the next thing to do. The page and the API share it."""

from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256
from itertools import combinations
from typing import Literal
from uuid import UUID

from django.db import models
from msgspec import Struct, json, structs

from games.nights import attendance, hall, phones, running
from games.nights.hall import Table, to_finish
from games.nights.models import Night
from games.nights.reports import reporting
from games.nights.reports.reporting import TableReports
from games.people.players import people_of
from games.seasons import calling
from games.seasons.counting import count_of
from games.seasons.schedule import DrawnRound, Match, State, entrants_of, still_in
from games.seasons.standings import listed, standings
from games.venue.clocks import ClockFace
from games.venue.contact import out_of_touch

MOST_LISTED = 300  # of the league's other players; the rest are added by name


class TableState(models.TextChoices):
    CALLING = "calling", "Calling the referee"
    CONFLICT = "conflict", "Scores differ"
    OUT_OF_TOUCH = "out_of_touch", "Out of touch"
    REPORTED = "reported", "Score sent"
    IN_PLAY = "in_play", "In play"
    NOT_STARTED = "not_started", "Not started"
    QUEUED = "queued", "Waiting for a table"
    FINISHED = "finished", "Finished"
    NO_GAME = "no_game", "No game"


class NightSeat(Struct):
    player: UUID
    name: str
    absent: bool
    score: int | None
    won: bool


class NightTable(Struct):
    """`number` is the hall's table. `note` says why there is no game, or what the game is for."""

    fixture: UUID
    state: TableState
    number: int | None
    place_in_queue: int | None
    players: list[NightSeat]
    game: UUID | None
    clock: ClockFace | None
    note: str
    last_heard: datetime | None = None


class NightPlayer(Struct):
    """`entered` is false for someone whom the draw leaves out until an organiser adds them."""

    id: UUID
    name: str
    here: bool
    left: bool
    by_pass: bool
    entered: bool


class NextStep(Struct):
    """`round` is the number to send with `call_round`, and `fixture` the table that needs a `referee`."""

    action: Literal[
        "check_in", "call_round", "pair", "pair_again", "start_clock", "referee", "wait", "playoff", "crown", "close"
    ]
    label: str
    hint: str = ""
    round: int | None = None
    fixture: UUID | None = None


class Tonight(Struct):
    """The first of `steps` is the next thing to do, and the rest are what could be done instead.

    `phones` counts the browsers that run the night without a password.
    """

    version: str
    season: UUID
    season_name: str
    round: int | None
    heading: str
    tables_limit: int | None
    minutes: int | None
    clock: ClockFace | None
    steps: list[NextStep]
    tables: list[NightTable]
    players: list[NightPlayer]
    disputed_games: int
    phones: int


def tonight(night: Night) -> Tonight:
    tables, players = hall.tables(night), players_of(night)
    called = [table.match for table in tables]
    reports, silent = reporting.states(called), out_of_touch(night.league)
    shown = [table_shown(table, reports[table.match.fixture.pk], silent) for table in tables]
    clock = hall.round_clock(night)
    state = Tonight(
        version="",
        season=night.season.pk,
        season_name=night.season.name,
        round=called[-1].fixture.round.number if called else None,
        heading=heading(called),
        tables_limit=night.tables,
        minutes=night.minutes,
        clock=clock,
        steps=list(_steps(night, called, shown, players, clock)),
        tables=shown,
        players=players,
        disputed_games=night.league.games.filter(disputed=True).count(),
        phones=phones.in_use(night.league).count(),
    )
    # A running clock's seconds are no news.
    timeless = [structs.replace(each, clock=each.clock and _stopped(each.clock)) for each in shown]
    news = night.stamp, structs.replace(state, clock=None, tables=timeless)
    state.version = sha256(json.encode(news)).hexdigest()[:16]
    return state


def _stopped(clock: ClockFace) -> ClockFace:
    return structs.replace(clock, seconds_left=0) if clock.running else clock


def heading(called: list[Match]) -> str:
    if not called or called[0].season.is_casual:
        return ""
    return DrawnRound(called[0].fixture.round, called).name


def table_shown(
    table: Table, reports: TableReports | None = None, silent: dict[int, datetime] | None = None
) -> NightTable:
    match, game = table.match, table.match.game
    seats = [
        NightSeat(entrant.person.pk, entrant.person.name, absent, finish.circle if finish else None, won)
        for entrant, absent, finish, won in match.lines
    ]
    heard = silent.get(game.pk) if game and silent else None
    state = _state(table, reports or TableReports(match), bool(heard))
    where = (table.number, table.place_in_queue)
    return NightTable(
        match.fixture.pk, state, *where, seats, game.uuid if game else None, table.clock, _note(match), heard
    )


def _state(table: Table, reports: TableReports, silent: bool) -> TableState:
    if reports.calling:
        return TableState.CALLING
    if reports.state:
        return TableState(reports.state)
    match table.match.state:
        case State.PLAYING:
            return TableState.OUT_OF_TOUCH if silent else TableState.IN_PLAY
        case State.READY:
            return TableState.NOT_STARTED if table.number else TableState.QUEUED
        case State.PLAYED:
            return TableState.FINISHED
    return TableState.NO_GAME


def _note(match: Match) -> str:
    if match.game or to_finish(match):
        return match.lapse or ("For third place" if match.for_third else "")
    if match.season.is_casual:
        return "Not played"
    return "Misses this round" if match.missed else match.state.label


def players_of(night: Night) -> list[NightPlayer]:
    """By name. In a playoff nobody is added, so all count as entered."""
    season, rows = night.season, attendance.by_person(night)
    entered = {each.person.pk for each in still_in(season)}
    anyone = attendance.takes_all_comers(season) or bool(season.playoff_of_id)
    people = {each.pk: each for each in people_of(night.league).order_by("search_name")[:MOST_LISTED]}
    people |= {each.person.pk: each.person for each in entrants_of(night.chosen) if not each.person.erased}
    people |= {person: row.player.person for person, row in rows.items()}
    found = []
    for person in sorted(people.values(), key=lambda each: each.search_name):
        row = rows.get(person.pk)
        marks = (row.here, not row.here, row.by_pass) if row else (False, False, False)
        found.append(NightPlayer(person.pk, person.name, *marks, anyone or person.pk in entered))
    return found


def _steps(
    night: Night, called: list[Match], tables: list[NightTable], players: list[NightPlayer], clock: ClockFace | None
) -> Iterator[NextStep]:
    season, here = night.season, {each.id for each in players if each.here and each.entered}
    for table in tables:
        if table.state in (TableState.CALLING, TableState.CONFLICT):
            names = listed([each.name for each in table.players if not each.absent])
            label = f"Go to table {table.number}" if table.number else "Go to the players"
            yield NextStep("referee", label, f"{table.state.label}: {names}.", fixture=table.fixture)
            break
    if clock and not clock.running:
        yield NextStep("start_clock", "Start the clock", "It starts every table’s clock.")
    left = sum(map(to_finish, called))
    if season.is_casual and not season.ended:
        yield from _casual_steps(called, here, left)
    elif left:
        yield _wait(left)
    elif season.ended:
        kings = listed([row.name for row in standings(night.chosen).kings])
        yield NextStep("close", "End the night", f"King of Kaps: {kings}." if kings else "The season has ended.")
    else:
        yield from _between_rounds(night, here, sum(each.entered for each in players) - len(here), bool(called))


def _wait(left: int) -> NextStep:
    return NextStep("wait", f"{left} game{'s' * (left > 1)} to go", "Results come in by themselves.")


_CHECK_IN = NextStep("check_in", "Who is here?", "Players scan their passes, or you tap their names.")


def _casual_steps(called: list[Match], here: set[UUID], left: int) -> Iterator[NextStep]:
    free, met = calling.free(called, here), calling.meetings(called)
    if any(frozenset(pair) not in met for pair in combinations(free, 2)):
        yield NextStep("pair", "Pair the free players", f"{len(free)} are free. Nobody meets the same player twice.")
        return
    if left:
        yield _wait(left)
    if len(free) > 1:
        yield NextStep("pair_again", "Let them play again", f"The {len(free)} who are free have all met tonight.")
    elif not left:
        yield _CHECK_IN


def _between_rounds(night: Night, here: set[UUID], away: int, played: bool) -> Iterator[NextStep]:
    season, rounds = night.season, count_of(night.season).rounds
    number = running.next_round(season, here)
    may_play_off = not season.is_knockout and len(here) > 1 and any(each.settled for each in rounds)
    playoff = [NextStep("playoff", "Start the playoff", "The top of the table play for the crown.")] * may_play_off
    if number and (len(here) > 1 or (here and season.is_knockout and rounds)):
        drawn = rounds[number - 1] if number <= len(rounds) else None
        name = f"the {drawn.name.lower()}" if drawn and season.is_knockout else f"round {number}"
        hint = f"{len(here)} here" + (f", {away} not here." if away and not season.playoff_of_id else ".")
        if played and season.legs and drawn and drawn.night > season.today:
            yield NextStep("close", "End the night", f"Round {number} is set for {drawn.night.day} {drawn.night:%B}.")
        label = f"Start {name}" if drawn else f"Draw {name}" if season.is_swiss else "Make the draw"
        yield NextStep("call_round", label, hint, number)
        yield from playoff if season.is_swiss else []
    elif number or (not played and any(each.settled < each.tables for each in rounds)):
        yield _CHECK_IN
    elif any(each.settled < each.tables for each in rounds):
        yield NextStep("close", "End the night", "Those who are here have played all their games.")
        yield from playoff
    else:
        yield from playoff
        yield NextStep("crown", "Crown the King of Kaps", "That ends the season.")
