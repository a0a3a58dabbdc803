"""Three Swiss rounds and a playoff for 13 players on four tables, counting what the organiser has to do.

The organiser's page is never reloaded. Two phones are browsers, and the other tables report through the API.
"""

from collections import Counter

from playwright.sync_api import expect

from tests.games.seasons.organiser import NAMES, Organiser
from tests.support.browser import serious_findings
from tests.support.passes import Phone

ENTERED = [*NAMES, "Ivy", "Jo", "Kit", "Lu"]
COUNTING = """for (const kind of ["click", "keydown", "input"])
  addEventListener(kind, (event) => {
    if (kind === "input" && event.target.type === "checkbox") return;
    sessionStorage.effort = `${sessionStorage.effort ?? ""} ${kind}`;
  }, true);"""


def press(page, name):
    named = {"name": name, "exact": True}
    buttons = page.get_by_role("button", **named).or_(page.get_by_role("link", **named))
    buttons.or_(page.locator("summary").get_by_text(name, exact=True)).first.click()


def look(page, text):
    """Wakes the page, so that the test need not wait for its next poll."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text(text).first).to_be_visible()


class Hall:
    def __init__(self, club, laptop, browsers):
        self.club, self.laptop, self.browsers, self.passes = club, laptop, browsers, {}
        self.api = club.api("organiser")

    def effort(self):
        """What the organiser has done since this was last asked."""
        done = self.laptop.evaluate(
            "() => { const done = sessionStorage.effort; sessionStorage.effort = ''; return done; }"
        )
        return dict(Counter(done.split()))

    def pass_of(self, name):
        return self.passes.get(name) or self.passes.setdefault(name, Phone(self.club, name))

    def scan(self, name, browser=0):
        self.browsers[browser].goto(self.pass_of(name).card.path)
        return self.browsers[browser]

    def tables(self, state="not_started"):
        """Each table's fixture, and its players in the order of the alphabet. The first of them will win."""
        tables = self.api.get("/api/v1/leagues/club/night/").json()["tables"]
        assert sum(bool(each["number"]) for each in tables) <= 4
        found = [each for each in tables if each["state"] == state]
        return [(each["fixture"], *sorted(seat["name"] for seat in each["players"])) for each in found]

    def tick(self, name, here=True):
        button = self.laptop.locator("#roll").get_by_role("button", name=name)
        button.click()
        expect(button).to_have_attribute("aria-pressed", str(here).lower())

    def call(self, button, heading):
        look(self.laptop, button)
        press(self.laptop, button)
        expect(self.laptop.get_by_role("heading", name=heading, exact=True)).to_be_visible()
        press(self.laptop, "Start the clock")
        expect(self.laptop.get_by_role("button", name="Pause")).to_be_visible()

    def send(self, phone, button, next_button, **kaps):
        press(phone, button)
        for name, count in kaps.items():
            phone.get_by_label(name, exact=True).fill(str(count))
        press(phone, next_button)

    def agree_on_phones(self):
        _, winner, loser = self.tables()[0]
        self.send(self.scan(winner), "Report the score", "Send the score", **{winner: 12, loser: 7})
        look(self.laptop, "Score sent")
        press(phone := self.scan(loser, 1), "Yes, that is right")
        look(phone, "the result counts")
        return winner, loser

    def agree_everywhere(self):
        while tables := self.tables():
            for fixture, winner, loser in tables:
                for phone in map(self.pass_of, (winner, loser)):
                    sent = phone.call("post", "api-my-report", fixture, **phone.score(**{winner: 15, loser: 5}))
                    assert sent.status_code < 300


