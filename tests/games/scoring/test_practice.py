from random import Random

import msgspec
import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from games.engine.practice.session import MOST_MOVES
from games.store.log.models import Game, StoredEntry
from tests.games.scoring.scorekeeper import Scorekeeper
from tests.games.scoring.tapping import any_offered
from tests.support.browser import scrolls_sideways, serious_findings

MISS = [{"move": "slam", "player": "p1", "flipped": []}, {"move": "end_turn", "player": "p1"}]


def asker(client, seed=1, opponents=1):
    def ask(kind, screen=None, **fields):
        body = {"ask": kind, "version": 0, "memo": screen["memo"] if screen else ""} | fields
        if kind in ("record", "undo", "redo"):
            body["key"] = "k"
        address = f"/practice/desk?seed={seed}&opponents={opponents}&tube_size=20"
        return client.post(address, body, content_type="application/json")

    return ask


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_learner_chooses_the_game_comes_to_an_end_with_no_database(client, seed):
    ask, rng = asker(client, seed, 1 + seed % 3), Random(seed)
    screen = ask("look").json()

    def previewed(move):
        return ask("preview", screen, move=move).json()

    while prompt := screen["prompt"]:
        assert screen["coach"]["hint"]
        assert all(attack["attacker"] == 0 for attack in prompt["attacks"])
        response = ask("record", screen, moves=any_offered(screen, rng, previewed))
        assert response.status_code == 200, response.text
        screen = response.json()

    assert all(seat["rank"] for seat in screen["scene"]["seats"])


def test_a_retry_an_undo_and_a_redo_give_the_same_bots_moves(client):
    ask = asker(client)
    first = ask("record", moves=MISS).json()
    assert first["moves"] > 2
    assert ask("record", moves=MISS).json() == first

    undone = ask("undo", first).json()
    assert (undone["moves"], undone["undo"], undone["redo"]) == (0, False, True)
    assert ask("redo", undone).json()["scene"] == first["scene"]


@pytest.mark.parametrize(
    ("memo", "code"),
    [
        ("{", "malformed"),
        ({"entries": [MISS[1:]], "shown": 1}, "bad_memo"),
        ({"entries": [MISS] * MOST_MOVES, "shown": 1}, "game_too_long"),
        ({"entries": [], "shown": -1}, "malformed"),
    ],
)
def test_a_damaged_memo_is_refused(client, memo, code):
    memo = memo if isinstance(memo, str) else msgspec.json.encode(memo).decode()
    assert asker(client)("look", {"memo": memo}).json()["code"] == code


def test_a_visitor_learns_by_pressing_the_big_button(live_server, new_page):
    page = new_page(live_server.url, phone=True)
    page.goto("/practice/")
    page.get_by_role("button", name="Start practising").tap()
    expect(page.locator("#saved")).to_have_text("Simulated")
    page.goto("/practice/table/?seed=3&opponents=1&tube_size=12")
    learner = Scorekeeper(page)
    expect(page.locator("#hint")).to_contain_text("Throw the Slammer")

    learner.tap("primary")
    expect(page.locator(".dock-help")).to_contain_text("Simulated slam")
    assert (serious_findings(page), scrolls_sideways(page)) == ([], False)
    learner.tap("primary")
    learner.settled()
    page.get_by_role("button", name="Hint").tap()
    expect(page.locator(".suggestion")).to_contain_text("Hint: ")
    assert (serious_findings(page), scrolls_sideways(page)) == ([], False)
    moves = learner.settled()
    page.reload()
    assert learner.settled() == moves > 0

    titles = set()
    while not page.get_by_role("link", name="Play again").count():
        titles.add(page.locator("#dock h2").inner_text())
        learner.tap(page.evaluate(NEXT_CONTROL))
        learner.settled()
    assert {"Confrontation", "Learner slams the Battlestack"} <= titles
    assert (Game.objects.count(), StoredEntry.objects.count(), Session.objects.count()) == (0, 0, 0)


NEXT_CONTROL = """() => {
  const wanted = ["[data-key^=attack]", ".stack-choice[aria-pressed=false]", "[data-key^=all\\\\:]",
    ".destination:not([data-key$=line])"];
  return wanted.map((each) => document.querySelector(`#dock ${each}:enabled`)).find(Boolean)?.dataset.key ?? "primary";
}"""
