"""Disputes and rulings in Chromium."""

import json
import re

from django.urls import reverse
from playwright.sync_api import expect

from games.engine.rules import moves as m
from games.engine.rules.record import write_record
from games.store.projector import table_cache
from replays.rulings import edits as e
from tests.replays.disputing import ADAS, STRONG_BRICK, jpeg, result, rule, short_game
from tests.support.browser import open_tab, scrolls_sideways, serious_findings
from tests.support.cast import PASSWORD
from tests.support.installation import eventually


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def tab(page, name):
    open_tab(page, "Game", name)


def kap(page, name):
    return page.locator(".drawn-table").get_by_role("button", name=f"’s {name},")


def saved(page, link, path):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).first.click()
    download.value.save_as(path)
    return path


def top_rated(page):
    """Their name, then their wins, draws and losses."""
    page.goto(reverse("dashboard", args=["club"]))
    for folded in page.get_by_text("More statistics").all():
        folded.click()
    first = page.get_by_role("region", name="Ratings, as a table").get_by_role("rowheader").all_inner_texts()[:1]
    return "".join("".join(first).split())


def sign_up(page, link, username):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    press(page, "Create account")
    page.wait_for_url(lambda url: "/link/" not in url)


def join_as_referee_and_ada(installation, referee, ada):
    token = {"Authorization": f"Token {installation.run('token', 'club', '--role', 'organiser').stdout.strip()}"}
    players = referee.request.get("/api/v1/leagues/club/players/", headers=token).json()["results"]
    [hers] = [each["id"] for each in players if each["name"] == "Ada"]
    for page, name, invited in (referee, "ref", {"role": "referee"}), (ada, "ada", {"role": "player", "player": hers}):
        made = page.request.post("/api/v1/leagues/club/invitations/", headers=token, data=invited)
        sign_up(page, made.json()["link"], name)


def test_from_a_dispute_to_a_new_winner_and_two_receipts_that_verify(installation, new_page, tmp_path):
    """A player disputes on her phone, and a referee rules. On a real installation, whose worker does the statistics."""
    (tmp_path / "game.json").write_bytes(write_record(short_game()))
    installation.run("import", "club", tmp_path / "game.json", "--create")
    installation.serve()
    page, phone = new_page(installation.url), new_page(installation.url, phone=True)
    join_as_referee_and_ada(installation, page, phone)
    eventually(lambda: "Bo1–0–0" in top_rated(page))

    phone.goto(reverse("games", args=["club"]))
    phone.locator(".game-row").click()
    press(phone, "Confirm the result and get your receipt")
    press(phone, "Confirm this result")
    old = saved(phone, "Download the receipt", tmp_path / "old.json")

    tab(phone, "Replay")
    expect(phone.locator("#moves .move")).to_have_count(15)
    press(phone, "Previous confrontation")
    expect(phone.get_by_role("heading", name="Move 11 of 15")).to_be_visible()
    assert phone.locator("#table").bounding_box()["y"] < phone.viewport_size["height"] / 2
    expect(phone.get_by_role("link", name="Rule on this move")).to_have_count(0)
    press(phone, "Dispute this move")
    phone.get_by_label("What was entered wrong").fill("Brick’s Attack is 8, not 2.")
    phone.get_by_label("A photo").set_input_files({"name": "brick.jpg", "mimeType": "image/jpeg", "buffer": jpeg()})
    press(phone, "Open the dispute")
    expect(phone.locator(".game-head")).to_contain_text("Disputed")
    expect(phone.get_by_role("link", name="Rule on it")).to_have_count(0)

    page.get_by_role("navigation", name="League").get_by_role("link", name="Disputes").click()
    press(page, "Move 11")
    expect(page.get_by_role("img", name="Photo from")).to_have_js_property("naturalWidth", 240)
    press(page, "Rule on it")
    kap(page, "Brick").click()
    page.get_by_label("Attack", exact=True).fill("8")
    press(page, "Preview the ruling")
    expect(page.get_by_text("The winner changes.")).to_be_visible()
    expect(page.get_by_text("Move 11: 4 to 9 becomes 10 to 9")).to_be_visible()
    expect(page.get_by_role("region", name="As recorded").locator(".winner")).to_contain_text("Bo")
    expect(page.get_by_role("region", name="As ruled").locator(".winner")).to_contain_text("Ada")
    page.get_by_label("Reason").fill("The photo shows an 8.")
    press(page, "Confirm the ruling")

    expect(page.locator(".game-head .winner")).to_contain_text("Ada")
    expect(page.locator(".game-head")).not_to_contain_text("Disputed")
    press(page, "Next difference")
    expect(page.locator("[data-words=recorded]")).to_contain_text("4 to 9. Bo wins")
    expect(page.locator("[data-words=ruled]")).to_contain_text("10 to 9. Ada wins")
    eventually(lambda: "Ada1–0–0" in top_rated(page))
    players = json.loads(installation.run("stats", "club", "--json").stdout)["players"]
    assert {each["name"]: (each["wins"], each["circle"]) for each in players} == {"Ada": (1, 12), "Bo": (0, 0)}

    tab(phone, "Replay")
    expect(phone.get_by_text("This game has been corrected since you confirmed it.")).to_be_visible()
    press(phone, "Confirm the result and get your receipt")
    press(phone, "Confirm this result")
    new = saved(phone, "Download the receipt", tmp_path / "new.json")
    phone.get_by_text("How to check it").click()
    log = saved(phone, "Download the log", tmp_path / "log.jsonl")
    verdict = installation.run("verify", log, old, new).stdout
    assert re.search(r"old.json: verified receipt .*\(player 1 rank 2 with 4,.* extends it by 1 entry", verdict)
    assert re.search(r"new.json: verified receipt .*\(player 1 rank 1 with 12,.* ends there", verdict)


