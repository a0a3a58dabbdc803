"""Nothing that goes wrong between a thumb and the log loses or doubles a move."""

from contextlib import contextmanager

import pytest
from django.core.servers.basehttp import ServerHandler
from django.db import OperationalError
from playwright.sync_api import expect

from games.access import grants
from games.catalogue import kaps
from games.engine.rules.moves import CallTime, Confront, EndTurn, Slam
from games.leagues.models import League, Membership
from games.store.projector import reading
from games.store.service.scoring import DatabaseStorage
from games.venue import links
from games.venue.starting import start_with_tubes
from tests.games.scoring.scorekeeper import Scorekeeper, script
from tests.support.browser import intercept, stop_news
from tests.support.installation import eventually
from tests.support.kaps import add_kap, add_tube

SESSION = "**/score/desk"
ONE_MISS = [Slam("p1", []), EndTurn("p1")]


@pytest.fixture
def game(club):
    return club.start()


@contextmanager
def hanging_up(before):
    """The server drops the page's connections before one of its steps. A browser's routes lapse as a page unloads."""
    step = getattr(ServerHandler, before)

    def hang_up(handler, *args):
        if handler.request_handler.path.endswith("/score/desk"):
            handler.request_handler.close_connection = True
            if handler.result is not None:
                handler.close()
        else:
            step(handler, *args)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ServerHandler, before, hang_up)
        yield


def recorded(game):
    game.refresh_from_db()
    return reading.record_of(game).moves


def title(scorekeeper):
    return expect(scorekeeper.page.locator("#dock h2"))


def notice(scorekeeper):
    return expect(scorekeeper.page.locator("#notice"))


def test_a_double_tap_records_one_move_even_if_the_answer_comes_between_its_halves(game, keeper):
    scorekeeper = keeper(game, unhurried=False)
    page, spot = scorekeeper.page, scorekeeper.spot("primary")
    page.evaluate("window.now = 5000; performance.now = () => window.now")

    page.touchscreen.tap(*spot)
    page.touchscreen.tap(*spot)
    assert scorekeeper.settled() == 2
    page.evaluate("window.now += 200")
    page.touchscreen.tap(*spot)
    assert scorekeeper.settled() == 2
    assert recorded(game) == ONE_MISS

    page.evaluate("window.now += 300")
    page.touchscreen.tap(*spot)
    assert scorekeeper.settled() == 4


def test_an_answer_that_comes_while_space_is_down_does_not_lose_the_press(start_script, keeper):
    record = script("two")
    game = start_script(record, next(number for number, move in enumerate(record.moves) if isinstance(move, Confront)))
    scorekeeper = keeper(game, phone=False)
    page, held = scorekeeper.page, []

    def previews():
        return [route for route in held if route.request.post_data_json["ask"] == "preview"]

    expect(scorekeeper.control("primary")).to_contain_text("Bo wins")
    intercept(page, SESSION, lambda route: held.append(route))
    page.keyboard.press("b")
    eventually(lambda: scorekeeper.settled() and previews())

    scorekeeper.control("point").focus()
    page.keyboard.down("Space")
    with page.expect_request_finished(lambda request: request == previews()[0].request):
        previews()[0].continue_()
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    page.keyboard.up("Space")

    expect(scorekeeper.control("point")).to_have_attribute("aria-pressed", "true")


def test_a_lost_connection_pauses_entry_and_the_move_is_sent_when_it_returns(game, keeper):
    scorekeeper = keeper(game)
    scorekeeper.page.context.set_offline(True)

    scorekeeper.tap("digit:5", "digit:3", "primary")

    title(scorekeeper).to_have_text("Not saved yet")
    expect(scorekeeper.page.locator(".unsent")).to_have_text("Ada’s slam flips 5/3")
    expect(scorekeeper.control("undo")).to_be_disabled()
    assert recorded(game) == []
    scorekeeper.page.context.set_offline(False)
    title(scorekeeper).to_have_text("Ada places 1 Kap")
    assert [len(move.flipped) for move in recorded(game)] == [1]


def test_an_unsent_move_is_kept_through_a_reload(game, keeper):
    scorekeeper = keeper(game)
    page = scorekeeper.page
    with hanging_up(before="run"):
        scorekeeper.tap("primary")
        title(scorekeeper).to_have_text("Not saved yet")

        page.reload()

        expect(page.locator(".unsent")).to_have_text("Missed (Ada)")
        assert recorded(game) == []
    title(scorekeeper).to_have_text("Bo to slam")
    page.reload()
    assert scorekeeper.settled() == 2
    assert recorded(game) == ONE_MISS


