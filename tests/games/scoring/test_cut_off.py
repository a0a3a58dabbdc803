"""Scoring with the engine in the browser, while the server is out of reach. Each start of the engine takes seconds."""

from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from games.access import grants
from games.engine.rules.moves import CallTime, EndTurn, Slam
from games.engine.rules.record import read_record
from games.scoring import delivery
from games.store.log import repository
from games.store.projector import reading
from games.store.service import scoring
from games.store.service.append import Request
from games.store.service.queued import TIMEKEEPER
from games.venue import clocks, links
from replays.audit.verification import verify_game
from tests.games.scoring.scorekeeper import Scorekeeper, script
from tests.support.browser import scrolls_sideways, serious_findings

pytestmark = pytest.mark.usefixtures("engine")

ROUND = [Slam("p1", []), EndTurn("p1"), Slam("p2", []), EndTurn("p2")]
A_MINUTE_ASLEEP = """{
  const real = Date.now;
  Date.now = () => real() + 61000;
  document.dispatchEvent(new Event("visibilitychange"));
}"""
PLAIN_HTTP = {"insecure": True}


def recorded(game):
    game.refresh_from_db()
    assert not verify_game(game).faults
    return reading.record_of(game).moves


def status(scorekeeper):
    return expect(scorekeeper.page.locator("#saved"))


def misses(scorekeeper, count=1):
    for _ in range(count):
        scorekeeper.tap("primary")
        scorekeeper.settled()


def test_a_whole_game_is_scored_with_the_server_cut_off_from_move_five(start_script, keeper, set_offline):
    record = script("two")
    game = start_script(record)
    first = keeper(game)
    first.enter(record, stop=5)
    first.on_the_phone().page.wait_for_selector("#entry[data-kept]", state="attached")
    status(first).to_have_text("Saved")
    page, sent = first.page, first.settled()
    set_offline(page, True)

    first.enter(record, start=sent, stop=30)
    shown = first.settled()
    status(first).to_have_text(f"{shown - sent} moves on this phone")
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    with page.expect_navigation():
        asked.value.accept()
    assert first.on_the_phone().settled() == shown

    first.enter(record, start=shown, stop=60)
    first.tap("undo")
    first.settled()
    first.tap("redo")
    shown = first.settled()
    page.context.set_offline(False)  # the server still hangs up, and a crashed tab can be told nothing more
    with suppress(Error), page.expect_event("crash"):
        page.goto("chrome://crash")
    page.close()
    page = page.context.new_page()
    page.goto("/")
    page.get_by_role("link", name="Open the table").click()
    page.wait_for_selector("#entry[data-local]", state="attached", timeout=120_000)
    again = Scorekeeper(page)
    assert again.settled() == shown

    again.enter(record, start=shown)
    expect(page.locator("#dock h2")).to_contain_text("King of Kaps")
    assert recorded(game) == record.moves[:sent]
    set_offline(page, False)
    status(again).to_have_text("Saved")
    assert recorded(game) == record.moves and game.status == "finished"
    assert repository.entries(game)[sent + 2].waited


def test_a_second_phone_scores_meanwhile_and_the_first_chooses(club, keeper, settings, tmp_path):
    game = club.start()
    first = keeper(game, **PLAIN_HTTP).on_the_phone()
    settings.PYODIDE_DIR = tmp_path  # the second phone scores through the server
    second = keeper(game, "organiser")
    first.page.context.set_offline(True)
    misses(first)
    first.page.evaluate("window.paint = requestAnimationFrame; requestAnimationFrame = () => {}; 0")
    misses(first)  # as when the phone is locked straight after the tap
    first.page.evaluate("requestAnimationFrame = paint; 0")
    misses(second)
    first.page.context.set_offline(False)
    status(first).to_have_text("Saved")
    assert recorded(game) == ROUND and not first.page.locator("#notice").inner_text()

    expect(second.page.locator("#entry")).to_have_attribute("data-moves", "4")
    first.page.context.set_offline(True)
    first.tap("digit:5", "digit:3", "primary")
    misses(second)
    first.page.context.set_offline(False)

    expect(first.page.get_by_role("region", name="On this phone")).to_contain_text("the 5/3 Kap")
    expect(first.page.get_by_role("region", name="Saved")).to_contain_text("flips nothing")
    assert serious_findings(first.page) == [] and not scrolls_sideways(first.page)
    first.tap("keep:ours")
    status(first).to_have_text("Saved")
    expect(second.page.locator("#dock h2")).to_have_text("Ada places 1 Kap")
    assert recorded(game)[4].flipped[0].attack == 5


