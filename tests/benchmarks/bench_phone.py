"""The engine on the phone: from a tap to the drawn table, sending a long queue, and the download."""

import asyncio
import statistics
import time
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from random import Random
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from msgspec import json
from msgspec.structs import replace

from games.engine.rules.record import write_record
from games.leagues.roles import Role
from games.scoring import delivery
from games.store.service.callers import COMMAND_LINE
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
from tests.benchmarks.bench_entry import EARLY, LATE, long_game
from tests.games.scoring.scorekeeper import Scorekeeper, flipped_by_seat, register_tubes
from tests.support.cast import new_token
from tests.support.club_server import serve_club
from tests.support.timing import percentile

TAPPED_MOVES, WAITING, PHONES, ROUNDS = 40, 1000, 60, 9
pytestmark = pytest.mark.usefixtures("engine", "transactional_db")

# For each tap that records a move: from the finger's lifting until the frame with the new table is painted, and the
# one with the next move's buttons. An ordinary task would also wait behind whatever the page does after that frame.
STOPWATCH = """() => {
  window.taps = { table: [], buttons: [] };
  const now = () => new Event("now").timeStamp; // the scorekeeper has tampered with performance.now
  const entry = document.getElementById("entry");
  let [tapped, moves, counted] = [0, entry.dataset.moves, entry.dataset.moves];
  const time = (times, start) =>
    requestAnimationFrame(() => scheduler.postTask(() => times.push(now() - start), { priority: "user-blocking" }));
  addEventListener("click", ({ timeStamp }) => (tapped = timeStamp), true);
  new MutationObserver(() => {
    if (moves !== entry.dataset.moves) time(taps.table, tapped);
    moves = entry.dataset.moves;
    if (counted === moves || entry.ariaBusy === "true") return;
    counted = moves;
    time(taps.buttons, tapped);
  }).observe(entry, { attributeFilter: ["data-moves", "aria-busy"] });
}"""

# The least that any page could do: ask a worker, and show its answer.
BARE_PAGE = """<meta name=viewport content="width=device-width"><button id=entry data-moves=0>0</button><script>
  const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = ({ data }) => postMessage(+data + 1)"])));
  entry.onclick = () => worker.postMessage(entry.dataset.moves);
  worker.onmessage = ({ data }) => (entry.textContent = entry.dataset.moves = data);
</script>"""

# Chromium throttles only the page's thread, so the worker holds each answer back for as long as a slower one would.
SLOW_WORKER = """(slower) => {
  const [handle, post] = [onmessage, postMessage];
  let start;
  self.recording = [];
  self.postMessage = (message) => {
    const until = start + slower * (performance.now() - start);
    while (performance.now() < until);
    post(message);
  };
  onmessage = (event) => {
    start = performance.now();
    handle(event);
    if (event.data.includes('"ask":"record"')) recording.push(performance.now() - start);
  };
}"""


def play_on(scorekeeper, rng):
    """Slams, places, attacks and confronts, by whatever the page offers."""
    page, recorded = scorekeeper.page, 0
    while recorded < TAPPED_MOVES:
        keys = page.locator("#dock button:enabled").evaluate_all("(all) => all.map((each) => each.dataset.key)")
        others = [key for key in keys if key.startswith(("offer:", "place:", "attack:", "stack:", "kap:", "all:"))]
        key = "primary" if "primary" in keys and (not others or rng.random() < 0.5) else rng.choice(others)
        spot, moves = scorekeeper.spot(key), scorekeeper.settled()
        page.touchscreen.tap(*spot)
        page.wait_for_timeout(200)  # asking the page anything sooner would hold up what is being timed
        recorded += scorekeeper.settled() != moves


def spread(times):
    return f"{statistics.median(times):.0f} ms, 95% within {percentile(times, 0.95):.0f}"


@pytest.mark.parametrize("slower", [1, 4])
def test_from_a_tap_to_a_bare_page(new_page, report, slower):
    page = new_page(None, phone=True)
    page.set_content(BARE_PAGE)
    page.evaluate(STOPWATCH)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slower})
    for _ in range(TAPPED_MOVES):
        page.touchscreen.tap(15, 15)
        page.wait_for_timeout(200)
    report(f"a page with one button and a worker: {spread(page.evaluate('taps.table'))}")


