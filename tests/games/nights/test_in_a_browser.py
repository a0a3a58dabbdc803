"""The big screen with a full hall, the printed sheet, and Tonight on a small phone."""

from django.urls import reverse
from playwright.sync_api import expect

from games.engine.rules.moves import Concede
from games.leagues.models import League
from games.leagues.names import MAX_NAME
from games.nights.models import Attendance
from games.seasons.models import MAX_ENTRANTS
from games.venue import links
from games.venue.models import Contact
from tests.games.nights.evening import Evening
from tests.games.seasons.organiser import NAMES, Organiser
from tests.support.browser import scrolls_sideways, serious_findings

WALL = {"viewport": {"width": 1920, "height": 1080}}
SMALLEST_NAME = 30  # pixels of 1080: capitals 3 cm high on a screen 3 m wide
TURN_MS = 8000
SHOWN = """() => {
  const names = [...document.querySelectorAll("#games strong")];
  const whole = (name) => name.getBoundingClientRect().bottom <= innerHeight && name.scrollWidth <= name.clientWidth;
  const view = document.querySelector('#views [aria-pressed="true"]').dataset.key;
  const sizes = names.map((name) => parseFloat(getComputedStyle(name).fontSize));
  return [view, names.filter(whole).map((name) => name.textContent), Math.min(...sizes)];
}"""
HEADER_FAULTS = """() => {
  const parts = [...document.querySelectorAll(".board-head :is(h1, .board-night, .clock, .button, figcaption, .qr)")];
  const boxes = new Map(parts.map((part) => [part, part.getBoundingClientRect()]));
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right
    && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const cut = (part) => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight * 1.25;
  const covered = (part) => [...boxes.values()].some((box) => meet(box, boxes.get(part)));
  return parts.filter((part) => cut(part) || covered(part)).map((part) => part.textContent);
}"""
BROKEN_WORDS = r"""(names) => names.flatMap(({ firstChild: text }) =>
  [...text.data.matchAll(/[^\s-]+/g)].filter((word) => {
  const range = new Range();
  range.setStart(text, word.index);
  range.setEnd(text, word.index + word[0].length);
  return range.getClientRects().length > 1;
}).map(String))"""


def test_the_big_screen_turns_until_it_has_shown_128_names_in_large_type(club, live_server, new_page):
    names = [f"{NAMES[number % 8]} Brown {number}" for number in range(MAX_ENTRANTS)]
    night = Evening(Organiser(club), "knockout", names, minutes=20)
    on = night.night
    Attendance.objects.bulk_create(
        Attendance(night=on, player=each, here=True, by_pass=False) for each in club.league.players.all()
    )
    night.next()
    League.objects.update(full_names=True)  # the longer names are the harder to fit
    screen = new_page(live_server.url, **WALL)
    screen.clock.install()
    screen.goto(links.issue(club.league, None, night.caller)[1])
    expect(screen.get_by_role("button", name="Find your table 1/5")).to_be_visible()
    screen.clock.pause_at(screen.evaluate("Date.now() / 1000 + 30"))

    def watch(turns):
        seen = {}
        for _ in range(turns):
            view, shown, size = screen.evaluate(SHOWN)
            assert size >= SMALLEST_NAME, view
            seen.setdefault(view, set()).update(shown)
            screen.clock.fast_forward(TURN_MS)
        return seen

    assert watch(6) == {"Find your table": set(names)}  # until the round begins
    night.next()
    night.start(names[1])
    night.finish(names[0])
    screen.clock.resume()
    expect(screen.get_by_role("button", name="Standings")).to_be_visible()
    expect(screen.locator("#night-clock")).to_contain_text("19:")
    screen.clock.pause_at(screen.evaluate("Date.now() / 1000 + 30"))
    assert watch(16) == {view: set(names) for view in ("Find your table", "Tables", "Standings")}
    screen.get_by_role("button", name="Tables").click()
    screen.get_by_role("button", name="Stay on this page").click()
    assert len(watch(2)["Tables"]) <= 24
    screen.clock.resume()
    assert not serious_findings(screen)


