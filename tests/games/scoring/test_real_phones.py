"""Hand-me-down phones: Safari from iOS 15.0, a 360×640 screen, and a screen that goes to sleep."""

import re
from pathlib import Path

import pytest
from django.urls import reverse
from msgspec.structs import replace
from playwright.sync_api import expect

from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.record import RecordPlayer
from games.store.projector import tables
from games.venue import clocks
from tests.analytics.review.support import made_up, mistake
from tests.games.scoring.scorekeeper import Scorekeeper, script
from tests.replays.disputing import short_game
from tests.support.browser import SMALL_PHONE, scrolls_sideways

ROOT = Path(__file__).parents[3]
PACKAGES = "slamopolis", "games", "replays", "analytics"

# What Safari 15.0 lacks, with the version that brought it. What a page does well without is not listed:
# overscroll-behavior, :focus-visible, content-visibility, text-wrap, accent-color, @property and @container.
SCRIPTS = {
    r"AbortSignal\.(timeout|any)\(": "16; use timeout() from dom.js",
    r"\.(at|findLast|findLastIndex)\(|\bstructuredClone\(|Object\.hasOwn\(|\brandomUUID\(": "15.4",
    r"new BroadcastChannel|navigator\.locks\.|\.showModal\(|\.inert\b": "15.4",
    r"\.(toSorted|toReversed|toSpliced|requestSubmit)\(|\bfromAsync\(": "16",
    r"\(\?<[=!]|\bstatic \{|new (De)?[cC]ompressionStream|navigator\.wakeLock\.": "16.4",
    r"\.(show|hide|toggle)Popover\(|URL\.(canParse|parse)\(|\.(groupBy|withResolvers|checkVisibility)\(": "17 or 18",
    r"\brequestIdleCallback\(": "none yet",
}
STYLES = {
    r"color-mix\(|light-dark\(|oklch\(": "16.2 or later; use a colour from theme.css",
    r"\d(cq[iwhb]|cqmin|cqmax)\b|\bsubgrid\b|overflow(-[xy])?: clip": "16",
    r"\d[dsl]v[hw]\b|@layer": "15.4; use var(--screen)",
    r"@media[^{]*[<>]|&|@scope|@starting-style|:popover-open": "16.4 or later",
    r"(?<![-\w.])(?=(user-select|appearance|mask|backdrop-filter): )": "it needs the -webkit- form first",
    r'content: [^;]+ / "': "17.4; give a plain content first",
}
WITH_FALLBACK = r'-webkit-([\w-]+): ([^;]+); \1: \2;|content: ([^;]+); content: \3 / "";'
TEMPLATES = {r"<dialog|<search|importmap|\sinert[\s>]": "15.4 or later", r"\spopover[\s>=]": "17"}


def sources(suffix):
    found = [path for package in PACKAGES for path in (ROOT / package).glob(f"**/*{suffix}")]
    return {path.relative_to(ROOT): path.read_text() for path in found if {"static", "templates"} & set(path.parts)}


def without_comments(text):
    return re.sub(r"/\*.*?\*/|(?<![:\"'])//[^\n]*", "", text, flags=re.S)


def unguarded(styles):
    """Without what stands in an `@supports` block, or after a form that Safari knows."""
    styles = re.sub(r"@supports[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", "", without_comments(styles))
    return re.sub(WITH_FALLBACK, "", styles)


def lacking(text, patterns):
    return [f"{found[0]!r} (Safari: {since})" for each, since in patterns.items() for found in re.finditer(each, text)]


def test_no_script_style_or_template_needs_a_later_safari():
    found = {path: lacking(without_comments(text), SCRIPTS) for path, text in sources(".js").items()}
    found |= {path: lacking(unguarded(text), STYLES) for path, text in sources(".css").items()}
    with_fallback = Path("analytics/templates/analytics/terms.html")
    found |= {path: lacking(text, TEMPLATES) for path, text in sources(".html").items() if path != with_fallback}
    assert len(found) > 100
    assert {path: faults for path, faults in found.items() if faults} == {}


def test_a_rule_that_safari_drops_for_its_has_takes_no_other_selector_with_it():
    """Before 15.4 such a rule is dropped whole, so it may only refine a page."""
    for path, text in sources(".css").items():
        for selectors in re.findall(r"([^{}]*:has\([^{}]*)\{", unguarded(text)):
            while (flat := re.sub(r"\([^()]*\)", lambda inner: "!" * (":has" in inner[0]), selectors)) != selectors:
                selectors = flat.replace("!", ":has")
            assert all(":has" in each for each in selectors.split(",")), (path, selectors)


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("a { width: 1cqi; user-select: none; }", 2),
        ("@supports (width: 1cqi) { a { width: 1cqi; } } b { height: 9dvh; }", 1),
        ('a { -webkit-user-select: none; user-select: none; content: "x"; content: "x" / ""; }', 0),
    ],
)
def test_the_search_tells_a_fallback_from_none(text, faults):
    assert len(lacking(unguarded(text), STYLES)) == faults


OLD_SCRIPTS = """
for (const name of ["at", "findLast", "findLastIndex", "toSorted"]) delete Array.prototype[name];
delete AbortSignal.timeout; delete Object.hasOwn; delete window.structuredClone; delete window.BroadcastChannel;
delete Navigator.prototype.wakeLock; delete Navigator.prototype.locks;
"""
IN_VIEW = """() => {
  const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
  const [table, main, scores] = [".entry-table", '[data-key="primary"]', "#scores"].map(box);
  const action = box(".arena") ?? box(".to-play") ?? table;
  const boxes = (selector) => [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const seen = Math.min(action.bottom, table.bottom) - Math.max(action.top, table.top);
  return {
    table: table.height >= 175,
    action: seen >= Math.min(action.height, 160) - 1,
    main: !main || (main.top >= table.bottom && main.bottom <= innerHeight && main.height >= 44),
    scores: boxes("#scores b").every(({ right }) => right <= scores.right + 1),
    kaps: [...document.querySelectorAll("#table .kap")].every((each) => each.offsetWidth >= 20),
    width: boxes("#table .kap").every(({ right }) => right <= innerWidth),
  };
}"""


