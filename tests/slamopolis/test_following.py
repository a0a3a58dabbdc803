"""News pushed by real servers. The test writes through its own connection, as another process would."""

import asyncio
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import deepcopy
from queue import Queue
from threading import Thread
from urllib.parse import urlsplit

import psutil
import pytest
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json
from playwright.sync_api import expect

from games.access import grants
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Concede, Slam
from games.leagues.models import League, Membership
from games.store.service import scoring
from games.venue import clocks, links
from slamopolis.serving.patches import differences
from tests.support.club_server import serve_club
from tests.support.installation import eventually
from tests.support.passes import Phone
from tests.support.streams import Device, put

FLIP = Slam("p1", [Kap("k1", "Brick", 3, 2)])
NAMES = "Ada Lovelace", "Bo Diddley"
ENDED = "ended"

values = st.recursive(
    st.none() | st.integers(2, 4) | st.text("ab", max_size=1),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("ab", max_size=1), inner),
)


@given(values, values)
def test_the_differences_turn_one_value_into_the_other(old, new):
    patched = deepcopy(old)
    for path, value in differences(old, new):
        patched = put(patched, path, value)
    assert patched == new


def test_only_what_differs_is_sent():
    assert list(differences({"a": [1, 2], "b": "same"}, {"a": [1, 3], "b": "same"})) == [(("a", 1), 3)]


class Spectator:
    def __init__(self, url, client, *paths):
        cookie = "; ".join(f"{each.key}={each.value}" for each in client.cookies.values())
        self.news = Queue()
        Thread(target=asyncio.run, args=[self._listen(urlsplit(url).port, cookie, paths)], daemon=True).start()

    async def _listen(self, port, cookie, paths):
        device = Device(port, {"Cookie": cookie})
        try:
            async for _, answer in device.follow(*paths):
                self.news.put(answer)
        except (EOFError, ConnectionError):  # the server was stopped
            pass
        finally:
            device.close()
            self.news.put(ENDED)

    def next(self):
        return self.news.get(timeout=30)


@pytest.fixture
def url(transactional_db, club, installation):
    yield serve_club(installation)
    assert "Traceback" not in installation.output


def with_watch_link(club):
    link, path = links.issue(club.league, None, club.caller("organiser"), "", 1)
    (client := Client()).get(path)
    return link, client


def test_each_spectator_is_pushed_what_they_may_see_until_they_lose_access(url, club):
    game = club.start(NAMES)
    live, board = reverse("live-state", args=[game.uuid]), reverse("scoreboard-state", args=["club"])
    link, watcher = with_watch_link(club)
    clients = {"link": watcher} | {who: club.client(who) for who in ("player", "scorekeeper", "referee")}
    room = {who: Spectator(url, client, live) for who, client in clients.items()}
    wall = Spectator(url, clients["referee"], board)
    assert Spectator(url, Client(), live).next() == Spectator(url, club.client("outsider"), board).next() == ENDED
    assert Spectator(url, club.client("organiser"), reverse("api-export", args=["club"])).next() == ENDED

    def all_are_up_to_date():
        for who, spectator in room.items():
            assert spectator.next() == clients[who].get(live).json(), who

    all_are_up_to_date()
    assert wall.next()["games"][0]["clock"] is None
    club.play(game, FLIP)
    all_are_up_to_date()
    assert "Lovelace" in clients["player"].get(live).text and "Lovelace" not in watcher.get(live).text
    assert wall.next() == clients["referee"].get(board).json()
    clocks.set_to(game, club.caller(), 5)
    all_are_up_to_date()
    assert wall.next()["games"][0]["clock"]["minutes"] == 5

    ada = Phone(club, NAMES[0])
    my_night = Spectator(url, ada.browser, ada.url("my-night-version"))
    assert my_night.next() == ada.browser.get(ada.url("my-night-version")).json()

    time.sleep(8)  # so that every admission is a long one
    grants.revoke_one(links.links_to(club.league, None), link.pk)
    Membership.objects.filter(account=club.accounts["referee"]).delete()
    assert room.pop("link").next() == room.pop("referee").next() == wall.next() == ENDED
    League.objects.update(hide_live=True)
    scoring.undo(game, club.request(game))
    assert room.pop("player").next() == ENDED
    all_are_up_to_date()
    club.play(game, Concede("p1"))
    assert my_night.next() == ada.browser.get(ada.url("my-night-version")).json()


