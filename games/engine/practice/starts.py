"""Where a practice game starts: a new table, or a position from a recorded game."""

import zlib
from base64 import b64decode, b64encode
from collections import Counter
from datetime import UTC, datetime
from functools import partial
from random import Random
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct, json
from msgspec.structs import asdict, replace

from games.engine.analyst.player import Analyst
from games.engine.bots.cast import CAST, Bot
from games.engine.bots.kaps import INVENTED_KAPS
from games.engine.bots.slams import AVERAGE
from games.engine.display.picker import Offer
from games.engine.log.entries import LOG_FORMAT, Actor, Entry, Seated, Setup
from games.engine.rejections import Rejected
from games.engine.rules.decide import play
from games.engine.rules.moves import Move
from games.engine.rules.options import LATEST, VERSIONS, Options, TubeSize
from games.engine.rules.readback import move_of
from games.engine.rules.record import Record, decode
from games.engine.rules.table import SEAT_IDS, Table
from games.engine.storage import MemoryStorage, MovePlan

MOST_MOVES = 10_000
MOST_BYTES = 2 * 2**20
MOST_PACKED = 200_000

LEARNER = Bot("Learner", skill=1)  # it only names the stack that defends, and names the best
LEVELS: dict[int, list[Bot]] = {
    1: [bot for bot in CAST if bot.skill <= AVERAGE],
    2: [bot for bot in CAST if bot.skill > AVERAGE],
    3: [Analyst(name, AVERAGE) for name in ("Ace Analyst", "Bit Analyst", "Cog Analyst")],
}
STAND_INS = sorted(CAST, key=lambda bot: abs(bot.skill - AVERAGE))  # for the other players of a recorded game


class Start(Struct, frozen=True):
    """The learner takes `seat` after `moves`. It holds no player's name or id."""

    players: Annotated[int, Meta(ge=2, le=4)]
    tube_size: TubeSize
    seat: Annotated[int, Meta(ge=0, le=3)] = 0
    options: Options = Options()
    rules: int = LATEST.version
    moves: Annotated[list[Move], Meta(max_length=MOST_MOVES)] = []

    def __post_init__(self) -> None:
        if self.seat >= self.players or self.rules not in VERSIONS:
            raise ValueError("No game has this seat and these rules")


def packed_start(record: Record, moves: int, seat: int) -> str:
    """The position after a record's first `moves`, small enough to go with every request."""
    table = record.new_table()
    plain = [move_of(play(table, move), SEAT_IDS[: len(table.seats)]) for move in record.moves[:moves]]
    text = json.encode(Start(len(table.seats), table.tube_size, seat, table.options, record.rules, plain))
    packed = b64encode(zlib.compress(text)).decode()
    if len(plain) > MOST_MOVES or len(text) > MOST_BYTES or len(packed) > MOST_PACKED:
        raise Rejected("game_too_long", "This game is too long to try again from here.")
    return packed


def unpacked_start(packed: str) -> Start:
    try:
        return decode(zlib.decompressobj().decompress(b64decode(packed), MOST_BYTES), Start)
    except (ValueError, zlib.error):
        raise unreadable() from None


def unreadable() -> Rejected:
    return Rejected("bad_memo", "This practice game cannot be read. Start a new one.")


def new_game(start: Start, names: list[str]) -> MemoryStorage:
    now, nobody, learner = datetime.now(UTC), UUID(int=0), Actor("account")
    seated = [Seated(nobody, "")] * start.players
    setup = Setup(LOG_FORMAT, start.rules, now, seated, start.tube_size, asdict(start.options), True)
    storage = MemoryStorage(
        [Entry(0, setup=setup, game=nobody, number=1, at=now, actor=learner, previous=None)], names, learner
    )
    if start.moves:
        append(storage, start.moves)
    return storage


def append(storage: MemoryStorage, moves: list[Move]) -> None:
    state = storage.state()
    try:
        storage.append(state.version, None, moves, partial(MovePlan, state.moves, [(None, move) for move in moves]))
    except Rejected:
        raise unreadable() from None


def tube(table: Table, seat: int, rng: Random) -> list[Offer]:
    """The Kaps that the seat has flipped, and invented ones for the rest."""
    left = table.seats[seat].unslammed
    copies = [-(-left // len(INVENTED_KAPS)) or 1] * len(INVENTED_KAPS)
    kaps = [table.kaps[kap] for kap in table.owned(seat, table.kaps)] + rng.sample(INVENTED_KAPS, left, counts=copies)
    offers = Counter(
        Offer(kap.name, kap.attack, kap.defense, kap.kind or "character", kap.statement or "") for kap in kaps
    )
    return sorted((replace(offer, left=count) for offer, count in offers.items()), key=lambda offer: offer.name)