def test_three_swiss_rounds_and_a_playoff(club, visit, live_server, new_page):
    organiser = Organiser(club)
    organiser.create("swiss", ENTERED, swiss_rounds=3)
    laptop = visit("organiser", "/leagues/club/")
    laptop.add_init_script(COUNTING)
    hall = Hall(club, laptop, [new_page(live_server.url, phone=True) for _ in range(2)])

    # Before the first round: the hall's tables and clock, check-in, and a newcomer.
    press(laptop, "Tonight")
    laptop.get_by_label("How many tables?").fill("4")
    laptop.get_by_label("Minutes for a game").fill("20")
    press(laptop, "Start the night")
    look(laptop, "Who is here?")
    press(hall.scan("Ada"), "I am here")
    look(laptop, "by pass")
    for name in ENTERED[1:-2]:
        hall.tick(name)
    laptop.get_by_label("Someone new").fill("Mo")
    press(laptop, "Add")
    look(laptop, "Here: 11 of 13")
    hall.effort()

    # Round 1. One latecomer takes the bye. The other checks in by pass, and plays from round 2.
    hall.call("Draw round 1", "Round 1")
    look(laptop, "1st in the queue")
    hall.tick("Lu")
    look(laptop, "2nd in the queue")
    assert hall.tables("queued")[-1][1:] == ("Lu", "Mo")
    assert not serious_findings(laptop)
    press(hall.scan("Kit"), "I am here")
    look(laptop, "Here: 13 of 13")
    hall.agree_on_phones()
    hall.agree_everywhere()
    assert hall.effort() == {"click": 3}

    # Round 2. Someone goes home before their game, and two players put their own result right.
    hall.call("Draw round 2", "Round 2")
    _, stays, leaver = hall.tables("queued")[-1]
    hall.tick(leaver, here=False)
    winner, loser = hall.agree_on_phones()
    press(phone := hall.browsers[1], "Something is wrong")
    for name, count in {winner: 12, loser: 9}.items():
        phone.get_by_label(name, exact=True).fill(str(count))
    press(phone, "Next")
    press(phone, "Ask for this change")
    look(phone, "to say yes to the change")
    look(hall.browsers[0], "wants to put your game right")
    press(hall.browsers[0], "Yes, change it")
    look(hall.browsers[0], "You won!")
    assert sorted(line.finish.circle for line in organiser.match(winner, loser).lines) == [9, 12]
    hall.agree_everywhere()
    assert hall.effort() == {"click": 3}

    # Round 3. Two reports differ, and the loser disputes what the organiser then decides.
    hall.call("Draw round 3", "Round 3")
    _, winner, loser = hall.tables()[0]
    hall.send(hall.scan(winner), "Report the score", "Send the score", **{winner: 11, loser: 10})
    look(hall.browsers[0], "Sent.")
    hall.send(hall.scan(loser, 1), "No, it was different", "Send the score", **{winner: 10, loser: 11})
    look(hall.browsers[1], "Nothing counts yet")
    look(laptop, "Scores differ")
    assert not organiser.match(winner, loser).game
    press(laptop, "Go to table 1")
    laptop.locator("form", has_text=f"{winner} says").get_by_role("button", name="Count this score").click()
    look(laptop, "games to go")
    hall.agree_everywhere()
    assert hall.effort() == {"click": 4}

    phone = hall.scan(loser, 1)
    press(phone, "Something is wrong")
    press(phone, "We do not agree: tell the referee")
    phone.locator("textarea").fill("We counted my Kaps twice, and I had 11.")
    press(phone, "Open the dispute")
    look(laptop, "1 disputed game to rule on")
    press(laptop, "1 disputed game to rule on")
    laptop.locator("main a.row").first.click()
    press(laptop, "Let it stand")
    laptop.locator("textarea").fill("I counted both Circles at the table.")
    with laptop.expect_navigation():
        press(laptop, "Confirm the ruling")
    press(laptop, "Tonight")
    look(hall.scan(loser, 1), "The referee has answered")
    hall.effort()

    # The playoff, with a game for third place.
    look(laptop, "Start the playoff")
    laptop.get_by_label("A game for third place").check()
    hall.call("Start the playoff", "Semi-finals")
    hall.agree_everywhere()
    assert hall.effort() == {"click": 3}
    hall.call("Start the final", "Final")
    look(laptop, "For third place")
    king, _ = hall.agree_on_phones()
    hall.agree_everywhere()
    look(laptop, "Crown the King of Kaps")
    press(laptop, "Crown the King of Kaps")
    look(laptop, f"King of Kaps: {king}.")
    assert hall.effort() == {"click": 3}

    assert organiser.kings() == [king]
    outcomes = {row.name: row.place.outcomes for row in organiser.standings().rows}
    assert len(outcomes) == 13 and {sum(each.values()) for each in outcomes.values()} == {3}
    assert outcomes[stays]["walkover"] == 1 and outcomes[leaver]["forfeit"] >= 2
    assert outcomes["Kit"]["forfeit"] >= 1 and (leaver == "Lu" or "forfeit" not in outcomes["Lu"])
