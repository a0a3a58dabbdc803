"""The product beside the `eventsourcing` library. Each line says how many times faster the product is.

The target is 2× the peer with its msgspec transcoder. `BENCH_CLOCK=cpu` counts this process's CPU time alone, for a
busy machine; that leaves out waiting for the disk and PostgreSQL's own work.
"""

import gc
import os
import random
import time
from collections import Counter
from itertools import islice
from uuid import uuid4

import pytest
from django.db import connection
from msgspec import structs

from games.engine.bots.simulate import season, simulate
from games.engine.rules.record import play_through
from games.leagues.roster import Roster
from games.store.log import repository, sql
from games.store.log.models import Game
from games.store.projector import tables
from games.store.service import drafts, scoring
from games.store.service.append import Request
from games.store.service.batch import Batch
from games.store.service.callers import COMMAND_LINE
from tests.benchmarks.peer import open_peer
from tests.support.timing import interleaved

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
CLOCK = time.process_time if os.environ.get("BENCH_CLOCK") == "cpu" else time.perf_counter
AT_ONCE = 100
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def peers(tmp_path):
    gc.freeze()  # as `slamopolis` does; or whoever's turn it is pays for a full collection of the test runner's heap
    opened = []

    def make(**options):
        opened.append(open_peer(f"peer{uuid4().hex[:8]}", tmp_path, **options))
        return opened[-1]

    yield make
    for peer in opened:
        peer.close()


def compared(times, unit=1e6, word="µs"):
    ours = times["product"]
    others = [f"{name} {each * unit:,.1f} ({each / ours:.2f}×)" for name, each in times.items() if name != "product"]
    return f"product {ours * unit:,.1f} {word}; " + "; ".join(others)


def import_ours(league, records):
    roster = Roster(league)
    with Batch(roster) as batch:
        for record in records:
            batch.add(drafts.from_record(league, COMMAND_LINE, record, roster.table(record.names)))
        batch.publish()


def import_theirs(peer, records):
    games = [peer.checked(record) for record in records]
    peer.save(*games)
    return [game.id for game in games]


def stored_bytes():
    sizes = {
        "sqlite": "SELECT SUM(pgsize) FROM dbstat JOIN sqlite_master USING (name) "
        "WHERE tbl_name LIKE %s OR tbl_name LIKE %s",
        "postgresql": "SELECT SUM(pg_total_relation_size(oid)) FROM pg_class "
        "WHERE relkind = 'r' AND (relname LIKE %s OR relname LIKE %s)",
    }
    return sql.fetch(sizes[connection.vendor], ["log_%", "projector_%"])[0][0]


def summed(tables):
    total = Counter()
    for table in tables:
        for seat in table.seats:
            total.update(structs.asdict(seat.box))
    return total


def test_import_and_box_scores(club, peers, report):
    rivals = {"peer": peers()}
    records, importing, folding, moves = season(GAMES, "peer"), Counter(), Counter(), 0
    ids = {name: [] for name in rivals}

    def timed(into, name, work, *arguments):
        start = CLOCK()
        result = work(*arguments)
        into[name] += CLOCK() - start
        return result

    while some := list(islice(records, AT_ONCE)):
        moves += sum(len(record.moves) for record in some)
        timed(importing, "product", import_ours, club.league, some)
        for name, peer in rivals.items():
            ids[name] += timed(importing, name, import_theirs, peer, some)
    report(f"bulk import of {GAMES:,} games, {moves:,} moves: {compared(importing, 1, 's')}")
    sizes = {"product": stored_bytes()} | {name: peer.size() for name, peer in rivals.items()}
    report("bytes a move: " + "; ".join(f"{name} {size / moves:.0f}" for name, size in sizes.items()))

    games = Game.objects.order_by("pk")
    for start in range(0, GAMES, AT_ONCE):
        part = slice(start, start + AT_ONCE)
        ours = timed(folding, "product", summed, (tables.line(game).table() for game in games[part].iterator()))
        for name, peer in rivals.items():
            assert timed(folding, name, summed, map(peer.replay, ids[name][part])) == ours
    report(f"box scores from the events of {GAMES:,} games: {compared(folding, 1, 's')}")


@pytest.mark.parametrize(("players", "tube_size"), [(2, 30), (4, 500)])
def test_reading(club, peers, report, players, tube_size):
    record = simulate("reading", players=players, tube_size=tube_size)
    game, moves = club.store(record), len(record.moves)
    rivals = {"peer": peers()}
    ids = {name: import_theirs(peer, [record])[0] for name, peer in rivals.items()}
    for name, peer in rivals.items():
        assert peer.replay(ids[name]) == tables.line(game).table() == play_through(record)
        assert peer.repository.get(ids[name], version=101).table == tables.table_at(game, 100)

    replays = {name: lambda name=name: rivals[name].replay(ids[name]) for name in rivals}
    replays |= {"product": lambda: tables.line(game).table()}
    report(f"cold replay of {moves:,} moves: {compared(interleaved(replays, 60, CLOCK))}")

    picks = {name: random.Random(1) for name in [*rivals, "product"]}
    seeks = {
        name: lambda name=name: rivals[name].repository.get(ids[name], version=picks[name].randint(0, moves) + 1)
        for name in rivals
    }
    seeks["product"] = lambda: tables.table_at(game, picks["product"].randint(0, moves))
    report(f"the table at a random one of {moves:,} moves: {compared(interleaved(seeks, 500, CLOCK))}")


def test_one_durable_move(club, peers, report):
    record = simulate("writing", tube_size=100)
    opening, caller = structs.replace(record, moves=[]), club.caller()

    def theirs(**options):
        peer, moves = peers(**options), iter(record.moves)
        [game_id] = import_theirs(peer, [opening])
        return lambda: peer.record(game_id, next(moves))

    def ours(find):
        kept, moves = club.store(opening), iter(record.moves)

        def record_one():
            game = find(kept)
            scoring.record_moves(game, Request(caller, game.version, str(game.version)), [next(moves)])

        return record_one

    with connection.cursor() as bare:
        bare.execute("CREATE TABLE bare (body TEXT)")
        contenders = {
            "product": ours(lambda game: game),
            "product, reading the game's row first": ours(lambda game: repository.game(game.uuid)),
            "peer": theirs(),
            "peer cached, which is no target": theirs(cached=True),
            "bare commit": lambda: bare.execute("INSERT INTO bare VALUES (%s)", ["x" * 400]),
        }
        report(f"one durable move: {compared(interleaved(contenders, len(record.moves), CLOCK))}")
        bare.execute("DROP TABLE bare")
