from django.utils import timezone
from playwright.sync_api import expect

from games.people import claims
from replays.disputes import disputing
from tests.games.seasons.organiser import Organiser
from tests.support.browser import SMALL_PHONE, scrolls_sideways, serious_findings


def test_the_header_counts_and_the_open_inbox_follows_what_others_do(club, visit):
    organiser = Organiser(club)
    game = organiser.friendly(timezone.localdate(), Ada=9, Bo=5)
    claims.link_account(club.league.players.get(name="Ada"), club.accounts["player"])
    organiser.correct(game, 5, 9)
    page = visit("player", "/", **SMALL_PHONE)
    page.get_by_role("link", name="Inbox 2").click()
    expect(page.get_by_role("link", name="Inbox 2")).to_have_attribute("aria-current", "page")
    assert not serious_findings(page) and not scrolls_sideways(page)
    page.get_by_role("button", name="Got it").click()
    expect(page.get_by_role("link", name="Inbox 1")).to_be_visible()
    disputing.open_dispute(game, club.caller(), "", "I typed it wrong.")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator(".inbox-item h3")).to_have_text(["Your game is disputed"])
