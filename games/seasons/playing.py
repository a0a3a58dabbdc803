"""Giving a fixture its game: a new one, a stored one or a result alone. A result can also stand with no fixture."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import NamedTuple
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from games.access import grants
from games.access.models import Grant
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.roles import Role
from games.seasons.changing import changing, note_play
from games.seasons.models import FIRST_DAY, Fixture
from games.seasons.schedule import Match, State, match_of
from games.store.log.models import Game, Status
from games.store.projector.models import Seat
from games.store.projector.reading import players, with_seats
from games.store.service.callers import Caller
from games.store.service.results import placings
from games.store.service.starting import store_result
from games.venue.starting import from_toss, start_with_tubes

_NOT_READY = {
    State.WAITING: "This match is waiting for an earlier result.",
    State.PLAYING: "This match’s game is in play.",
    State.PLAYED: "This match has a result already.",
    State.BYE: "This match is a bye.",
    State.WALKOVER: "This match is a walkover.",
    State.OFF: "Nobody is left to play this match.",
}


class Result(NamedTuple):
    """`day` is by the league's clock, and today if none."""

    names: Sequence[str]
    scores: Sequence[int | None]
    ranks: Sequence[int | None]
    day: date | None = None


def enter_result(league: League, caller: Caller, result: Result) -> Game:
    placed, played_at = placings(result.names, result.scores, result.ranks), _moment(league, result.day)
    return store_result(league, caller, result.names, placed, played_at)


def _moment(league: League, day: date | None) -> datetime:
    """An earlier day's game is put at noon, which is on that day whatever the clocks did."""
    now = timezone.localtime(timezone=league.zone)
    if day is None or day == now.date():
        return now
    if not FIRST_DAY <= day < now.date():
        raise Rejected("bad_date", f"A result’s date must be from {FIRST_DAY.year} to today.")
    return datetime.combine(day, time(12), league.zone)


def start(fixture: Fixture, caller: Caller, first: UUID | None = None) -> Game:
    """`first` won the toss, and play goes round the table from them. Whoever asks second gets the same game."""
    season = fixture.round.season
    with changing(season, caller, Role.SCOREKEEPER):
        match = match_of(fixture)
        if match.game:
            return match.game
        require_ready(match)
        people = [entrant.person for entrant in match.present]
        at = next((at for at, person in enumerate(people) if first in (None, person.pk)), None)
        if at is None:
            raise Rejected("not_at_table", "The winner of the toss must be one of this match’s players.")
        names = [people[seat].name for seat in from_toss(len(people), at)]
        return _give(match, start_with_tubes(season.league, caller, names, season.tube_size))


def record(fixture: Fixture, caller: Caller, result: Result) -> Game:
    season = fixture.round.season
    with changing(season, caller, Role.SCOREKEEPER):
        match = match_of(fixture)
        require_ready(match)
        return _give(match, enter_result(season.league, caller, result))


def attach(fixture: Fixture, caller: Caller, game: Game) -> None:
    """For a game that was started from the league's own page, or imported."""
    season = fixture.round.season
    with changing(season, caller, Role.SCOREKEEPER):
        match = match_of(fixture)
        if match.game == game:
            return
        require_ready(match)
        if game.league_id != season.league_id or game.status == Status.VOID:
            raise Rejected("wrong_game", "A match needs one of the league’s games that is not void.")
        _give(match, game)


def detach(fixture: Fixture, caller: Caller) -> None:
    """The game stays in the league, but no longer counts in this season's table."""
    with changing(fixture.round.season, caller):
        grants.revoke(Grant.objects.filter(parent__table_code__fixture=fixture))
        Fixture.objects.filter(pk=fixture.pk).update(game=None)


def mark_absent(fixture: Fixture, caller: Caller, player: UUID, absent: bool = True) -> None:
    """For one fixture only. The others play on without them, or whoever is left has a walkover."""
    with changing(fixture.round.season, caller):
        match = match_of(fixture)
        if match.game:
            raise Rejected("fixture_not_ready", _NOT_READY[match.state])
        if not (seats := [seat.pk for seat in match.seats if seat.entrant.person.pk == player]):
            raise Rejected("not_at_table", "That player is not in this match.")
        fixture.seats.filter(pk__in=seats).update(absent=absent)


def candidates(match: Match, most: int = 8) -> list[Game]:
    """The latest games between exactly this fixture's players that no fixture has."""
    # By their seats alone: given the league too, SQLite goes through all of its games.
    games = Game.objects.filter(fixture=None).exclude(status=Status.VOID)
    for person in (entrant.person for entrant in match.present):
        games = games.filter(pk__in=Seat.objects.filter(player__in=[person, *person.aliases.all()]).values("game"))
    latest = with_seats(games).order_by("-played_at", "-id")[: 5 * most]
    return [game for game in latest if len(game.player_ids) == len(match.present)][:most]


def require_ready(match: Match) -> None:
    if match.state != State.READY:
        raise Rejected("fixture_not_ready", _NOT_READY[match.state])


def _give(match: Match, game: Game) -> Game:
    if {player.person.pk for player in players(game)} != {entrant.person.pk for entrant in match.present}:
        raise Rejected("wrong_players", "That game is not between this match’s players.")
    try:
        with transaction.atomic():
            Fixture.objects.filter(pk=match.fixture.pk).update(game=game)
    except IntegrityError:
        raise Rejected("game_taken", "That game belongs to another match.") from None
    note_play(match.season)
    return game