def test_a_reason_outlives_a_reload_and_a_further_edit_but_not_its_ruling(club, visit):
    game = club.store(short_game())
    preview = reverse("ruling-preview", args=[game.uuid])
    page = visit("referee", preview)
    page.get_by_label("Reason").fill("Played with the wrong Slammer.")
    page.reload()
    press(page, "Make an edit")
    press(page, "Void the game")
    expect(page.get_by_label("Reason")).to_have_value("Played with the wrong Slammer.")
    press(page, "Confirm the ruling")
    expect(page.get_by_text("Played with the wrong Slammer.")).to_be_visible()
    page.goto(preview)
    assert page.get_by_label("Reason").input_value() == ""


def test_a_cascade_is_settled_on_a_phone_by_pressing_kaps(club, visit):
    game = club.store(short_game())
    page = visit("referee", reverse("new-ruling", args=[game.uuid]), phone=True, dark=True)
    page.get_by_role("searchbox").fill("slams the battlestack")
    press(page, "Find")
    press(page, "Ada slams the Battlestack")
    press(page, "Change this move")
    kap(page, "Wall").tap()
    expect(page.get_by_role("checkbox", name="Wall")).not_to_be_checked()
    press(page, "Preview the ruling")
    page.get_by_text("Deal with them another way").click()
    expect(page.get_by_role("heading", name="5 moves no longer fit")).to_be_visible()
    assert not serious_findings(page) and not scrolls_sideways(page)

    press(page, "Skip to the next turn")
    kap(page, "Wall").tap()
    expect(page.get_by_role("combobox", name="Wall")).to_be_focused()
    page.get_by_role("combobox", name="Wall").select_option("Trash, or lost")
    assert not serious_findings(page) and not scrolls_sideways(page)
    press(page, "Preview the ruling")
    page.get_by_label("Reason").fill("Wall rolled under the fridge.")
    press(page, "Confirm the ruling")
    expect(page.get_by_text("The ruling is made.")).to_be_visible()
    assert result(game) == [("Ada", 2, 4), ("Bo", 1, 7)]


def test_moves_are_added_by_pressing_stacks_and_adding_kaps(club, visit):
    game = club.start(tube_size=30)
    club.play(game, *short_game().moves[:8])
    url = reverse("ruling-move", args=[game.uuid])
    page = visit("referee", f"{url}?kind=attack")
    page.get_by_label("The defender’s Armorystack").fill("")
    page.get_by_role("button", name="Bo’s Armorystack 1").click()
    expect(page.get_by_label("The defender’s Armorystack")).to_have_value("1")

    page.goto(f"{url}?kind=slam")
    press(page, "Add a Kap that flipped")
    for text, key in ("Latecomer", "Tab"), ("7", "Tab"), ("5", "Enter"):
        page.keyboard.type(text)
        page.keyboard.press(key)
    page.get_by_label("Reason").fill("Nobody entered this slam.")
    press(page, "Confirm the ruling")
    expect(page.locator("#where")).to_have_text("Inserted: Latecomer (7/5) is added.")
    game.refresh_from_db()
    table = table_cache.peek(game)
    assert [(each.name, each.attack, each.defense) for each in map(table.kaps.get, table.in_play)] == [
        ("Latecomer", 7, 5)
    ]


def test_the_comparison_steps_beyond_the_rows_that_it_loaded(club, visit):
    game = club.start(tube_size=30)
    club.play(game, *short_game().moves[:4])
    for player in ["p2", "p1"] * 12:
        club.play(game, m.Slam(player, []), m.EndTurn(player))
    rule(club, game, e.ChangeMove("2", STRONG_BRICK), e.InsertMove(m.CallTime()))
    page = visit("player", reverse("compare", args=[game.uuid]))
    expect(page.locator("[data-table=recorded] .changed")).to_have_count(len(ADAS))
    expect(page.locator("[data-table=ruled]")).to_contain_text("8/2")
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-words=ruled]")).to_contain_text("2. Ada puts 6 Kaps")
    assert not serious_findings(page)
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("[data-words=ruled]")).to_contain_text("53. Time is called")
    expect(page.locator("[data-words=recorded]")).to_have_text("No such move was recorded.")
