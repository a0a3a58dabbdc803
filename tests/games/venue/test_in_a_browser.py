"""An evening at a venue, on the pages themselves."""

import re
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Concede, Slam
from games.leagues.models import League
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import reading
from games.venue import clocks
from games.venue.models import Clock
from tests.support.browser import scrolls_sideways, serious_findings, stop_news
from tests.support.club_server import serve_club
from tests.support.installation import eventually
from tests.support.jobs import run_jobs
from tests.support.kaps import add_kap


def test_a_tube_is_registered_and_its_game_started_and_played_again_by_taps(club, visit):
    club.start(["Ada", "Bo", "<b>Cy"], tube_size=10)
    for name in ("Brick", "Comet"):
        add_kap(club.league, name)
    page = visit("scorekeeper", reverse("new-tube", args=["club"]), phone=True)
    page.get_by_label("Player").fill("Ada")
    page.get_by_role("button", name="Add Brick").tap()
    page.get_by_label("How many of Brick").fill("8")
    page.get_by_label("Add from the catalogue").fill("com")
    expect(page.get_by_role("button", name="Add Brick")).to_be_hidden()
    page.get_by_role("button", name="Add Comet").tap()
    page.get_by_role("button", name="One more Comet").tap()
    expect(page.locator("#total")).to_have_text("10 Kaps")
    page.get_by_role("button", name="Save the tube").tap()
    page.wait_for_url("**/tubes/")
    assert list(tubes.counts_of(Tube.objects.get()).values()) == [8, 2]

    page.goto(reverse("new-game", args=["club"]))
    for name in ("Bo", "<b>Cy", "Bo", "Ada"):  # the second tap on Bo takes Bo out again
        page.get_by_role("button", name=name, exact=True).tap()
    expect(page.get_by_label("Player 1’s tube")).to_have_value(str(Tube.objects.get().pk))
    page.get_by_label("Won toss: player 1").tap()
    assert not serious_findings(page) and not scrolls_sideways(page)
    page.get_by_role("button", name="Start game").tap()
    page.wait_for_url("**/score/")
    game = Game.objects.latest("pk")
    assert (reading.names(game), game.tube_size, game.tubes.count()) == (["Ada", "<b>Cy"], 10, 1)

    club.play(game, Concede("p1"))
    page.get_by_role("form", name="Rematch").get_by_role("button", name="Cy").tap()
    page.wait_for_url(lambda url: str(game.uuid) not in url)
    assert reading.names(Game.objects.latest("pk")) == ["<b>Cy", "Ada"]


def test_a_link_scores_against_the_clock_while_the_room_watches(club, game, visit):
    League.objects.update(public=True)
    clocks.set_to(game, club.caller(), 5)
    laptop = visit("organiser", reverse("scoring-links", args=[game.uuid]))
    laptop.get_by_role("button", name="Make a link").click()
    phone = visit("visitor", laptop.locator("#new-link").inner_text(), phone=True)
    spectator = visit("visitor", reverse("live", args=[game.uuid]), phone=True)
    assert phone.url.endswith("/score/")

    phone.get_by_role("button", name="Start the clock").tap()
    expect(spectator.get_by_role("timer")).to_have_text(re.compile(r"^[0-4]:\d\d$"))
    assert not serious_findings(phone) and not scrolls_sideways(phone)

    # The phone does not hear of the call of time before its next tap.
    stop_news(phone)
    Clock.objects.update(ends_at=timezone.now())
    clocks.call_time.enqueue([game.pk])
    run_jobs(clocks.call_time)
    phone.get_by_role("button", name="Missed").tap()
    expect(phone.locator("#table")).to_contain_text("Time has been called")
    expect(spectator.locator("#news")).to_contain_text("Bo")
    expect(spectator.get_by_role("timer")).to_have_text("Time is up")
    assert [entry.actor.kind for entry in repository.entries(Game.objects.get(), 2)] == ["clock", "link"]

    laptop.get_by_role("button", name="Switch off").click()
    expect(laptop.get_by_text("No longer works", exact=True)).to_be_visible()
    phone.reload()
    assert "/score/" not in phone.url.split("?")[0]


def test_live_pages_catch_up_after_losing_the_network(club, game, visit):
    spectator = visit("player", reverse("live", args=[game.uuid]), phone=True)
    screen = visit("player", reverse("scoreboard", args=["club"]))
    spectator.context.set_offline(True)
    expect(spectator.locator("#connection")).to_contain_text("No connection")
    club.play(game, Slam("p1", [Kap("k1", "<i>Brick", 3, 2)]))
    expect(screen.locator("#games")).to_contain_text("29 in tube")
    spectator.context.set_offline(False)
    expect(spectator.locator("#news")).to_contain_text("<i>Brick")
    club.play(game, Concede("p1"))
    expect(spectator.locator("h1 .winner")).to_contain_text("Bo")
    expect(screen.locator("#games")).to_contain_text("Winner")


def test_a_full_scoreboard_fits_its_screen(club, visit):
    club.league.full_names = True
    club.league.save()
    for number in range(12):
        club.start([f"A rather long name {number} {seat}" for seat in range(4)])
    screen = visit("player", reverse("scoreboard", args=["club"]))
    screen.set_viewport_size({"width": 1920, "height": 1080})
    expect(screen.locator(".board-game").nth(5)).to_be_in_viewport(ratio=1)
    screen.get_by_role("button", name="Games 1/2").click()
    expect(screen.locator(".board-game", has_text="name 11 3")).to_be_in_viewport(ratio=1)
    assert not serious_findings(screen) and not scrolls_sideways(screen)


def test_a_screen_keeps_its_clock_when_its_own_time_is_corrected(club, game, visit):
    clocks.set_to(game, club.caller(), 30)
    clocks.run(game, club.caller(), True)
    screen = visit("player", reverse("live", args=[game.uuid]))
    expect(screen.get_by_role("timer")).to_be_visible()
    for hours in (1, -2):
        with screen.expect_response(lambda answer: answer.url.endswith("/state/") and answer.status == 200):
            screen.evaluate("hours => { const now = Date.now; Date.now = () => now() + hours * 3600e3 }", hours)
        expect(screen.get_by_role("timer")).to_have_text(re.compile(r"^(30|2\d):\d\d$"))


def test_the_server_calls_time_with_no_page_open(transactional_db, club, game, installation):
    clocks.set_to(game, club.caller(), 1)
    Clock.objects.update(ends_at=timezone.now() + timedelta(seconds=1))
    clocks.call_time.enqueue([game.pk])
    serve_club(installation)
    eventually(lambda: Game.objects.get().version == 2)
    assert repository.entries(Game.objects.get(), 2)[0].actor.kind == "clock"
    eventually(lambda: not clocks.call_time.jobs.exists())
