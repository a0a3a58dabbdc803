from msgspec import structs
from playwright.sync_api import expect

from analytics.pipeline.work import catch_up
from tests.analytics.support import fill
from tests.support.browser import scrolls_sideways, serious_findings

MARKUP = "<b>Bo</b> &lt;"
COLOUR_NAME = "var(--ink)"


def drawn(page):
    for folded in page.get_by_text("More statistics").all():
        folded.click()
    expect(page.locator(".chart:not(:has(.main-svg))")).to_have_count(0)
    return page


def test_a_player_browses_from_the_league_to_a_move(club, league, visit):
    page = drawn(visit("player", "/leagues/club/statistics/", phone=True, dark=True))
    assert not scrolls_sideways(page) and serious_findings(page) == []
    interval = page.locator(".more-panels .tiles small .extra").first
    expect(interval).to_be_hidden()
    page.get_by_label("Show ranges and downloads").check()
    expect(interval).to_be_visible()
    first_line = page.locator("#standings .js-line").first
    expect(first_line).to_have_css("stroke", "rgb(108, 182, 255)")
    page.emulate_media(color_scheme="light")
    expect(first_line).to_have_css("stroke", "rgb(11, 99, 184)")

    page.locator("#ratings tbody th a").first.click()
    page.wait_for_url("**/players/**")
    drawn(page).locator("#play").get_by_role("button", name="What is meant by Flip rate?").click()
    expect(page.get_by_role("dialog")).to_contain_text("Kaps flipped, of the Kaps in the Basestack")
    page.keyboard.press("Escape")
    assert not scrolls_sideways(page)

    page.locator("summary", has_text="Filters").click()
    page.get_by_label("Table size").select_option("2")
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**size=2**")
    drawn(page).locator("#play tr", has_text="Chill rate").get_by_role("link").first.click()
    expect(page.get_by_label("Table size")).to_have_value("2")
    page.locator(".drilldown summary").first.click()
    page.locator(".drilldown details a").first.click()
    page.wait_for_url("**/games/*/?step=*")


def test_names_stay_text_in_charts(club, records, visit):
    players = [
        structs.replace(player, name=name)
        for player, name in zip(records[0].players, (MARKUP, COLOUR_NAME), strict=True)
    ]
    fill(club.league, [structs.replace(records[0], players=players)])
    catch_up(club.league)
    page = drawn(visit("player", f"/games/{club.league.games.get().uuid}/statistics/"))
    expect(page.locator(".legendtext")).to_have_text([MARKUP, COLOUR_NAME])
    page.locator(".chart").hover()
    expect(page.locator(".hoverlayer")).to_contain_text(f"{MARKUP}: ")
    assert serious_findings(page) == []