@pytest.mark.parametrize("slower", [1, 4])
def test_from_a_tap_to_the_drawn_table(club, installation, new_page, report, slower):
    record, site = long_game(), serve_club(installation)
    page = new_page(site, phone=True, service_workers="block")
    cookies = club.client("scorekeeper").cookies.values()
    page.context.add_cookies([{"name": each.key, "value": each.value, "url": site} for each in cookies])
    devtools = page.context.new_cdp_session(page)
    for near, offline in (EARLY, False), (EARLY, True), (LATE, False), (LATE, True):
        first = next(at for at in range(near, len(record.moves)) if type(record.moves[at]).__name__ == "Slam")
        game = club.store(replace(record, moves=record.moves[:first]))
        register_tubes(game, flipped_by_seat(record))
        started = time.perf_counter()
        page.goto(f"/games/{game.uuid}/score/")
        scorekeeper = Scorekeeper(page).on_the_phone()
        started = time.perf_counter() - started
        page.context.set_offline(offline)
        page.evaluate(STOPWATCH)
        page.workers[-1].evaluate(SLOW_WORKER, slower)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": slower})
        play_on(scorekeeper, Random(near))
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        page.context.set_offline(False)
        taps, worker = page.evaluate("taps"), page.workers[-1].evaluate("recording")
        report(
            f"from move {near:,}, {'offline' if offline else 'online'}: "
            f"the table in {spread(taps['table'])} (target 50 at 4×); the next buttons in {spread(taps['buttons'])}. "
            f"The worker took {statistics.median(worker):.1f} ms, and {worker[0]:.0f} for the first move. "
            f"The engine took over {started:.1f} s after the page was asked for"
        )


def test_sending_a_long_queue(club, tmp_path, report):
    whole, phone = long_game(), club.client("scorekeeper")
    times = {"import": [], "sync": []}
    for number in range(ROUNDS):
        now = datetime.now(UTC)
        record = replace(whole, moves=whole.moves[:WAITING], played_at=now - timedelta(days=number + 1))
        (file := tmp_path / f"{number}.json").write_bytes(write_record(record))
        start = time.perf_counter()
        assert not run_import(club.league, COMMAND_LINE, [InputPath(file.name, file)], ImportOptions()).problems
        times["import"].append(time.perf_counter() - start)

        game = club.store(replace(record, moves=[], played_at=now))
        address = f"/games/{game.uuid}/score/sync"
        push = {"type": "push", "version": 0, "last_at": None, "sent_at": now, "writes": [], "facts_tag": None}
        [first] = phone.post(address, json.encode(push), "application/json").json()["entries"]
        writes = [
            {"ask": "record", "version": at, "key": str(at), "at": now - timedelta(seconds=2000 - at), "moves": [move]}
            for at, move in enumerate(record.moves, 1)
        ]
        body = json.encode(push | {"version": 1, "last_at": first["at"], "writes": writes})
        start = time.perf_counter()
        phone.post(address, body, "application/json", headers={"Accept-Encoding": "gzip"})
        times["sync"].append(time.perf_counter() - start)
        game.refresh_from_db()
        assert game.moves == WAITING
    imported, synced = map(statistics.median, times.values())
    report(f"{WAITING:,} waiting moves: {synced * 1000:.0f} ms, {synced / imported:.1f}× their import (target 3×)")


def download(site, files, bytes_a_second, received):
    """All the phones at once, sharing one network."""

    async def one_phone():
        size = 0
        for file in files:
            reader, writer = await asyncio.open_connection(site.hostname, site.port)
            writer.write(f"GET {file} HTTP/1.1\r\nHost: {site.netloc}\r\nConnection: close\r\n\r\n".encode())
            while block := await reader.read(2**16):
                size += len(block)
                await asyncio.sleep(len(block) * PHONES / bytes_a_second)
            writer.close()
        return size

    async def all_phones():
        received.value = min(await asyncio.gather(*(one_phone() for _ in range(PHONES))))

    asyncio.run(all_phones())


@pytest.mark.parametrize("megabits", [200, 100_000])
def test_moves_while_sixty_phones_fetch_the_engine(club, installation, report, megabits):
    record, site = long_game(), serve_club(installation)
    game = club.store(replace(record, moves=[]))
    headers = {"Authorization": f"Token {new_token(club.league, Role.SCOREKEEPER)}", "Content-Type": "application/json"}
    moves = enumerate(record.moves, 1)

    def move():
        version, played = next(moves)
        body, key = json.encode({"version": version, "move": played}), {"Idempotency-Key": str(version)}
        start = time.perf_counter()
        urlopen(Request(f"{site}/api/v1/games/{game.uuid}/moves/", body, headers | key)).read()
        taken = time.perf_counter() - start
        time.sleep(0.02)
        return taken * 1000

    alone, beside, forking = [move() for _ in range(200)], [], get_context("fork")
    received, files = forking.Value("i"), list(delivery.addresses()["files"].values())
    phones = forking.Process(target=download, args=(urlsplit(site), files, megabits * 125_000, received))
    start = time.perf_counter()
    phones.start()
    while phones.is_alive():
        beside.append(move())
    assert phones.exitcode == 0
    report(
        f"{PHONES} phones fetch {received.value / 1e6:.1f} MB each in {time.perf_counter() - start:.1f} s, at up to "
        f"{megabits:,} Mbit/s in all. A move takes {statistics.median(beside):.1f} ms "
        f"against {statistics.median(alone):.1f}, "
        f"and 95% take {percentile(beside, 0.95):.1f} ms against {percentile(alone, 0.95):.1f}"
    )
