"""A new user moves a league in and runs its first match night, on a real installation, with no shell."""

from datetime import date

from playwright.sync_api import expect

from tests.games.scoring.scorekeeper import UNHURRIED
from tests.games.seasons.organiser import NAMES
from tests.support.browser import scrolls_sideways, serious_findings
from tests.support.cast import PASSWORD

LAST_YEAR = date.today().year - 1
ROSTER = "Name;Email\n" + "".join(f"{name};{name.lower()}@example.org\n" for name in NAMES[:7])
RESULTS = f"""game,date,player,score
1,{LAST_YEAR}-03-04,Ada,20
1,{LAST_YEAR}-03-04,Bo,18
2,{LAST_YEAR}-03-04,bo ,30
2,{LAST_YEAR}-03-04,Cy,5
3,{LAST_YEAR}-03-11,Cy,12
3,{LAST_YEAR}-03-11,Di,12
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def start_league(page, link):
    page.goto(link)
    page.get_by_label("Username").fill("organiser")
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    press(page, "Create account")
    follow(page, "New league")
    page.locator("[name=name]").fill("Milk Cap Club")
    press(page, "Create league")


def import_sheets(page):
    follow(page, "Manage")
    follow(page, "Import")
    sheets = {"roster.csv": ROSTER, "results.csv": RESULTS}
    files = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in sheets.items()]
    page.get_by_label("Files to import").set_input_files(files)
    press(page, "Preview import")
    press(page, "Confirm import")
    expect(page.get_by_role("heading", name="Imported", exact=True)).to_be_visible()


def new_season(page, name, format, first="", last=""):
    follow(page, "Seasons")
    follow(page, "New season")
    page.get_by_label("Name").fill(name)
    page.get_by_label(format).first.check()
    if first:
        page.get_by_label("First day").fill(first)
        page.get_by_label("Last day").fill(last)
    press(page, "Create season")


def enter_result(page, table, **scores):
    page.locator(".match", has_text=f"Table {table}").get_by_role("link", name="Enter the result").click()
    for name, score in scores.items():
        page.get_by_label(f"{name}’s score").fill(str(score))
    press(page, "Save the result")
    expect(page.get_by_text(f"Table {table}’s result is saved.")).to_be_visible()


def expect_standings(page, names, places, points):
    expect(page.locator(".standings .name")).to_have_text(names.split())
    expect(page.locator(".standings .place")).to_have_text(places.split())
    expect(page.locator(".standings .points")).to_have_text(points.split())


def test_from_an_empty_installation_to_the_standings_after_a_round(installation, new_page):
    installation.serve()
    page = new_page(installation.url)
    start_league(page, installation.first_account_link)
    import_sheets(page)

    new_season(page, "Last year", "Open", f"{LAST_YEAR}-01-01", f"{LAST_YEAR}-12-31")
    expect_standings(page, "Ada Bo Di Cy", "1 2 3 4", "3 3 1 1")
    expect(page.get_by_role("region", name="King of Kaps")).to_contain_text("Ada")
    expect(page.locator(".why").first).to_have_text("3 points from 1 win; ahead of Bo on head-to-head (+1 to −1).")

    new_season(page, "Spring", "Round robin")
    press(page, "Enter all 7")
    press(page, "Make the draw")
    expect(page.get_by_role("navigation", name="Match nights").get_by_role("link")).to_have_count(7)
    expect(page.locator(".match-lines .player-name")).to_have_text(["Ada", "Gus", "Bo", "Flo", "Cy", "Ed"])
    expect(page.get_by_text("Sitting out: Di")).to_be_visible()

    # Table 1 scores its own game, from its code, on a phone with no account.
    press(page, "Print table codes")
    phone = new_page(installation.url, phone=True)
    phone.add_init_script(UNHURRIED)
    phone.goto(page.locator(".table-code code").first.inner_text())
    assert not serious_findings(phone)
    assert not scrolls_sideways(phone)
    press(phone, "Gus")
    with phone.expect_response(lambda response: response.request.method == "POST" and response.ok):
        for control in ("more", "concede:p1", "primary"):
            phone.locator(f'#dock [data-key="{control}"]').click()

    follow(page, "Back to the round")
    enter_result(page, 2, Bo=24, Flo=11)
    enter_result(page, 3, Cy=15, Ed=15)

    follow(page, "Standings")
    expect_standings(page, "Bo Ada Cy Ed Gus Di Flo", "1 2 3 3 5 6 7", "3 3 1 1 0 0 0")
    expect(page.locator(".why").nth(1)).to_have_text("3 points from 1 win; behind Bo on Kap difference (0 to +13).")
    expect(page.get_by_text("0 of 3 tables finished")).to_be_visible()
    assert "Traceback" not in installation.output
