"""A league's finished games as flat tables. They are read from the logs as they stand, a few games at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from msgspec import structs

from games.common.downloads import Cell
from games.engine.log.line import new_table
from games.engine.rules import events as e
from games.engine.rules.evolve import evolve
from games.engine.rules.table import Box, Table
from games.leagues.models import League
from games.seasons.ranking import outcome
from games.store.log.models import Game, Status
from games.store.projector import tables
from games.store.projector.models import Seat

Row = list[Cell]
GAMES_AT_ONCE = 200
SEATS = range(1, 5)
BONUSES = ("slam", "board", "point", "action", "slammer", "statement")


class Place(NamedTuple):
    player_id: str
    name: str
    rank: int
    circle: int | None
    result: str


class Played(NamedTuple):
    game: Game
    id: str
    at: datetime
    places: list[Place]


def finished(league: League, games: QuerySet[Game]) -> Iterator[Played]:
    """In playing order. No cursor stays open between batches, since downloads share a thread and its connection."""
    games = games.filter(status=Status.FINISHED).order_by("played_at", "id")
    games = games.defer("head", "origin", "rule_options", "stored_at", "ended_at", "import_id")
    rest, zone = games, league.zone
    while batch := list(rest[:GAMES_AT_ONCE]):
        places = _places(batch)
        for game in batch:
            if game.pk in places:
                at = game.played_at.astimezone(zone).replace(tzinfo=None, microsecond=0)
                yield Played(game, str(game.uuid), at, places[game.pk])
        last = batch[-1]
        rest = games.filter(played_at__gte=last.played_at).exclude(played_at=last.played_at, id__lte=last.pk)


def _places(games: list[Game]) -> dict[int, list[Place]]:
    """A game that a ruling has just reopened has no ranks, and is left out."""
    seats = Seat.objects.filter(game__in=[game.pk for game in games], rank__isnull=False).order_by(
        "game_id", "position"
    )
    person, name = Coalesce("player__merged_into", "player"), Coalesce("player__merged_into__name", "player__name")
    by_game = defaultdict[int, list[tuple[UUID, str, int, int | None]]](list)
    for row in seats.values_list("game", person, name, "rank", "circle"):
        by_game[row[0]].append(row[1:])
    return {game: _with_results(found) for game, found in by_game.items()}


def _with_results(seats: list[tuple[UUID, str, int, int | None]]) -> list[Place]:
    ranks = [rank for _, _, rank, _ in seats]
    results = (each if (each := outcome(rank, ranks)) in ("win", "draw") else "loss" for rank in ranks)
    return [Place(str(seat[0]), *seat[1:], result) for seat, result in zip(seats, results, strict=True)]


def _events(game: Game) -> Iterator[tuple[int, e.Event, Table]]:
    """Each with its move's number, and the table just before it."""
    if game.result_only:
        return
    line = tables.line(game)
    table = new_table(line.setup)
    for move, step in enumerate(line.steps, 1):
        for event in step.events:
            yield move, event, table
            evolve(table, event)


def _games(league: League, played: Iterator[Played]) -> Iterator[Row]:
    for game, id, at, places in played:
        winner = next((place.name for place in places if place.result == "win"), None)
        row: Row = [id, at, len(places), winner, game.tube_size, None if game.result_only else game.moves]
        row += map(int, (game.result_only, game.ruled_through is not None, game.disputed, game.simulated))
        row += (cell for place in places for cell in (place.name, place.rank, place.circle))
        yield row + [None] * 3 * (len(SEATS) - len(places))


def _players(league: League, played: Iterator[Played]) -> Iterator[Row]:
    totals = defaultdict[str, Counter[str]](Counter)
    for each in played:
        for place in each.places:
            totals[place.player_id].update({"games": 1, place.result: 1, "circle": place.circle or 0})
    for id, name in league.players.filter(merged_into=None).order_by("search_name", "id").values_list("id", "name"):
        yield [str(id), name, *(totals[str(id)][key] for key in ("games", "win", "draw", "loss", "circle"))]


def _seats(league: League, played: Iterator[Played]) -> Iterator[Row]:
    for game, id, at, places in played:
        table = None if game.result_only else tables.table_at(game)
        for seat, place in enumerate(places):
            box = structs.astuple(table.seats[seat].box) if table else [None] * len(Box.__struct_fields__)
            yield [id, at, seat + 1, *place, *box]


def _slams(league: League, played: Iterator[Played]) -> Iterator[Row]:
    for game, id, at, places in played:
        for move, event, table in _events(game):
            if isinstance(event, e.BasestackSlammed):
                stack, role, chill = "basestack", None, event.chill
            elif isinstance(event, e.BattlestackSlammed) and table.battle:
                role = "attacker" if event.seat == table.battle.attacker.seat else "defender"
                stack, chill = "battlestack", False
            else:
                continue
            who = event.seat + 1, *places[event.seat][:2]
            yield [id, at, move, table.turn.number, *who, stack, role, event.faced, len(event.flipped), int(chill)]


def _confrontations(league: League, played: Iterator[Played]) -> Iterator[Row]:
    for game, id, at, places in played:
        for move, event, table in _events(game):
            if isinstance(event, e.Confronted) and table.battle:
                row: Row = [id, at, move, table.turn.number, event.winner or "tie", len(event.conquered)]
                plays, sums = (event.attacker, event.defender), (event.attack, event.defense)
                for side, play, terms in zip(table.battle.sides, plays, sums, strict=True):
                    points = dict.fromkeys(("kap", *BONUSES), 0)
                    for term in terms:
                        points[term.kind] += term.points
                    row += *places[side.seat][:2], len(play.kaps), sum(points.values()), *points.values()
                yield row


@dataclass(frozen=True)
class FlatTable:
    name: str
    row: str  # completes "A row for"
    columns: tuple[str, ...]
    rows: Callable[[League, Iterator[Played]], Iterator[Row]]


_GAME, _PLAYER = ("game_id", "played_at"), ("player_id", "player")
_SIDE = ("_id", "", "_kaps", "_total", "_printed", *(f"_{bonus}" for bonus in BONUSES))

TABLES = {
    table.name: table
    for table in (
        FlatTable(
            "games",
            "each game, with its players and scores",
            (
                *(
                    *_GAME,
                    "players",
                    "winner",
                    "tube_size",
                    "moves",
                    "result_only",
                    "ruled_on",
                    "disputed",
                    "simulated",
                ),
                *(f"{column}_{seat}" for seat in SEATS for column in ("player", "rank", "circle")),
            ),
            _games,
        ),
        FlatTable(
            "players",
            "each player, with their wins, draws and losses",
            (*_PLAYER, "games", "wins", "draws", "losses", "circle"),
            _players,
        ),
        FlatTable(
            "seats",
            "each player of each game, with their box score",
            (*_GAME, "seat", *_PLAYER, "rank", "circle", "result", *Box.__struct_fields__),
            _seats,
        ),
        FlatTable(
            "slams",
            "each slam, with the Kaps faced and flipped",
            (*_GAME, "move", "turn", "seat", *_PLAYER, "stack", "role", "faced", "flipped", "chill"),
            _slams,
        ),
        FlatTable(
            "confrontations",
            "each confrontation, with both sides’ points",
            (
                *(*_GAME, "move", "turn", "winner", "conquered"),
                *(side + column for side in ("attacker", "defender") for column in _SIDE),
            ),
            _confrontations,
        ),
    )
}