@pytest.mark.parametrize("reload", [False, True])
def test_a_move_whose_answer_is_lost_is_recorded_once(game, keeper, reload):
    scorekeeper = keeper(game)
    page = scorekeeper.page
    # The page itself adds the end of the turn to this one, so a retry has to come to the same moves.
    scorekeeper.tap("digit:5", "digit:3", "primary")
    scorekeeper.settled()

    with hanging_up(before="finish_response"):
        scorekeeper.tap("place:1")
        title(scorekeeper).to_have_text("Not saved yet")
        assert len(recorded(game)) == 3
        if reload:
            page.reload()
            expect(page.locator(".unsent")).to_contain_text("Ada puts")

    title(scorekeeper).to_have_text("Bo to slam")
    notice(scorekeeper).to_contain_text("Saved: Ada puts")
    assert (len(recorded(game)), game.version) == (3, 3)


def test_a_failing_database_says_that_the_move_is_not_saved_yet(game, keeper, monkeypatch):
    def fail(*args, **kwargs):
        raise OperationalError("database or disk is full")

    scorekeeper = keeper(game)
    monkeypatch.setattr(DatabaseStorage, "append", fail)

    with scorekeeper.page.expect_response(lambda response: response.status == 503):
        scorekeeper.tap("primary")

    title(scorekeeper).to_have_text("Not saved yet")
    expect(scorekeeper.page.locator("#dock")).to_contain_text("The server cannot save it just now")
    monkeypatch.undo()
    title(scorekeeper).to_have_text("Bo to slam")
    assert recorded(game) == ONE_MISS


def test_a_move_is_kept_while_its_scorekeeper_is_shut_out_and_can_be_given_up(club, game, keeper):
    scorekeeper = keeper(game)
    Membership.objects.filter(account=club.accounts["scorekeeper"]).delete()

    scorekeeper.tap("primary")

    expect(scorekeeper.page.locator("#dock")).to_contain_text("may no longer score this game")
    scorekeeper.tap("discard")
    title(scorekeeper).to_have_text("Ada to slam")
    assert scorekeeper.page.evaluate("Object.keys(localStorage).filter((name) => /queue|write/.test(name))") == []
    assert recorded(game) == []


def test_the_stale_one_of_two_devices_is_told_what_happened_and_catches_up(game, keeper):
    first, second = keeper(game), keeper(game, "referee")
    stop_news(second.page)
    first.tap("primary")
    first.settled()

    second.tap("digit:5", "digit:3", "primary")

    notice(second).to_contain_text("Not recorded: Ada’s slam flips 5/3")
    notice(second).to_contain_text("Ada slams the Basestack and flips nothing")
    title(second).to_have_text("Bo to slam")
    assert recorded(game) == ONE_MISS
    second.tap("primary")
    assert second.settled() == 4


def test_taps_not_yet_sent_outlast_a_reload_and_a_call_of_time(club, game, keeper):
    scorekeeper = keeper(game)
    scorekeeper.tap("digit:5", "digit:3")

    scorekeeper.page.reload()
    club.play(game, CallTime(), who="referee")

    notice(scorekeeper).to_contain_text("Time is called")
    scorekeeper.tap("primary")
    assert scorekeeper.settled() == 2
    assert recorded(game)[1].flipped[0].attack == 5


def test_another_phone_takes_over_in_the_middle_of_a_battle(start_script, keeper):
    record = script("two")
    moves = next(number for number, move in enumerate(record.moves) if hasattr(move, "attacker_stack")) + 1
    game = start_script(record, moves)
    first, second = keeper(game), keeper(game, "organiser")

    second.tap(*(f"kap:{kap}" for kap in record.moves[moves].flipped), "primary")

    notice(first).to_contain_text("Recorded elsewhere")
    title(first).to_have_text("Confrontation")
    assert recorded(game) == record.moves[: moves + 1]
    second.tap("undo")
    notice(first).to_contain_text("Undone: Ada slams the Battlestack")


def test_undo_goes_back_any_number_of_moves(start_script, keeper):
    record = script("two")
    game = start_script(record, 30)
    scorekeeper = keeper(game)

    scorekeeper.page.locator('[data-key="back:20"]').tap()

    assert scorekeeper.settled() == 20
    assert (recorded(game), game.version) == (record.moves[:20], 32)