def as_old_safari(page):
    """Chromium, with the scripts' newer functions taken away and the styles' newer words made unknown."""

    def older(route):
        response = route.fetch()
        route.fulfill(response=response, body=re.sub(r":has\(|cqi|dvh|@container|@property", "zz", response.text()))

    page.add_init_script(OLD_SCRIPTS)
    page.route("**/*.css", older)
    page.reload()


def test_table_scores_and_main_button_stay_in_view_with_four_players_on_an_old_small_phone(club, start_script, visit):
    record = script("four")
    players = [RecordPlayer(each.id, f"Alexandra Montgomery-Smith {seat}") for seat, each in enumerate(record.players)]
    game = start_script(replace(record, players=players))
    clocks.set_to(game, club.caller(), 90)
    page = visit("scorekeeper", f"/games/{game.uuid}/score/", phone=True, **SMALL_PHONE)
    as_old_safari(page)
    page.get_by_label("Start the clock").wait_for()

    def check():
        seen = page.evaluate(IN_VIEW)
        assert all(seen.values()), (seen, scorekeeper.counts[-1:])

    scorekeeper = Scorekeeper(page)
    scorekeeper.enter(record, check)
    assert not scrolls_sideways(page)
    shapes = "(caps) => new Set(caps.map((cap) => getComputedStyle(cap).borderRadius)).size"
    assert page.locator("#scores .cap").evaluate_all(shapes) == 4


OUT_OF_SIGHT = """(buttons) => buttons.filter((button) => {
  const { left, width, top, bottom } = button.getBoundingClientRect();
  return ![top + 2, bottom - 2].every((y) => button.contains(document.elementFromPoint(left + width / 2, y)));
}).map((button) => button.innerText)"""


def out_of_sight(page, selector, count):
    expect(page.locator(selector)).to_have_count(count)
    return page.locator(selector).evaluate_all(OUT_OF_SIGHT)


@pytest.mark.parametrize("flipped", [6, 10])
def test_the_places_for_flipped_kaps_need_no_scrolling_on_a_small_phone(club, visit, flipped):
    kaps = [Kap(f"k{number}", f"Captain Comet {number}", 5, 3) for number in range(5 + flipped)]
    stacks = [m.ToArmory("p1", number, [f"k{number}"]) for number in (1, 2, 3)]
    first = m.Slam("p1", kaps[:5]), *stacks, m.ToLine("p1", ["k0", "k4"]), m.EndTurn("p1")
    game = club.start(["Ada Lovelace", "Bo"])
    club.play(game, *first, m.Slam("p2", []), m.EndTurn("p2"), m.Slam("p1", kaps[5:]))
    page = visit("scorekeeper", f"/games/{game.uuid}/score/", phone=True, **SMALL_PHONE)
    assert out_of_sight(page, ".destination", 5) == []

    better = m.ToLine("p1", ["k5"])
    club.play(game, better, m.Concede("p2"))
    made_up(game, mistake(better, 10))
    page.goto(reverse("try-again", args=[game.uuid, tables.line(game).steps[9].id, 0]))
    for height in 640, 740:
        page.set_viewport_size({"width": 360, "height": height})
        assert out_of_sight(page, ".destination", 5) == [], height


def test_all_of_a_battlestack_is_in_sight_on_a_small_phone(start_script, keeper):
    record = script("two")
    moves = next(at for at, move in enumerate(record.moves) if isinstance(move, m.BattleSlam))
    page = keeper(start_script(record, moves), **SMALL_PHONE).page
    assert out_of_sight(page, "#dock .tile", 12) == []


FAKE_LOCK = """
Object.defineProperty(navigator, "wakeLock", { value: { async request(kind) {
  document.documentElement.dataset.awake = kind;
  return { release: async () => (document.documentElement.dataset.awake = "") };
} } });
"""
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_the_screen_stays_awake_while_the_game_is_in_play_and_in_sight(club, keeper):
    scorekeeper = keeper(club.start())
    page, html = scorekeeper.page, scorekeeper.page.locator("html")
    page.add_init_script(FAKE_LOCK)
    page.reload()
    expect(html).to_have_attribute("data-awake", "screen")
    for hidden, awake in (True, ""), (False, "screen"):
        page.evaluate(HIDE, hidden)
        expect(html).to_have_attribute("data-awake", awake)
    scorekeeper.tap("more", "concede:p1", "primary")
    expect(html).to_have_attribute("data-awake", "")


def test_a_definition_opens_and_closes_in_a_browser_without_popovers(club, visit):
    game = club.store(short_game())
    page = visit("player", "/healthz", phone=True, **SMALL_PHONE)

    def without_popovers(route):
        response = route.fetch()
        older = response.text().replace(" popover ", " ").replace(":popover-open", ":zz")
        route.fulfill(response=response, body=older)

    page.add_init_script("delete HTMLElement.prototype.popover")
    page.route(re.compile(r"statistics(/|\.css)$"), without_popovers)
    page.goto(f"/games/{game.uuid}/statistics/")
    expect(page.locator(".term:visible")).to_have_count(0)
    page.locator(".define").first.tap()
    expect(page.locator(".term:visible")).to_be_in_viewport()
    page.get_by_role("button", name="Close").tap()
    expect(page.locator(".term:visible")).to_have_count(0)
