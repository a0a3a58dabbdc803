from playwright.sync_api import expect

from games.leagues.models import Account, League
from tests.support.browser import open_tab, scrolls_sideways, serious_findings
from tests.support.cast import PASSWORD


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def test_an_owner_starts_a_league_and_a_player_joins_and_claims_their_record(club, visit, new_page, live_server):
    club.accounts["owner"] = Account.objects.create_superuser("owner")
    laptop = visit("owner", "/")
    press(laptop, "New league")
    laptop.get_by_label("Name").fill("Thursday Slammers")
    expect(laptop.get_by_label("We slam until we miss")).to_be_checked()
    press(laptop, "Create league")
    press(laptop, "Players")
    press(laptop, "Add player")
    for name, button in (("Zoë Quill", "Add, then another"), ("Zoe Quill", "Add player")):
        laptop.get_by_label("Name").fill(name)
        press(laptop, button)
        expect(laptop.get_by_text(f"{name} is added")).to_be_visible()
    press(laptop, "Merge duplicates")
    press(laptop, "Merge as Zoë Quill")
    press(laptop, "Manage")
    press(laptop, "Invitations")
    press(laptop, "Invite people")
    press(laptop, "Make link")
    link = laptop.locator("#secret").inner_text()
    expect(laptop.get_by_alt_text("The link as a QR code")).to_be_visible()
    assert not serious_findings(laptop)

    phone = new_page(live_server.url, phone=True, dark=True)
    phone.goto(link)
    phone.get_by_label("Username").fill("zoe")
    for box in phone.locator("[type=password]").all():
        box.fill(PASSWORD)
    press(phone, "Create account and join")
    open_tab(phone, "League", "Players")
    press(phone, "This is me")
    expect(phone.get_by_text("is waiting for an organiser")).to_be_visible()
    assert not serious_findings(phone) and not scrolls_sideways(phone)

    press(laptop, "Done")
    press(laptop, "Members")
    press(laptop, "Approve")
    expect(laptop.get_by_text("Plays as Zoë Quill")).to_be_visible()
    league = League.objects.get(slug="thursday-slammers")
    assert not league.public and league.options.battle_slams == "until_miss"


def test_someone_with_an_account_signs_in_to_accept(club, new_page, live_server):
    made = club.api("organiser").post("/api/v1/leagues/club/invitations/", {"role": "referee"}, "application/json")
    page = new_page(live_server.url)
    page.goto(made.json()["link"].removeprefix("http://testserver"))
    press(page, "sign in to the one you have")
    page.get_by_label("Username").fill("Outsider")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    press(page, "Join league")
    expect(page.get_by_text("You have the referee role")).to_be_visible()
