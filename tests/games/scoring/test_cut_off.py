"""Reloading and coming back with no connection at all."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from games.engine.rules.moves import EndTurn, Slam
from games.store.projector import reading
from tests.support.browser import serious_findings


@pytest.fixture
def game(club):
    return club.start()


@pytest.fixture
def page(game, keeper, set_offline):
    """A phone that lost its connection, and then recorded a miss."""
    scorekeeper = keeper(game)
    page = scorekeeper.page
    page.wait_for_function("() => performance.getEntries().filter(({ name }) => name.includes('waiting')).length > 1")
    set_offline(page, True)
    scorekeeper.tap("primary")
    expect(page.locator("#dock h2")).to_have_text("Not saved yet")
    return page


def the_miss_is_recorded_once(page, game):
    expect(page.locator("#dock h2")).to_have_text("Bo to slam")
    assert page.url.endswith(f"/games/{game.uuid}/score/")
    game.refresh_from_db()
    assert reading.record_of(game).moves == [Slam("p1", []), EndTurn("p1")]


def test_a_reload_is_questioned_and_entry_stays_paused(page, game, set_offline):
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()

    expect(page.locator(".unsent")).to_have_text("Missed (Ada)")
    set_offline(page, False)
    the_miss_is_recorded_once(page, game)


def test_a_reload_that_is_insisted_on_loses_nothing(page, game, set_offline):
    with pytest.raises(Error, match="net::ERR_"):  # which one depends on whether the emulation has lapsed
        page.reload()
    expect(page.locator("#main-frame-error")).to_be_visible()
    set_offline(page, False)
    with suppress(Error):  # Chromium may reload its error page by itself first
        page.reload(wait_until="commit")
    the_miss_is_recorded_once(page, game)


def test_a_tab_that_is_restored_shows_its_unsent_move_and_no_table(page, game, set_offline):
    page.goto("about:blank")
    page.go_back()

    expect(page.locator("#unsent")).to_have_text("Not saved yet: Missed (Ada)")
    assert page.locator("#table").count() == 0 and serious_findings(page) == []
    set_offline(page, False)
    the_miss_is_recorded_once(page, game)


def test_the_page_that_browsers_keep_is_the_same_for_everyone(club):
    kept, anyones = (club.client(who).get("/waiting/") for who in ("organiser", "visitor"))
    assert kept.content == anyones.content and not kept.cookies and "Cookie" not in kept.get("Vary", "")
