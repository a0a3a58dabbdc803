"""The club's own site, on a second origin, with the lines that the organiser copies from Share."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from games.engine.bots.simulate import simulate
from tests.support.browser import serious_findings


@pytest.fixture
def club_site(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, daemon=True).start()
    yield tmp_path / "index.html", f"http://127.0.0.1:{server.server_port}/"
    server.shutdown()
    server.server_close()


def test_the_club_embeds_four_things_and_stops_one(club, organiser, visit, club_site, browser, live_server):
    organiser.schedule("knockout", ["Ada Lovelace", "Bo", "Cy"])
    game = club.store(simulate(1, tube_size=10))
    page, lines = visit("organiser", "/leagues/club/manage/share/"), []
    for choice in ("Standings", "Matches", "Bracket", "The latest game"):
        page.get_by_role("link", name=choice, exact=True).click()
        page.get_by_role("button", name="Make a link").click()
        lines.append(page.get_by_label("On the club’s site").input_value())
        page.get_by_role("button", name="Copy the line").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        page.get_by_role("link", name="Share something else").click()

    file, url = club_site
    file.write_text('<meta charset="utf-8">' + "".join(lines))
    site, referrers = page.context.new_page(), []  # it has the organiser's cookies
    site.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    site.goto(url)
    standings, fixtures, bracket, replay = (site.frame_locator("iframe").nth(at) for at in range(4))
    for frame in (standings, fixtures, bracket):
        expect(frame.get_by_text("Ada L.", exact=True).first).to_be_visible()
    assert [found for frame in site.frames[1:4] for found in serious_findings(frame)] == []
    fixtures.get_by_role("link", name="Later").click()
    expect(fixtures.get_by_role("heading", name="Final", exact=True)).to_be_visible()
    replay.get_by_role("button", name="Go to the end").click()
    expect(replay.get_by_role("heading", name=f"Move {game.moves} of {game.moves}")).to_be_visible()
    expect(replay.locator("#replay")).to_have_attribute("aria-busy", "false")
    assert not [each for each in referrers if "/link/" in each]

    page.get_by_role("listitem").filter(has_text="Standings: Spring").get_by_role("link", name="Stop sharing").click()
    page.get_by_role("button", name="Stop sharing").click()
    expect(page.get_by_text("That link no longer works.")).to_be_visible()
    site.reload()
    expect(standings.get_by_text("This is not shared")).to_be_visible()
    expect(bracket.get_by_text("Ada L.", exact=True).first).to_be_visible()

    file.write_text(f'<iframe src="{live_server.url}/rules/"></iframe>')
    with browser.new_context() as stranger:
        framing = stranger.new_page()
        with framing.expect_console_message(lambda line: "frame-ancestors" in line.text):
            framing.goto(url)
