from django.urls import reverse
from playwright.sync_api import expect

from games.engine.rules import moves as m
from tests.analytics.review.support import made_up, mistake
from tests.replays.disputing import short_game
from tests.support.browser import scrolls_sideways, serious_findings

FIGHT = short_game().moves[10]


def test_from_waiting_for_the_review_through_each_mistake_to_trying_again(club, visit):
    game = club.store(short_game())
    page = visit("player", reverse("game-review", args=[game.uuid]), phone=True)
    expect(page.get_by_text("Looking at every move")).to_be_visible()
    made_up(
        game,
        mistake(m.ToArmory("p1", 2, ["a7", "a8"]), 3, loss=0.04, grade="slip"),
        mistake(FIGHT, 11, loss=0.2, grade="blunder"),
        mistake(FIGHT, 11, seat=1),
    )
    page.get_by_role("link", name="Go through Ada’s mistakes").click()
    expect(page.locator("#verdict")).to_have_text("?! SlipAda")
    expect(page.locator("#better-words")).to_contain_text("Better by 4 wins in 100")
    expect(page.locator("#better-table .armorystack", has_text="Stack 2").locator(".pointed")).to_have_count(2)
    expect(page.locator(".better-arrows path")).to_have_count(1)
    expect(page.locator("#marks span")).to_have_text(["?!", "??"])
    assert not scrolls_sideways(page) and not serious_findings(page)

    page.get_by_label("Whose mistakes").select_option("Everyone")
    expect(page.locator("#moves .badge")).to_have_count(3)
    for pointed in (2, 6):  # both players chose badly in one confrontation
        page.get_by_label("Next mistake").click()
        expect(page.locator("#better-table .pointed")).to_have_count(pointed)
        expect(page.locator("#position")).to_have_text("Move 11 of 15")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#table")).to_be_visible()
    page.keyboard.press("Shift+M")
    page.get_by_role("link", name="Try again").click()
    page.locator("a[href*='better=1']:visible").first.click()
    expect(page.locator("#better-words")).to_contain_text("Better by 10 wins in 100")
