"""Starts one game: at a table, from a record, or from its result alone."""

from collections.abc import Callable, Sequence
from datetime import datetime

from django.db import IntegrityError

from games.engine.log.entries import Placed
from games.engine.rejections import Rejected
from games.engine.rules.options import LATEST
from games.engine.rules.record import Record, RecordPlayer
from games.engine.rules.table import SEAT_IDS
from games.leagues.models import League, Player
from games.leagues.roster import BadNames, Roster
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
    roster = Roster(league)
    return store_one(roster, drafts.from_record(league, caller, record, _table(roster, record.names), origin))


def store_result(
    league: League,
    caller: Caller,
    names: Sequence[str],
    result: list[Placed],
    played_at: datetime,
    origin: str | None = None,
) -> Game:
    roster = Roster(league)
    return store_one(roster, drafts.from_result(league, caller, _table(roster, names), result, played_at, origin))


def once(league: League, origin: str | None, store: Callable[[], Game]) -> Game:
    """Stores a game while other requests may be storing the same one, or making the same new players.

    `store` must write all or nothing.
    """
    races = len(SEAT_IDS)  # each one that is lost leaves one new player fewer to make
    while True:
        try:
            return store()
        except IntegrityError:
            if origin and (earlier := league.games.filter(origin=origin).first()):
                return earlier
            if (races := races - 1) < 0:
                raise


def _table(roster: Roster, names: Sequence[str]) -> list[Player]:
    try:
        return roster.table(names)
    except BadNames as error:
        raise Rejected("bad_names", str(error)) from None
