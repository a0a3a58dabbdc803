"""Starts one game: at a table, from a record, or from its result alone."""

from collections.abc import Callable, Sequence
from datetime import datetime

from django.db import IntegrityError

from games.engine.log.entries import Placed
from games.engine.rules.options import LATEST
from games.engine.rules.record import Record, RecordPlayer
from games.engine.rules.table import SEAT_IDS
from games.leagues.models import League, Player
from games.leagues.roster import Roster
from games.store.log.models import Game
from games.store.service import drafts
from games.store.service.batch import store_one
from games.store.service.callers import Caller


def start_game(league: League, caller: Caller, names: Sequence[str], tube_size: int, origin: str | None = None) -> Game:
    """`names` are in playing order. A name that the league does not know becomes a new player."""
    players = [RecordPlayer(*each) for each in zip(SEAT_IDS, names, strict=False)]
    record = Record(format="slamopolis/1", rules=LATEST.version, tube_size=tube_size, players=players, moves=[])
    return store_record(league, caller, record, origin)


def store_record(league: League, caller: Caller, record: Record, origin: str | None = None) -> Game:
    return _store(league, record.names, lambda players: drafts.from_record(league, caller, record, players, origin))


def store_result(
    league: League, caller: Caller, names: Sequence[str], result: list[Placed], played_at: datetime
) -> Game:
    return _store(league, names, lambda players: drafts.from_result(league, caller, players, result, played_at))


def _store(league: League, names: Sequence[str], draft: Callable[[list[Player]], drafts.Draft]) -> Game:
    """Other requests may be making the same new players. Each race that is lost leaves one fewer to make."""
    while True:
        roster = Roster(league)
        try:
            players = roster.table(names)
            return store_one(roster, draft(players))
        except IntegrityError:
            if not league.players.filter(key__in=[player.key for player in roster.new]).exists():
                raise
