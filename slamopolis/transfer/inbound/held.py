"""The games that a league has, or that this import has brought so far: enough of each to know it again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from msgspec import json

from games.engine.log.line import Line
from games.engine.rules.moves import Move
from games.engine.rules.options import Options
from games.leagues.models import League
from games.store.log.models import Game
from games.store.projector import tables
from games.store.projector.models import Seat
from games.store.service.drafts import Draft

RECORD, RESULT = "record:", "result:"
EXPORTED_RESULT = f"{RESULT}id:"


class HeldSeat(NamedTuple):
    player: UUID
    rank: int | None
    circle: int | None


@dataclass(slots=True)
class Held:
    pk: int | None  # None for a game of this import
    uuid: UUID
    origin: str
    played_at: datetime
    moves: int
    version: int
    head: str
    seats: list[HeldSeat] | None = None
    play: str | None = None

    @property
    def from_exported_sheet(self) -> bool:
        return self.origin.startswith(EXPORTED_RESULT)


def origin_of(kind: str, *identity: object) -> str:
    return (kind + sha256(json.encode(identity)).hexdigest())[:64]


def play_of(
    rules: int, tube_size: int | None, options: Options, void: bool, ids: Sequence[str], moves: Sequence[Move]
) -> str:
    """A digest of what happened at the table, apart from when and to whom. Stored origins rest on these very bytes."""
    play = tube_size, options.stated(), void, ids, moves
    return sha256(json.encode(play if rules == 1 else (*play, rules))).hexdigest()


def play_of_line(line: Line, ids: Sequence[str]) -> str:
    return play_of(line.setup.rules, line.setup.tube_size, line.setup.rule_options, line.void, ids, line.moves(ids))


def seats_of(draft: Draft) -> list[HeldSeat]:
    return [HeldSeat(seat.player_id, seat.rank, seat.circle) for seat in draft.projection.seats]


class HeldGames:
    def __init__(self, league: League) -> None:
        self.league = league
        self.by_uuid: dict[UUID, Held] = {}
        self.by_origin: dict[str, Held] = {}
        self._by_moment: dict[tuple[datetime, int], list[Held]] = defaultdict(list)
        for row in league.games.values_list("pk", "uuid", "origin", "played_at", "moves", "version", "head").iterator():
            self._file(Held(*row))

    def add(self, draft: Draft, play: str | None = None) -> None:
        game = draft.game
        seats = seats_of(draft)
        self._file(Held(None, game.uuid, game.origin, game.played_at, game.moves, game.version, game.head, seats, play))

    def _file(self, held: Held) -> None:
        self.by_uuid[held.uuid] = held
        self._by_moment[held.played_at, held.moves].append(held)
        if held.origin:
            self.by_origin[held.origin] = held

    def from_sheet(self, game: UUID | None) -> Held | None:
        """The bare result that an exported sheet made of that game."""
        return self.by_origin.get(origin_of(EXPORTED_RESULT, game)) if game else None

    def at(self, played_at: datetime, moves: int) -> list[Held]:
        return self._by_moment.get((played_at, moves), [])

    def seats(self, held: Held) -> list[HeldSeat]:
        return held.seats or self._stored_seats[held.pk]

    def play(self, held: Held) -> str | None:
        if held.play is None and held.pk:
            game = Game.objects.get(pk=held.pk)
            held.play = play_of_line(tables.line(game), game.player_ids)
        return held.play

    @cached_property
    def _stored_seats(self) -> dict[int | None, list[HeldSeat]]:
        seats: dict[int | None, list[HeldSeat]] = defaultdict(list)
        rows = Seat.objects.filter(game__league=self.league).order_by("game", "position")
        for game, *seat in rows.values_list("game", "player", "rank", "circle").iterator():
            seats[game].append(HeldSeat(*seat))  # type: ignore[arg-type]
        return seats