def test_seven_windows_of_one_browser_all_keep_up_and_only_the_last_three_keep_asking(url, club, new_page):
    game = club.start(NAMES)
    link, watcher = with_watch_link(club)
    first = new_page(url)
    first.context.add_cookies([{"name": c.key, "value": c.value, "url": url} for c in watcher.cookies.values()])
    windows, asking = [first, *(first.context.new_page() for _ in range(6))], set()
    for number, window in enumerate(windows):
        window.on("request", lambda request, number=number: request.resource_type == "fetch" and asking.add(number))
        window.goto(reverse("live", args=[game.uuid]) if number else reverse("scoreboard", args=["club"]))
        if number < 4:
            window.wait_for_function(f"() => localStorage.length > {number}")
    club.play(game, FLIP)
    expect(first.get_by_text("29 in tube")).to_be_visible()
    for window in windows[1:]:
        expect(window.locator("#news")).to_contain_text("Brick")
    assert asking == {4, 5, 6}
    grants.revoke_one(links.links_to(club.league, None), link.pk)
    for window in windows:
        expect(window.locator("#connection")).to_have_text("This can no longer be watched from here")
        expect(window.get_by_text("Ada").locator("visible=true")).to_have_count(0)


def test_an_open_page_gives_up_full_names_with_no_move_made(url, club, new_page):
    game = club.start(NAMES)
    League.objects.update(public=True, full_names=True)
    visitor, member = new_page(url), new_page(url)
    member.context.add_cookies(
        [{"name": c.key, "value": c.value, "url": url} for c in club.client("player").cookies.values()]
    )
    for page in visitor, member:
        page.goto(reverse("live", args=[game.uuid]))
        page.wait_for_function("() => localStorage.length")
        expect(page.locator("h1")).to_contain_text("Lovelace")
    for page, change in [
        (visitor, lambda: League.objects.update(full_names=False)),
        (member, Membership.objects.filter(account=club.accounts["player"]).delete),
    ]:
        expect(member.locator("h1")).to_contain_text("Lovelace")
        change()
        expect(page.locator("h1")).to_contain_text("Ada L.", timeout=15_000)
        expect(page.locator("body")).not_to_contain_text("Lovelace")


def test_pages_come_from_a_reader_that_moves_do_not_need_and_that_is_replaced(url, club, installation):
    game, server = club.start(NAMES), psutil.Process(installation.processes[0].pid)
    cookie = {"Cookie": f"sessionid={club.client('player').cookies['sessionid'].value}"}
    token = club.api().defaults["HTTP_AUTHORIZATION"]

    def status(method, path, headers=cookie, body=b""):
        async def ask():
            device = Device(urlsplit(url).port, headers)
            try:
                return (await device.ask(method, path, body=body))[0]
            finally:
                device.close()

        with ThreadPoolExecutor(1) as own_loop:
            return own_loop.submit(asyncio.run, ask()).result()

    dashboard = reverse("dashboard", args=["club"])
    assert status("GET", dashboard) == 200
    [reader] = [
        each for child in server.children() if "spawn_main" in str(child.cmdline()) for each in child.children()
    ]
    assert reader.nice() > server.nice()
    reader.suspend()
    with ThreadPoolExecutor(8) as crowd, ExitStack() as finish:
        finish.callback(reader.kill)
        pages = [crowd.submit(status, "GET", dashboard) for _ in range(8)]
        move = json.encode({"version": 1, "move": Concede("p1")})
        headers = {"Authorization": token, "Idempotency-Key": 1}
        assert status("POST", reverse("api-moves", args=[game.uuid]), headers, move) == 201
        assert status("GET", reverse("live-state", args=[game.uuid])) == 200
        assert not any(page.done() for page in pages)
    assert [page.result() for page in pages] == [200] * 8

    spectator = Spectator(url, club.client("player"), reverse("game-version", args=[game.uuid]))
    assert spectator.next()["status"] == "finished"
    family = server.children(recursive=True)
    server.send_signal(signal.SIGINT)
    assert installation.processes[0].wait(60) == 0
    eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in family))
