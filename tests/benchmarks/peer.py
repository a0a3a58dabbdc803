"""The same games and the same rules engine on the `eventsourcing` library, with a msgspec transcoder.

One domain event holds one move's events, and snapshots are as frequent as the product's.
"""

from datetime import datetime
from uuid import UUID

import msgspec
from django.db import connection
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate
from eventsourcing.persistence import Transcoder

from games.engine.rules.decide import decide
from games.engine.rules.events import Event
from games.engine.rules.evolve import fold
from games.engine.rules.options import Options
from games.engine.rules.table import Table
from games.store.projector.tables import SNAPSHOT_EVERY

CACHED = {"AGGREGATE_CACHE_MAXSIZE": "128", "AGGREGATE_CACHE_FASTFORWARD": "n", "DEEPCOPY_FROM_AGGREGATE_CACHE": "n"}


class Facts(msgspec.Struct):
    events: list[Event]


class Game(Aggregate):
    class Started(Aggregate.Created):
        ids: list
        tube_size: int
        options: Options

    class Moved(Aggregate.Event):
        facts: Facts

        def apply(self, game):
            fold(game.table, self.facts.events)

    def __init__(self, ids, tube_size, options):
        self.table = Table.new(ids, tube_size, options)

    def play(self, move):
        self.trigger_event(self.Moved, facts=Facts(decide(self.table, move)))


class SnapshotState(msgspec.Struct):
    table: Table
    _created_on: datetime
    _modified_on: datetime


class Stored(msgspec.Struct):
    """Every field of every event that `Game` has."""

    timestamp: datetime
    facts: Facts | None = None
    originator_topic: str | None = None
    ids: list | None = None
    tube_size: int | None = None
    options: Options | None = None
    topic: str | None = None
    state: SnapshotState | None = None


class MsgspecTranscoder(Transcoder):
    _decode = msgspec.json.Decoder(Stored).decode

    def encode(self, obj):
        return msgspec.json.encode(obj)

    def decode(self, data):
        stored = self._decode(data)
        if stored.facts:
            return {"timestamp": stored.timestamp, "facts": stored.facts}
        fields = {name: value for name, value in msgspec.structs.asdict(stored).items() if value is not None}
        return fields | ({"state": msgspec.structs.asdict(stored.state)} if stored.state else {})


class Peer(Application[UUID]):
    snapshotting_intervals = {Game: SNAPSHOT_EVERY}

    def construct_transcoder(self):
        return MsgspecTranscoder()

    @staticmethod
    def checked(record):
        game = Game(record.ids, record.tube_size, record.options)
        for move in record.moves:
            game.play(move)
        return game

    def record(self, game_id, move):
        game = self.repository.get(game_id)
        game.play(move)
        self.save(game)

    def replay(self, game_id):
        game = None
        for event in self.events.get(game_id):
            game = event.mutate(game)
        return game.table

    def size(self):
        with self.factory.datastore.transaction(commit=False) as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("SELECT SUM(pgsize) AS size FROM dbstat")
            else:
                tables = f"pg_class WHERE relkind = 'r' AND relname LIKE '{self.name.lower()}\\_%'"
                cursor.execute(f"SELECT SUM(pg_total_relation_size(oid)) AS size FROM {tables}")
            return cursor.fetchone()["size"]


def open_peer(name, folder, *, cached=False):
    """On the product's database server, or in a SQLite file with the same journal and flushing: WAL, FULL."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(folder / f"{name}.sqlite3")}
    else:
        env = {f"POSTGRES_{key}": str(database[key]) for key in ("HOST", "PORT", "USER", "PASSWORD")}
        env |= {"PERSISTENCE_MODULE": "eventsourcing.postgres", "POSTGRES_DBNAME": database["NAME"]}
    return type(name, (Peer,), {})(env | (CACHED if cached else {}))
