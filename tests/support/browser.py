"""Chromium. A script error or a content security policy violation on any page fails the test."""

import shutil

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.core.servers.basehttp import WSGIRequestHandler
from playwright.sync_api import expect, sync_playwright

from games.scoring import runtime
from tests.support.programs import need

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = {"viewport": {"width": 360, "height": 640}}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
PATIENCE_MS = 30_000
HALL = "hall.test"  # loopback under a name, which a browser trusts no more than a laptop on the hall's Wi-Fi


@pytest.fixture(scope="session")
def browser():
    # The same engine with no window around it, which opens a page for a fifth of the work.
    path = shutil.which("chromium-headless-shell") or need("chromium", "chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", f"--host-resolver-rules=MAP {HALL} 127.0.0.1"]
        chromium = playwright.chromium.launch(executable_path=path, args=flags)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def fetched_runtime():
    if not runtime.is_fetched():
        need("npm", "npm")
        runtime.fetch()


@pytest.fixture
def engine(fetched_runtime, settings):
    """Lets pages start the engine. Without it they score through the server, as a phone that cannot run it does."""
    settings.PYODIDE_DIR = runtime.FOLDER


@pytest.fixture
def new_page(browser):
    """Makes a page in a browser profile of its own, as on a separate device."""
    contexts, faults = [], []

    def make(base_url, *, phone=False, dark=False, **options):
        device = (PHONE if phone else DESKTOP) | options
        context = browser.new_context(base_url=base_url, color_scheme="dark" if dark else "light", **device)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        contexts.append(context)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(live_server, club, new_page, settings):
    """Opens a path on the live server as one of the cast."""

    def open_as(who, path, insecure=False, **device):
        site = live_server.url
        if insecure:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, HALL]
            site = site.replace("localhost", HALL)
        page = new_page(site, **device)
        cookies = club.client(who).cookies.values()
        page.context.add_cookies([{"name": c.key, "value": c.value, "url": site} for c in cookies])
        page.goto(path)
        return page

    return open_as


@pytest.fixture
def set_offline(monkeypatch):
    """Cuts a page off, or connects it again. The server hangs up too: Chromium's emulation lapses as a page unloads."""
    answer = WSGIRequestHandler.parse_request

    def hang_up(handler):
        handler.close_connection = True
        return False

    def switch(page, offline):
        monkeypatch.setattr(WSGIRequestHandler, "parse_request", hang_up if offline else answer)
        page.context.set_offline(offline)

    return switch


def intercept(page, pattern, handler):
    """As `page.route`, which on an open page returns a moment before it holds, so that a quick request slips by."""
    page.route("**/healthz", lambda route: route.fulfill(status=204))
    page.evaluate("async () => { while ((await fetch('/healthz')).status !== 204); }")
    page.route(pattern, handler)


def stop_news(page):
    """Tells the page from now on that its game has not changed, and waits until no true answer is on its way."""
    with page.expect_response(lambda response: "no-news" in response.headers):
        page.route("**/version/", lambda route: route.fulfill(status=304, headers={"No-News": "1"}))


_SERIOUS = """async () => {
  const serious = ["serious", "critical"];
  const runOnly = axe._audit.rules.filter((rule) => rule.enabled && serious.includes(rule.impact)
    && !rule.tags.some((tag) => axe._audit.tagExclude.includes(tag))).map((rule) => rule.id);
  if (runOnly.length < 50) throw new Error("axe no longer says which of its rules are serious");
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], selectors: false, preload: false });
  return violations.map((each) => [each.id, each.nodes.slice(0, 3).map((node) => node.html.slice(0, 160))]);
}"""


def serious_findings(page):
    """Runs only axe's serious rules, and brings back only what they find: the rest takes most of its time."""
    page.evaluate(f"{AXE_SCRIPT};0")
    return page.evaluate(_SERIOUS)


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def open_tab(page, row, name):
    """Follows a tab of the row with that label, which may be under More."""
    tabs = page.get_by_role("navigation", name=row, exact=True).and_(page.locator(".fitted"))
    link = tabs.get_by_role("link", name=name, exact=True, include_hidden=True)
    link.wait_for(state="attached")
    if not link.is_visible():
        tabs.get_by_text("More", exact=True).click()
    link.click()