def test_a_refusal_links_to_its_rule(game, keeper):
    scorekeeper = keeper(game)

    def out_of_turn(route):
        route.continue_(post_data=route.request.post_data.replace('"p1"', '"p2"'))

    intercept(scorekeeper.page, SESSION, out_of_turn)
    scorekeeper.tap("primary")

    notice(scorekeeper).to_contain_text("Not recorded")
    address = scorekeeper.page.locator("#notice a").get_attribute("href")
    scorekeeper.page.goto(address)
    expect(scorekeeper.page.locator(":target")).to_be_visible()


def test_the_page_needs_no_secure_context(club, game, live_server, new_page):
    """As on a venue's network. The name is never looked up: every request is answered from the test's own server."""
    site = "http://venue.test"
    page = new_page(site, phone=True)
    page.context.add_cookies(
        [{"name": each.key, "value": each.value, "url": site} for each in club.client("scorekeeper").cookies.values()]
    )

    def relay(route):
        headers = route.request.all_headers() | {"origin": live_server.url}
        response = route.fetch(url=route.request.url.replace(site, live_server.url), headers=headers)
        route.fulfill(response=response)

    page.route("**/*", relay)
    page.goto(f"/games/{game.uuid}/score/")
    scorekeeper = Scorekeeper(page)

    scorekeeper.tap("primary")

    assert not page.evaluate("isSecureContext")
    assert scorekeeper.settled() == 2
    page.unroute_all(behavior="ignoreErrors")


def test_undo_leaves_time_called_and_the_call_is_taken_back_under_more(club, game, keeper):
    scorekeeper = keeper(game)
    scorekeeper.tap("primary")
    scorekeeper.settled()
    game.refresh_from_db()
    club.play(game, CallTime(), who="referee")
    notice(scorekeeper).to_contain_text("Time is called")
    expect(scorekeeper.page.locator('[data-key="back:2"]')).to_be_hidden()

    scorekeeper.tap("undo")

    expect(scorekeeper.page.locator("#news")).to_contain_text("Time is still called.")
    expect(scorekeeper.control("undo")).to_be_disabled()
    assert recorded(game) == [CallTime()]
    scorekeeper.tap("more", "undo-call")
    assert scorekeeper.settled() == 0


def test_conceding_says_what_will_happen_and_asks(game, keeper):
    scorekeeper = keeper(game)
    scorekeeper.tap("more", "concede:p2")
    expect(scorekeeper.page.locator(".verdict")).to_contain_text("The game ends by concession: Ada is King of Kaps")
    scorekeeper.tap("back")
    title(scorekeeper).to_have_text("Ada to slam")
    assert recorded(game) == []
    scorekeeper.tap("more", "concede:p2", "primary")
    title(scorekeeper).to_have_text("Ada is King of Kaps")


@pytest.mark.parametrize("registered", [False, True])
def test_the_picker_follows_a_kap_that_is_corrected_while_the_page_is_open(club, keeper, registered):
    kap = add_kap(club.league, "Zebra", 5, 3)
    if registered:
        add_tube(club.league, "Ada", {"Zebra": 10})
    game = start_with_tubes(club.league, club.caller(), ["Ada", "Bo"], 10)
    scorekeeper = keeper(game)
    expect(scorekeeper.control("offer:5/3:Zebra")).to_be_visible()

    kaps.save(kaps.describe(kap, "Zebra", 6, 3))
    scorekeeper.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # or wait for the next check

    scorekeeper.tap("offer:6/3:Zebra", "primary")
    scorekeeper.settled()
    assert recorded(game)[0].flipped[0].attack == 6


@pytest.mark.parametrize("game_goes_on", [False, True])
def test_a_revoked_link_says_no_access_in_a_public_league(club, game, live_server, new_page, game_goes_on):
    League.objects.update(public=True)
    page = new_page(live_server.url, phone=True)
    link, path = links.issue(game.league, game, club.caller("organiser"))
    page.goto(path)
    expect(page.locator("#saved")).to_have_text("Saved")

    grants.revoke(game.grants.filter(pk=link.pk))
    if game_goes_on:
        club.play(game, *ONE_MISS)

    expect(page.locator("#saved")).to_have_text("No access", timeout=10_000)
