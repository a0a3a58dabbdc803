"""What one player needs to know now. The page and the API both read it from here."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.rejections import Rejected
from games.leagues.models import Player
from games.leagues.roles import Role
from games.nights import attendance, hall
from games.nights.models import Night
from games.nights.reports import reporting
from games.nights.reports.reporting import Said, TableReports
from games.people.merging import seats_of
from games.people.players import rows_of
from games.seasons import playing
from games.seasons.models import Fixture, Season
from games.seasons.schedule import Match, State, matches
from games.seasons.standings import Row, standings
from games.store.log.models import Game, Status
from games.store.projector.models import Seat
from games.store.projector.reading import with_seats
from games.store.service.callers import Caller
from replays.agreements import agreeing
from replays.agreements.agreeing import Waiting
from replays.receipts.models import SignOff
from slamopolis.mynight.version import LATEST_GAMES, version_of

ASKED_FOR = timedelta(days=7)  # how long a game asks to be signed off


class HeadToHead(NamedTuple):
    """The finished games that both sat in, by who came out ahead."""

    opponent: Player
    won: int
    drawn: int
    lost: int


@dataclass
class OwnGame:
    game: Game
    seat: Seat
    sign_off: SignOff | None  # the one that stands
    correction: Waiting | None

    @property
    def outcome(self) -> str:
        if self.game.status != Status.FINISHED:
            return self.game.status
        if self.seat.rank != 1:
            return "lost"
        return "won" if sum(seat.rank == 1 for seat in self.game.seats.all()) == 1 else "drew"

    @property
    def may_sign_off(self) -> bool:
        return self.game.status == Status.FINISHED and not self.sign_off and not self.game.league.archived

    @property
    def has_review(self) -> bool:
        return self.game.status == Status.FINISHED and self.game.moves > 0

    @property
    def being_corrected(self) -> bool:
        return bool(self.correction and not self.correction.row.declined_by)

    @property
    def is_recent(self) -> bool:
        return timezone.now() - self.game.played_at < ASKED_FOR


class Place(NamedTuple):
    season: Season
    row: Row
    among: int


class MyNight:
    def __init__(self, player: Player, caller: Caller) -> None:
        self.player, self.caller, self.league = player, caller, player.league
        self.today = timezone.localdate(timezone=self.league.zone)

    @cached_property
    def tonight(self) -> Night | None:
        return hall.current(self.league)

    @cached_property
    def here(self) -> bool | None:
        """None unless a night is on."""
        if not self.tonight:
            return None
        return bool((said := attendance.of(self.tonight, self.player)) and said.here)

    @property
    def left_out(self) -> bool:
        return bool(self.tonight and self.here and attendance.is_left_out(self.tonight, self.player))

    @cached_property
    def version(self) -> str:
        return version_of(self.player)

    @cached_property
    def _fixtures(self) -> list[Match]:
        """Those of the seasons in play that have no result yet, or are today's."""
        own = Fixture.objects.filter(seats__entrant__player__in=rows_of(self.player), seats__vacated=False)
        own = own.filter(
            ~Q(game__status=Status.FINISHED) | Q(round__night=self.today) | Q(round__season__format="knockout")
        )
        seasons = self.league.seasons.filter(ended=False, pk__in=own.values("round__season"))
        found = [match for season in seasons for match in matches(season, own.filter(round__season=season).distinct())]
        return [match for match in found if self._plays_in(match)]

    def _plays_in(self, match: Match) -> bool:
        return any(each.person == self.player for each in match.present)

    @cached_property
    def _called(self) -> hall.Table | None:
        table = hall.table_of(self.tonight, self.player) if self.tonight else None
        return table if table and self._plays_in(table.match) else None

    @property
    def seat(self) -> hall.Table | None:
        """Where in the hall `match` is played. With no night on, that is the fixture's own table."""
        if not self.match:
            return None
        if self._called and self._called.match is self.match:
            return self._called
        return hall.Table(self.match, self.match.fixture.table)

    @cached_property
    def match(self) -> Match | None:
        """The fixture that they are playing, or else today's next, or else one left over from an earlier night.

        While a night is on, a fixture waits until the organiser calls it.
        """
        if self._called and hall.to_finish(self._called.match):
            return self._called.match
        due = [each for each in self._fixtures if each.state in (State.READY, State.PLAYING)]
        due = [each for each in due if each.game or (each.fixture.round.night <= self.today and not self.tonight)]
        return min(due, key=lambda each: (not each.game, each.fixture.round.night != self.today), default=None)

    @cached_property
    def upcoming(self) -> Match | None:
        later = [each for each in self._fixtures if each.state == State.READY and each.fixture.round.night > self.today]
        return min(later, key=lambda each: each.fixture.round.night, default=None)

    @cached_property
    def has_bye(self) -> bool:
        if self.tonight:
            latest = [self._called.match] if self._called and not self.tonight.season.is_casual else []
        else:
            latest = [each for each in self._fixtures if each.fixture.round.night == self.today][-1:]
        return any(each.state in (State.BYE, State.WALKOVER) for each in latest)

    @cached_property
    def table(self) -> TableReports | None:
        return reporting.states([self.match])[self.match.fixture.pk] if self.match else None

    @property
    def own_report(self) -> Said | None:
        return self.table.said_by(self.player.pk) if self.table else None

    @property
    def other_reports(self) -> list[Said]:
        return [each for each in self.table.reports if each.by != self.player] if self.table else []

    @cached_property
    def opponents(self) -> list[HeadToHead]:
        present = self.match.present if self.match else []
        return [self._against(each.person) for each in present if each.person != self.player]

    def _against(self, opponent: Player) -> HeadToHead:
        own = seats_of(self.player).filter(game__status=Status.FINISHED, game__staged=False)
        pairs = own.filter(game__seats__player__in=rows_of(opponent)).values_list("rank", "game__seats__rank")
        signs = Counter((mine < theirs) - (mine > theirs) for mine, theirs in pairs if mine and theirs)
        return HeadToHead(opponent, signs[1], signs[0], signs[-1])

    @cached_property
    def games(self) -> list[OwnGame]:
        """The latest first."""
        latest = with_seats(self.all_games).order_by("-played_at", "-id").select_related("proposed_correction")
        return [self._own(game) for game in latest.prefetch_related("sign_offs", "disputes")[:LATEST_GAMES]]

    @property
    def all_games(self) -> QuerySet[Game]:
        return self.league.games.filter(pk__in=seats_of(self.player).values("game"))

    def _own(self, game: Game) -> OwnGame:
        seat = next(each for each in game.seats.all() if each.player.person == self.player)
        sign_off = next((each for each in game.sign_offs.all() if each.seat == seat.position and each.stands), None)
        correction = agreeing.waiting(game) if hasattr(game, "proposed_correction") else None
        return OwnGame(game, seat, sign_off, correction)

    @property
    def in_play(self) -> Game | None:
        if self.match and self.match.game:
            return self.match.game
        playing = (each.game for each in self.games if each.game.status == Status.PLAYING)
        return next(
            (game for game in playing if timezone.localdate(game.played_at, self.league.zone) == self.today), None
        )

    @property
    def to_answer(self) -> list[OwnGame]:
        return [each for each in self.games if each.correction and each.correction.awaits(self.player.pk)]

    @property
    def to_sign_off(self) -> OwnGame | None:
        asking = (each for each in self.games if each.may_sign_off and each.is_recent)
        return next((each for each in asking if not (each.being_corrected or each.game.disputed)), None)

    @cached_property
    def tubes(self) -> list[Tube]:
        """The first is the one that their next game will have."""
        own = tubes.of_player(self.player)
        return list(own.filter(size=self.match.season.tube_size) if self.match else own)

    @cached_property
    def places(self) -> list[Place]:
        """In the seasons that are running or, between seasons, the last one."""
        begun = self.league.seasons.filter(starts_on__lte=self.today, playoff_of=None)
        theirs = list(begun.filter(Q(format="open") | Q(entrants__player__in=rows_of(self.player))).distinct()[:5])
        tables = [standings(season) for season in [each for each in theirs if not each.over] or theirs[:1]]
        return [
            Place(table.season, row, len(table.rows))
            for table in tables
            for row in table.rows
            if table.has_results and row.place.player == self.player.pk
        ]

    @cached_property
    def totals(self) -> dict[str, int]:
        """Counted from the results themselves, so a game shows here as soon as it ends."""
        own = seats_of(self.player).filter(game__status=Status.FINISHED, game__staged=False)
        firsts = Seat.objects.filter(game__in=own.filter(rank=1).values("game"), rank=1).values("game")
        wins = firsts.annotate(sharing=Count("pk")).filter(sharing=1).order_by().count()
        return own.aggregate(games=Count("pk"), best=Max("circle", default=0)) | {"wins": wins}


def start(fixture: Fixture, caller: Caller, first: UUID | None) -> Game:
    """Starts the caller's own fixture. Whoever asks second gets the same game."""
    table = reporting.state_of(fixture)
    reporting.seat_at(table.match, caller)
    if table.reports:
        raise Rejected("reported", "A score has been sent for this game already, so it cannot be started.")
    hall.require_table(fixture)
    return playing.start(fixture, replace(caller, role=Role.SCOREKEEPER, player=None), first)