def test_the_big_screens_header_is_whole_and_a_finished_game_is_not_called_a_final(club, visit):
    League.objects.update(name="Kap Club of Northfield", public=True)
    club.play(club.start(["Yan", "Zed"]), Concede("p1"))
    screen = visit("visitor", reverse("scoreboard", args=["club"]), insecure=True, **WALL)
    expect(screen.locator(".board-state")).to_have_text("Finished")
    night = Evening(Organiser(club), "swiss", 4, minutes=20, name="Autumn Championship 2026")
    night.come(*NAMES[:4])
    night.next()
    expect(screen.locator("#night-title")).to_have_text("Round 1 · Autumn Championship 2026")
    expect(screen.locator("#night-clock")).to_contain_text("not started")
    expect(screen.locator(".board-head .qr")).to_be_visible()
    for width, height in (1920, 1080), (1280, 720), (1024, 768):
        screen.set_viewport_size({"width": width, "height": height})
        assert screen.evaluate(HEADER_FAULTS) == [] and not scrolls_sideways(screen), width


def test_a_name_that_is_cut_on_the_big_screen_keeps_its_number(club, visit):
    club.start([f"A{'w' * 60} {surname}" for surname in ("Lovelace", "Lewis")])
    name = visit("organiser", reverse("scoreboard", args=["club"])).locator("#games strong", has_text="(2)")
    assert name.evaluate("(name) => name.scrollWidth <= name.clientWidth")
    assert name.locator("span").evaluate("(words) => words.scrollWidth > words.clientWidth")


def test_a_result_slip_breaks_no_name_in_the_middle_of_a_word(club, visit):
    names = ["Alexandra Montgomery-Smith", "Christopher Featherstonehaugh"]
    night = Evening(Organiser(club), "swiss", names)
    night.come(*names)
    night.next()
    page = visit("organiser", reverse("tonight", args=["club"]))
    page.get_by_role("button", name="Print").click()
    shown = page.locator(".slip li > :first-child")
    expect(shown).to_have_count(2)
    for media, width in ("screen", 1280), ("screen", 360), ("print", 700):  # A4 within its margins
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 900})
        assert shown.evaluate_all(BROKEN_WORDS) == [], width


def test_a_night_with_no_phones_is_run_from_a_small_phone_and_paper(club, visit):
    names = [name.ljust(MAX_NAME, "w") for name in NAMES[:7]]
    night = Evening(Organiser(club), "swiss", names, tables=2, minutes=20, name="w" * MAX_NAME)
    night.come(*names)
    night.next()
    silent = night.start(night.seating()[2][0])
    Contact.objects.create(game=silent, device="phone", heard_at=silent.played_at.replace(year=2020))
    page = visit(
        "organiser", reverse("tonight", args=["club"]), phone=True, dark=True, viewport={"width": 360, "height": 640}
    )
    expect(page.get_by_text("Out of touch since")).to_be_visible()
    assert not scrolls_sideways(page) and not serious_findings(page)

    page.get_by_label("Someone new").fill("Half a na")
    night.leave(names[-1])
    expect(page.get_by_text("Here: 6 of 7")).to_be_visible()
    expect(page.get_by_label("Someone new")).to_have_value("Half a na")
    expect(page.get_by_label("Someone new")).to_be_focused()

    page.get_by_role("button", name="Print").click()
    expect(page.locator(".draw-by-name strong")).to_have_text(
        [*["Table 1", "Table 2", "Waits for a table"] * 2, "No game"]
    )
    expect(page.locator(".slip-box")).to_have_count(6)
    assert not scrolls_sideways(page)
    page.get_by_role("link", name="Tonight").first.click()
    page.get_by_role("link", name="Enter the score").click()
    for name, kaps in zip(night.seating()[1], (12, 8), strict=True):
        page.get_by_label(name, exact=True).fill(str(kaps))
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="Save the result").click()
    expect(page.locator("#live li.card", has_text="Table 1")).to_contain_text(names[2])
