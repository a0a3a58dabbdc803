"""The games that a league has, or that this import has brought so far, and how to recognise one that comes again."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from msgspec import json

from games.engine.log.line import Line
from games.engine.rules.moves import Move
from games.engine.rules.options import Options
from games.leagues.models import League, Player
from games.store.log.models import Game
from games.store.projector import tables
from games.store.projector.models import Seat
from games.store.service.drafts import Draft

RECORD, RESULT = "record:", "result:"
EXPORTED_RESULT = f"{RESULT}id:"
MOST_COMPARED = 200  # of one day's games with the same players, so that the time stays in proportion
ANY_ZONE = (0, -1, 1)
Figure = tuple[Player | None, int | None, int | None]  # a player, with their rank and score


class SeatResult(NamedTuple):
    player: UUID
    rank: int | None
    circle: int | None


@dataclass(slots=True, eq=False)
class ExistingGame:
    pk: int | None  # None for a game of this import
    uuid: UUID
    origin: str
    played_at: datetime
    moves: int
    version: int
    head: str
    seats: list[SeatResult] | None = None
    play: str | None = None

    @property
    def from_exported_sheet(self) -> bool:
        return self.origin.startswith(EXPORTED_RESULT)


def origin_of(kind: str, *identity: object) -> str:
    return (kind + sha256(json.encode(identity)).hexdigest())[:64]


def play_digest(
    rules: int, tube_size: int | None, options: Options, void: bool, ids: Sequence[str], moves: Sequence[Move]
) -> str:
    """A digest of what happened at the table, apart from when and to whom. Stored origins rest on these very bytes."""
    play = tube_size, options.stated(), void, ids, moves
    return sha256(json.encode(play if rules == 1 else (*play, rules))).hexdigest()


def line_digest(line: Line, ids: Sequence[str]) -> str:
    return play_digest(line.setup.rules, line.setup.tube_size, line.setup.rule_options, line.void, ids, line.moves(ids))


def seats_of(draft: Draft) -> list[SeatResult]:
    return [SeatResult(seat.player_id, seat.rank, seat.circle) for seat in draft.projection.seats]


class ExistingGames:
    def __init__(self, league: League, person: Callable[[UUID], Player]) -> None:
        self.league, self.person = league, person
        self.by_uuid: dict[UUID, ExistingGame] = {}
        self.by_origin: dict[str, ExistingGame] = {}
        self._by_moment: dict[tuple[datetime, int], list[ExistingGame]] = defaultdict(list)
        for row in league.games.values_list("pk", "uuid", "origin", "played_at", "moves", "version", "head").iterator():
            self._index(ExistingGame(*row))

    def add(self, draft: Draft, play: str | None = None) -> None:
        game = draft.game
        seats = seats_of(draft)
        self._index(
            ExistingGame(None, game.uuid, game.origin, game.played_at, game.moves, game.version, game.head, seats, play)
        )

    def _index(self, existing: ExistingGame) -> None:
        self.by_uuid[existing.uuid] = existing
        self._by_moment[existing.played_at, existing.moves].append(existing)
        if existing.origin:
            self.by_origin[existing.origin] = existing

    def from_sheet(self, game: UUID | None) -> ExistingGame | None:
        """The bare result that an exported sheet made of that game."""
        return self.by_origin.get(origin_of(EXPORTED_RESULT, game)) if game else None

    def at(self, played_at: datetime, moves: int) -> list[ExistingGame]:
        return self._by_moment.get((played_at, moves), [])

    def seats(self, existing: ExistingGame) -> list[SeatResult]:
        return existing.seats or self._stored_seats[existing.pk]

    def figures(self, seats: list[SeatResult]) -> list[Figure]:
        return [(self.person(player), rank, circle) for player, rank, circle in seats]

    def play(self, existing: ExistingGame) -> str | None:
        if existing.play is None and existing.pk:
            game = Game.objects.get(pk=existing.pk)
            existing.play = line_digest(tables.line(game), game.player_ids)
        return existing.play

    @cached_property
    def _stored_seats(self) -> dict[int | None, list[SeatResult]]:
        seats: dict[int | None, list[SeatResult]] = defaultdict(list)
        rows = Seat.objects.filter(game__league=self.league).order_by("game", "position")
        for game, *seat in rows.values_list("game", "player", "rank", "circle").iterator():
            seats[game].append(SeatResult(*seat))  # type: ignore[arg-type]
        return seats


Wanted = Callable[[ExistingGame], bool]


class Duplicates:
    """Matches games by day, players and figures, where there is no id. Each matches one other at most."""

    def __init__(self, existing: ExistingGames) -> None:
        self._existing = existing
        self._taken: set[ExistingGame] = set()
        self._indexed: dict[date, dict[Hashable, list[ExistingGame]]] = {}

    def reserve(self, games: Iterable[ExistingGame | None]) -> None:
        """For those that an id does tell."""
        self._taken.update(filter(None, games))

    def take(
        self, day: date, figures: Iterable[Figure], wanted: Wanted, shifts: Iterable[int] = (0,)
    ) -> ExistingGame | None:
        """`shifts` are in days, for a game that may have been dated in another time zone."""
        key = frozenset(figures)
        days = (day + timedelta(shift) for shift in shifts if not shift or date.min < day < date.max)
        duplicate = self._free((self._of_day(each).get(key, []) for each in days), wanted)
        self.reserve([duplicate])
        return duplicate

    def nearly(self, day: date, figures: Iterable[Figure], wanted: Wanted) -> ExistingGame | None:
        """One that a correction could have made of that game: the same players, or all seats but one."""
        index = self._of_day(day)
        return self._free((index.get(key, []) for key in _near_keys(frozenset(figures))), wanted) if index else None

    def _free(self, lists: Iterable[list[ExistingGame]], wanted: Wanted) -> ExistingGame | None:
        for games in lists:
            while games and games[-1] in self._taken:
                games.pop()
            for game in islice(reversed(games), MOST_COMPARED):
                if game not in self._taken and wanted(game):
                    return game
        return None

    def _of_day(self, day: date) -> dict[Hashable, list[ExistingGame]]:
        if day not in self._indexed:
            index = self._indexed[day] = defaultdict(list)
            for game in reversed(self._by_day.get(day, [])):
                figures = frozenset(self._existing.figures(self._existing.seats(game)))
                for key in (figures, *_near_keys(figures)):
                    index[key].append(game)
        return self._indexed[day]

    @cached_property
    def _by_day(self) -> dict[date, list[ExistingGame]]:
        days, zone = defaultdict(list), self._existing.league.zone
        for game in self._existing.by_uuid.values():
            days[game.played_at.astimezone(zone).date()].append(game)
        return days


def _near_keys(figures: frozenset[Figure]) -> list[Hashable]:
    return [frozenset(player for player, *_ in figures), *((figures - {seat},) for seat in figures)]


def same_result(bare: list[SeatResult], full: list[SeatResult]) -> bool:
    """Seat by seat, as players may have been renamed. A sheet may have had no scores."""
    return len(bare) == len(full) and all(
        one.rank == other.rank and one.circle in (None, other.circle) for one, other in zip(bare, full, strict=True)
    )
