import re

import pytest
from msgspec import structs
from playwright.sync_api import expect

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Attack, Confront, EndTurn, SetTable, Slam
from games.store.service import scoring
from replays.replay.frames import WINDOW
from replays.rulings.edits import InsertMove
from tests.analytics.review.support import made_up
from tests.replays.disputing import rule
from tests.support.browser import scrolls_sideways, serious_findings

RECORD = simulate(1, tube_size=20)
MOVES = len(RECORD.moves)


def numbers(kind):
    return [number for number, move in enumerate(RECORD.moves, 1) if isinstance(move, kind)]


def at(page, move, of=MOVES):
    expect(page.locator("#position")).to_have_text(f"Move {move} of {of}" if move else "The start")
    expect(page.locator("#replay")).to_have_attribute("aria-busy", "false")


@pytest.fixture
def game(club, live_server):
    return made_up(club.store(RECORD))


def test_keys_buttons_chart_and_list_move_through_a_game_with_no_request(game, visit):
    page = visit("player", f"{game.get_absolute_url()}?move=0")
    expect(page.locator("#moves .move")).to_have_count(MOVES)
    expect(page.get_by_text("by a model fitted to simulated games")).to_be_visible()
    for move in [*range(WINDOW, MOVES, WINDOW), MOVES, 0]:  # so that no window of frames is still on its way
        page.locator("#slider").fill(str(move))
        at(page, move)
    page.locator("#slider").blur()
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    fights = numbers(Confront)
    for key, move in [
        ("ArrowRight", 1),
        ("t", numbers(EndTurn)[0] + 1),
        ("b", numbers(Attack)[0]),
        ("End", MOVES),
        ("Shift+C", fights[-1]),
        ("ArrowLeft", fights[-1] - 1),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        at(page, move)
    page.get_by_label("Next confrontation").click()
    at(page, fights[0])
    expect(page.locator("#sums").get_by_role("link", name="Rule 6.2").first).to_be_visible()
    expect(page.locator("#moves [aria-current]")).to_contain_text(page.locator("#words").inner_text())
    expect(page.locator("#moves [aria-current]")).to_be_in_viewport()
    expect(page.locator("#copy-link")).to_have_attribute("href", re.compile(rf"\?step={fights[0] + 1}$"))
    expect(page).to_have_url(re.compile(rf"\?step={fights[0] + 1}$"))
    assert not serious_findings(page)

    page.locator(f'#moves [data-move="{fights[0] - 1}"]').click()
    at(page, fights[0] - 1)
    expect(page.locator("#table .kap.changed")).to_have_count(len(RECORD.moves[fights[0] - 2].flipped))
    box = page.locator("#circles .chart-area").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 90 / MOVES, box["y"] + 10)
    at(page, 90)
    page.mouse.up()
    page.locator("#slider").fill(str(MOVES - 4))
    page.get_by_label("Speed").select_option("10×")
    page.get_by_label("Play", exact=True).click()
    at(page, MOVES)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
    assert requests == []


def test_on_a_phone_a_swipe_steps_and_a_tap_follows_a_kap(game, visit):
    battle = numbers(Attack)[0]
    page = visit("player", f"{game.get_absolute_url()}?move={battle - 1}", phone=True, dark=True)
    expect(page.locator("#moves .move")).to_have_count(MOVES)
    y, touch = page.locator("#table").bounding_box()["y"] + 20, page.context.new_cdp_session(page)
    for kind, xs in [("touchStart", [300]), ("touchMove", [200]), ("touchMove", [100]), ("touchEnd", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x in xs]})
        page.wait_for_timeout(150)  # a finger lifted at speed flings, and Chromium spends the next tap on stopping that
    at(page, battle)

    page.locator("#table .arena .kap").first.tap()
    expect(page.locator("#journey [aria-current]")).to_contain_text("In the Battlestack")
    expect(page).to_have_url(re.compile("kap="))
    page.reload()
    page.locator("#journey .move").first.tap()
    expect(page.locator("#words")).to_contain_text("flips")
    expect(page.locator('#table .kap[aria-pressed="true"]')).to_have_count(1)
    assert not scrolls_sideways(page)


def test_it_follows_a_game_in_play_through_an_undo_to_its_end(club, visit):
    game = club.store(structs.replace(RECORD, moves=[]))
    page = visit("player", game.get_absolute_url())
    expect(page.locator("#moves")).to_contain_text("No moves yet")
    club.play(game, *RECORD.moves[:5])
    at(page, 5, of=5)

    scoring.undo(game, club.request(game), 0)
    club.play(game, Slam("p1", []), EndTurn("p1"))
    at(page, 2, of=2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#words")).to_contain_text("flips nothing")
    expect(page.locator("#moves .move")).to_have_count(2)

    scoring.undo(game, club.request(game), 0)
    club.play(game, *RECORD.moves)
    expect(page.locator("h1 .crown").first).to_be_visible()


def test_a_lost_connection_is_told_and_outlasted(club, live_server, visit):
    game = club.store(simulate(1, tube_size=120))
    page = visit("player", f"{game.get_absolute_url()}?move=1")
    expect(page.locator("#moves .move")).to_have_count(game.moves)
    page.context.set_offline(True)
    page.keyboard.press("End")
    expect(page.locator("#trouble")).to_contain_text("Offline")
    page.context.set_offline(False)
    at(page, game.moves, of=game.moves)
    expect(page.locator("#table")).to_contain_text("King of Kaps")
    expect(page.locator("#moves [aria-current]")).to_be_in_viewport()


def test_the_address_and_the_list_cite_a_move_by_its_id_through_a_ruling(club, visit):
    game = club.store(structs.replace(RECORD, moves=RECORD.moves[:12]))
    page = visit("player", f"{game.get_absolute_url()}?move=11")
    expect(page).to_have_url(re.compile(r"\?step=12$"))
    expect(page.locator("#moves [aria-current]")).to_have_attribute("href", "?step=12")
    words = page.locator("#words").inner_text()
    rule(club, game, InsertMove(SetTable("p1", []), "2"))
    at(page, 12, of=13)
    expect(page.locator("#words")).to_have_text(words)
