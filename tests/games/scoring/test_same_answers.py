"""The engine answers in the browser as it does here.

`CASES` may name a folder of `.jsonl` files, whose lines each have a `record` and what to `expect` of it.
"""

import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from uuid import UUID

import msgspec
from msgspec.structs import asdict, replace

from games.engine.bots.simulate import simulate
from games.engine.display.picker import KnownKaps
from games.engine.log.entries import LOG_FORMAT, Actor, Entry, Seated, Setup
from games.engine.phone import Kept, Phone
from games.engine.rules.options import Options
from games.engine.rules.record import Record
from games.engine.storage import Holds
from games.engine.sync.exchange import Facts

NOW = datetime(2027, 1, 2, tzinfo=UTC)
IN_THE_BROWSER = """async (calls) => {
  const call = await (await import("/static/scoring/engine.js")).startEngine();
  const replies = [];
  for (const fields of JSON.parse(calls)) replies.push(await call(fields.call, fields));
  return JSON.stringify(replies);
}"""


def opening(record):
    """The call that decides all of a record's moves, and answers with the table or the refusal."""
    seats, actor = [Seated(UUID(int=0), "")] * len(record.players), Actor("account")
    setup = Setup(LOG_FORMAT, record.rules, NOW, seats, record.tube_size, asdict(record.options or Options()))
    start = Entry(0, setup=setup, game=UUID(int=0), number=1, at=NOW, actor=actor, previous=None)
    kept = Kept(timedelta(), [start], Facts(actor, record.names, record.ids, KnownKaps(), Holds()))
    writes = [{"ask": "record", "version": at, "key": "k", "moves": [move]} for at, move in enumerate(record.moves, 1)]
    return {"call": "open", "now": NOW, "kept": [msgspec.json.encode(kept).decode()], "writes": writes}


def simulated_records():
    """Whole games, parts of them, and parts that end with a move from elsewhere in the game, which is seldom legal."""
    rng = Random(1)
    for players in 2, 3, 4:
        record = simulate(players, players=players, tube_size=20)
        yield record
        for stop in rng.sample(range(len(record.moves)), 12):
            yield replace(record, moves=record.moves[:stop])
            yield replace(record, moves=[*record.moves[:stop], rng.choice(record.moves)])


def given_cases():
    files = sorted(Path(os.environ["CASES"]).glob("*.jsonl")) if "CASES" in os.environ else []
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_tables_and_refusals_are_the_same_in_the_browser(engine, live_server, new_page):
    cases = given_cases()
    records = [*(msgspec.convert(case["record"], Record) for case in cases), *simulated_records()]
    calls = list(map(opening, records))
    for ask in {"ask": "look", "version": 0}, {"ask": "offers", "version": 0, "seat": 0}:
        calls.append({"call": "practise", "now": NOW, "seed": 7, "opponents": 3, "tube_size": 20, "ask": ask})
    page = new_page(live_server.url)
    page.goto("/on-this-phone/")

    there = json.loads(page.evaluate(IN_THE_BROWSER, msgspec.json.encode(calls).decode()))

    phone = Phone()
    assert there == [json.loads(phone.handle(msgspec.json.encode(call).decode())) for call in calls]
    assert len({reply["refusal"]["code"] for reply in there if "refusal" in reply}) > 5
    assert sum("screen" in reply for reply in there) > 36
    for case, reply in zip(cases, there, strict=False):
        assert reply.get("refusal", {}).get("move") == (None if case["expect"]["legal"] else case["expect"]["move"])
