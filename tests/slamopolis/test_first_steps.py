"""The checklist leads a new organiser from an empty league to the first result, by its highlighted button alone."""

from playwright.sync_api import expect

from tests.games.nights.test_journey import press
from tests.support.browser import scrolls_sideways, serious_findings


def test_the_checklist_leads_to_the_first_game_and_then_goes(club, visit):
    page = visit("organiser", "/leagues/club/", phone=True)
    steps = page.locator(".first-steps")

    def take(step, done):
        page.goto("/leagues/club/")
        expect(steps.get_by_role("img", name="Done")).to_have_count(done)
        expect(steps.locator(".primary")).to_have_text(step)
        assert not scrolls_sideways(page)
        steps.locator(".primary").click()

    assert not serious_findings(page)
    take("Add the players", done=0)
    page.locator("main textarea").fill("Ada\nBo")
    with page.expect_navigation():
        page.locator("main button.primary").click()
    take("Make the passes", done=1)
    press(page, "Print all passes")
    expect(page.locator("main img.qr")).to_have_count(2)
    take("Set up tonight", done=2)
    press(page, "Start the night")
    for name in "Ada", "Bo":
        page.locator("#roll").get_by_role("button", name=name).click()
    press(page, "Pair the free players")
    press(page, "Enter the score")
    for name, kaps in ("Ada", "9"), ("Bo", "4"):
        page.get_by_label(name, exact=True).fill(kaps)
    with page.expect_navigation():
        press(page, "Save the result")

    page.goto("/leagues/club/")
    expect(page.get_by_text("Ada").first).to_be_visible()
    expect(steps).to_have_count(0)
