"""Opening a move of a 5,000-move game beside one of a 100-move game, and the time that a step takes to draw."""

import gc
import random
import statistics
import time
from functools import partial

import pytest
from django.urls import reverse
from msgspec import structs

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import EndTurn, Slam
from replays.audit.entries import AuditedLog
from replays.rulings.edits import InsertMove
from tests.replays.disputing import rule
from tests.support.timing import interleaved, percentile

# The table is drawn as the page's module runs, which is before DOMContentLoaded, from the frame in the page itself.
SHOWN_AT = """() => {
  if (!document.querySelector("#table .table-seat")) throw new Error("The table is not drawn");
  return performance.getEntriesByType("navigation")[0].domContentLoadedEventStart;
}"""

# From the key's event to the first task after the next paint: script, style, layout and painting on the main thread.
STEP_TIMES = """async (steps) => {
  const times = [];
  for (let step = 0; step < steps; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    if (document.getElementById("replay").ariaBusy === "true") throw new Error("The move was not loaded");
    await new Promise((resolve) => setTimeout(resolve));
    times.push(performance.now() - start);
  }
  return times;
}"""


@pytest.fixture
def games(club):
    """The long game has four tubes of 500, so its table is the larger as well."""
    records = {100: simulate(1, tube_size=20), 5000: simulate(1, tube_size=500, players=4)}
    stored = {size: club.store(structs.replace(each, moves=each.moves[:size])) for size, each in records.items()}
    assert [game.moves for game in stored.values()] == [100, 5000]
    return stored


def compared(times):
    short, long = times[100] * 1000, times[5000] * 1000
    return f"{short:.1f} ms at 100 moves, {long:.1f} ms at 5,000: {long / short:.2f}×"


def test_the_server(club, games, report):
    client, rng = club.client("player"), random.Random(1)

    def asking(name, query):
        def ask(game):
            assert client.get(reverse(name, args=[game.uuid]), query(game)).status_code == 200

        return {size: lambda game=game: ask(game) for size, game in games.items()}

    for label, name, query, rounds in [
        ("the page, which holds any move by number", "game", lambda game: {"move": rng.randint(0, game.moves)}, 200),
        ("the page, which holds any move by id", "game", lambda game: {"step": rng.randint(2, game.moves + 1)}, 200),
        ("the page, at the last move", "game", lambda game: {}, 100),
        ("afterwards, 64 frames", "api-frames", lambda game: {"start": rng.randint(0, game.moves - 64)}, 50),
        ("afterwards, the move list and chart, which grow with the game", "api-outline", lambda game: {}, 10),
        ("afterwards, the chances, which grow likewise", "api-game-chances", lambda game: {}, 5),
    ]:
        report(f"{label}: {compared(interleaved(asking(name, query), rounds))}")


def test_the_referee_s_pages_and_a_link_to_a_move_that_a_ruling_shifted(club, games, report):
    client, rng = club.client("referee"), random.Random(1)
    for game in games.values():
        missed = [move for player in game.player_ids for move in (Slam(player, []), EndTurn(player))]
        rule(club, game, *(InsertMove(move, before="2") for move in missed))
    for name, rounds in ("game", 100), ("new-ruling", 5), ("ruling-preview", 5), ("compare", 5), ("audit", 5):

        def ask(game, name=name):
            query = {"step": rng.randint(2, game.version - 1)}
            assert client.get(reverse(name, args=[game.uuid]), query).status_code == 200

        times = interleaved({size: partial(ask, game) for size, game in games.items()}, rounds)
        report(f"after a ruling, the {name} page: {compared(times)}")


def test_the_first_and_last_page_of_entries(club, report):
    """A full page at each end of a game of 6,000 moves, each an entry of its own."""
    record = simulate("reading", tube_size=500, players=4)
    game, client = club.store(structs.replace(record, moves=record.moves[:6000])), club.client("player")
    assert game.moves == 6000 < game.version
    for name, end in ("audit", {"entry": 6000}), ("api-entries", {"cursor": 5800}):

        def ask(query, name=name):
            assert client.get(reverse(name, args=[game.uuid]), query).status_code == 200

        def ask_afresh(query):
            AuditedLog._last = None
            ask(query)

        for how, asking in ("opened afresh", ask_afresh), ("turned to", ask):
            # Or a full collection would fall on the same one of the two in every round.
            turns = {"": gc.collect, "first": partial(asking, {}), " ": gc.collect, "last": partial(asking, end)}
            times = interleaved(turns, 5, time.process_time)
            first, last = times["first"] * 1000, times["last"] * 1000
            report(f"{name}, {how}, CPU: the first page {first:.0f} ms, the last {last:.0f} ms: {last / first:.2f}×")


def test_the_browser(live_server, games, visit, report):
    page, rng, shown = visit("player", "/"), random.Random(1), {size: [] for size in games}
    for _ in range(5):
        for size, game in games.items():
            page.goto(f"{game.get_absolute_url()}?move={rng.randint(0, size)}")
            shown[size].append(page.evaluate(SHOWN_AT) / 1000)
            page.wait_for_load_state("networkidle")
    report(f"from navigation to the drawn table: {compared({n: statistics.median(t) for n, t in shown.items()})}")

    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_seconds():
        """The main thread's own processor time, which other work on the machine disturbs less than the clock."""
        return next(
            each["value"] for each in tools.send("Performance.getMetrics")["metrics"] if each["name"] == "TaskDuration"
        )

    for size, game in games.items():
        page.goto(f"{game.get_absolute_url()}?move={size - 100}")
        page.locator("#chances").wait_for()
        page.wait_for_load_state("networkidle")
        before = busy_seconds()
        times = page.evaluate(STEP_TIMES, 100)
        work = (busy_seconds() - before) * 1000 / len(times)
        spread = f"median {statistics.median(times):.1f} ms, 95% within {percentile(times, 0.95):.1f} ms"
        report(f"a step in the {size:,}-move game: {spread}, slowest {max(times):.1f} ms; {work:.1f} ms of CPU")