def test_on_plain_http_a_reload_loses_nothing_even_if_the_engine_is_gone(club, keeper, set_offline, settings, tmp_path):
    game = club.start()
    scorekeeper = keeper(game, **PLAIN_HTTP).on_the_phone()
    page = scorekeeper.page
    assert not page.evaluate("isSecureContext")
    set_offline(page, True)
    misses(scorekeeper, 2)
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_label("Leave the table").click()
    status(scorekeeper).to_have_text("4 moves on this phone")

    with pytest.raises(Error, match="net::ERR_"):
        page.reload()
    expect(page.locator("#entry")).to_have_count(0)
    settings.PYODIDE_DIR = tmp_path
    set_offline(page, False)
    with suppress(Error):  # Chromium may reload its error page by itself first
        page.reload(wait_until="commit")

    expect(page.locator("#notice")).to_have_text("This phone’s moves have been sent.")
    assert scorekeeper.settled() == 4 and recorded(game) == ROUND


def test_the_clock_runs_on_the_phone_and_an_upgrade_loses_nothing(club, keeper, monkeypatch):
    game = club.start()
    clocks.set_to(game, club.caller(), 1)
    scorekeeper = keeper(game, **PLAIN_HTTP).on_the_phone()
    page = scorekeeper.page
    page.get_by_label("Start the clock").wait_for()
    page.context.set_offline(True)
    page.get_by_label("Start the clock").tap()
    misses(scorekeeper, 2)
    # The phone sleeps for the rest of the minute, while the server hears of none of it and calls time by itself.
    page.evaluate(A_MINUTE_ASLEEP)
    expect(page.locator("#notice")).to_contain_text("Time is up")
    misses(scorekeeper)
    scoring.record_moves(game, Request(TIMEKEEPER, game.version), [CallTime()])
    monkeypatch.setattr(delivery, "release", lambda: "newer")

    with page.expect_navigation():
        page.context.set_offline(False)

    assert recorded(game) == [*ROUND, CallTime(), *ROUND[:2]] and clocks.of(game).left == 0


def test_a_phone_whose_link_is_revoked_saves_its_game_as_a_record(club, live_server, new_page):
    game = club.start()
    link, path = links.issue(game.league, game, club.caller("organiser"))
    page = new_page(live_server.url, phone=True, service_workers="block")
    broken_off = []
    page.context.route("**/*.wasm", lambda route: broken_off.append(route.abort()), times=1)
    page.goto(path)
    scorekeeper = Scorekeeper(page).on_the_phone()
    assert broken_off, "the engine has started although its first download failed"
    grants.revoke(game.grants.filter(pk=link.pk))

    misses(scorekeeper, 2)

    expect(page.locator("#stuck")).to_contain_text("may no longer send")
    with page.expect_download() as saved:
        page.locator("#stuck button").click()
    assert read_record(Path(saved.value.path()).read_bytes()).moves == ROUND and recorded(game) == []
    page.reload()
    page.get_by_role("link", name="See them").click()
    with page.expect_download(timeout=120_000) as saved:
        page.get_by_role("button", name="Save as a record file").click()
    assert read_record(Path(saved.value.path()).read_bytes()).moves == ROUND


def test_the_practice_table_needs_no_server(visit, set_offline):
    page = visit("visitor", "/practice/table/?opponents=1&tube_size=12&seed=1", phone=True, **PLAIN_HTTP)
    learner = Scorekeeper(page).on_the_phone()
    set_offline(page, True)

    learner.tap("primary", "primary")
    assert learner.settled() > 0
    learner.tap("undo")
    assert learner.settled() == 0


def test_the_page_that_browsers_keep_is_the_same_for_everyone(club):
    kept, anyones = (club.client(who).get("/on-this-phone/") for who in ("organiser", "visitor"))
    assert kept.content == anyones.content and not kept.cookies and "Cookie" not in kept.get("Vary", "")


def test_the_engine_is_sent_compressed_and_fetched_once(client):
    for name, address in delivery.addresses()["files"].items():
        response = client.get(address)
        assert "immutable" in response["Cache-Control"] and "Cookie" not in response.get("Vary", "")
        assert response.get("Content-Encoding") == "gzip" or name == delivery.RULES_ZIP
        assert b"".join(response)[:2] in (b"\x1f\x8b", b"PK")
    missing = client.get(f"/engine/older/{delivery.RULES_ZIP}")
    assert missing.status_code == 404 and "immutable" not in missing.get("Cache-Control", "")
