"""Two children on small phones, with the longest names allowed."""

from playwright.sync_api import expect

from games.leagues.names import MAX_NAME
from games.nights import hall, running
from tests.support.browser import scrolls_sideways, serious_findings
from tests.support.passes import card_of, season_tonight

SMALL = {"viewport": {"width": 360, "height": 640}}
ADA, BO = (name.ljust(MAX_NAME, "w") for name in ("Ada", "Bo"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.locator("summary").get_by_text(name)).click()


def look(page, text):
    """Wakes the page, as unlocking the phone does, so that the test need not wait for its next poll."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text(text).first).to_be_visible()
    assert not scrolls_sideways(page)


def type_score(page, ada, bo):
    page.get_by_label(ADA, exact=True).fill(str(ada))
    page.get_by_label(BO, exact=True).fill(str(bo))


def test_a_game_is_reported_corrected_and_signed_off_from_two_phones(club, live_server, new_page):
    organiser = season_tonight(club, [ADA, BO], "double_round_robin", rounds_per_night=2)
    ada, bo = (new_page(live_server.url, phone=True, dark=dark, **SMALL) for dark in (False, True))
    running.open_night(club.league, organiser.caller, organiser.season, minutes=20)
    for page, name in [(ada, ADA), (bo, BO)]:
        page.goto(card_of(club, club.league.players.get(name=name)).path)
        press(page, "I am here")
        look(page, "You are checked in")
    running.call_round(hall.find_night(club.league), organiser.caller, 1)
    look(ada, "20:00")

    press(bo, "Report the score")
    type_score(bo, 9, 12)
    look(bo, "How many Kaps")
    press(ada, "Call the referee")
    look(bo, "The referee has been called")
    press(bo, "Send the score")  # what was typed has outlived the page being drawn again
    look(ada, f"{BO} says")
    assert not serious_findings(ada)
    press(ada, "Yes, that is right")
    look(ada, "the result counts")
    running.call_round(hall.find_night(club.league), organiser.caller, 2)
    look(bo, "Round 2")

    ada.get_by_role("link", name="Something is wrong").click()
    type_score(ada, 13, 12)
    press(ada, "Next")
    look(ada, "Is this the change?")
    press(ada, "Ask for this change")
    look(bo, "wants to put your game right")
    press(bo, "Yes, change it")
    look(ada, "You won!")
    press(ada, "Sign off")
    for folded in ("My place", "My games", "My statistics", "More"):
        ada.locator("summary", has_text=folded).click()
    look(ada, "My receipt")
    assert not serious_findings(ada) and not serious_findings(bo)

    press(bo, "Start and score")
    press(bo, BO)
    bo.wait_for_url("**/score/")
    look(ada, "Keep the score")
    assert organiser.points() == [(ADA, 3), (BO, 0)]
