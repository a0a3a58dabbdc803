"""Posts to a webhook on loopback. Nothing here sends to any other address."""

import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.utils import timezone

from games.common import outbox, restored, steady
from games.common.models import Job
from games.engine.rules.moves import Concede
from games.leagues.models import Account, League
from games.store.service import scoring
from games.store.service.callers import COMMAND_LINE
from slamopolis.erasure.erasing import erase
from slamopolis.feed.recording import order_feed
from slamopolis.posts import apprise_call, delivery, posting
from slamopolis.posts.delivery import Call
from slamopolis.posts.models import Destination
from slamopolis.transfer.export import Export
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
from tests.analytics.support import catch_up
from tests.games.seasons.organiser import Organiser
from tests.support.jobs import run_jobs

SECRET = "hush12345"


class Hook(BaseHTTPRequestHandler):
    """Its path says how it behaves."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "slow" in self.path:
            self.server.release.wait(60)
            return
        status = 307 if "moved" in self.path else self.server.status
        if status == 200:
            self.server.posts.append(body)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.status, server.release = [], 200, threading.Event()
        server.url = f"json://127.0.0.1:{server.server_port}/{SECRET}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.release.set()
        server.shutdown()


def under_way():
    return [each for each in threading.enumerate() if each.name == "post"]


@pytest.fixture
def wait(transactional_db, monkeypatch):
    """Lets seconds pass on both clocks, with a worker running, and waits for the posts that it starts."""
    ahead, now, steady_now = [0], timezone.now, steady.now
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(seconds=ahead[0]))
    monkeypatch.setattr(steady, "now", lambda: steady_now() + ahead[0])

    def wait(seconds=61, finish=True):
        run_jobs(order_feed)
        ahead[0] += seconds
        while outbox.run_next(posting.post_news.jobs):
            pass
        for thread in under_way() * finish:
            thread.join()

    return wait


@pytest.fixture
def chat(wait, club, hook, monkeypatch):
    """Gives what has been posted since it was last called. Apprise runs in this process, which is quicker."""
    monkeypatch.setattr(posting, "call_apprise", apprise_call.answer)
    posting.add(club.league, "Parents", hook.url, results=True, recaps=True)
    wait()

    def read(seconds=61):
        hook.posts.clear()
        wait(seconds)
        return [each["message"].replace("\r\n", "\n") for each in hook.posts]

    return read


def play(club, **scores):
    return Organiser(club).friendly(timezone.localdate(), **scores or {"Ada Lovelace": 9, "Bo": 5})


@pytest.fixture
def owner(club):
    club.accounts["owner"] = Account.objects.create_superuser("owner")
    return club.client("owner")


def test_the_owner_adds_one_and_its_address_is_never_shown_again(wait, club, owner, hook, capfd, caplog):
    form = {"league": "club", "label": "Parents", "url": hook.url, "results": "on", "csrfmiddlewaretoken": "one"}
    assert club.client("organiser").post("/destinations/new/", form).status_code == 403
    refused = owner.post("/destinations/new/", form | {"results": ""}).text
    assert "Choose results, recaps or both" in refused
    hook.status = 404
    assert "Test on its way" in owner.post("/destinations/new/", form, follow=True).text
    wait()
    pages = [owner.get("/destinations/").text, club.client("organiser").get("/leagues/club/manage/posts/").text]
    assert all("Failing" in page and "It answered with status 404." in page for page in pages)
    stored = [list(Destination.objects.values()), list(Job.objects.values()), list(Export(club.league))]
    assert SECRET not in str([refused, pages, stored, capfd.readouterr(), caplog.text, owner.get("/jobs/").text])
    hook.status = 200
    wait()
    assert [each["title"] for each in hook.posts] == ["Test: Milk Cap Club"]
    assert "Working" in owner.get("/destinations/").text
    owner.post(f"/destinations/{Destination.objects.get().pk}/remove/")
    play(club), wait(), wait()
    assert len(hook.posts) == 1 and not posting.post_news.jobs


def test_a_restored_backup_posts_nothing_until_its_owner_says_that_it_is_the_real_site(
    club, chat, owner, settings, tmp_path
):
    play(club)
    settings.DATA_DIR = tmp_path
    (tmp_path / restored.FILE).touch()
    assert chat() == [] and "are paused" in owner.get("/").text
    assert "Paused" in club.client("organiser").get("/leagues/club/manage/posts/").text
    assert club.client("organiser").post("/restored/").status_code == 403
    play(club, Cy=3, Di=4)
    assert chat() == []
    assert "are paused" not in owner.post("/restored/", follow=True).text
    assert chat() == []
    play(club, Ed=2, Flo=1)
    assert chat(0) == []
    owner.post("/restored/")
    assert chat() == ["Result: Ed 2, Flo 1"]


def test_results_are_gathered_with_a_visitors_names_and_follow_rulings(club, chat):
    first, _ = play(club), play(club, Cy=3, Di=4)
    assert chat(5) == []
    assert chat() == ["Result: Ada L. 9, Bo 5\nResult: Di 4, Cy 3"]
    Organiser(club).correct(first, 5, 9)
    assert chat(30) == [], "at most one a minute"
    assert chat() == ["Corrected: Bo 9, Ada L. 5"]
    League.objects.update(full_names=True)
    Organiser(club).void(first)
    assert chat() == ["Voided: Ada Lovelace v Bo"]


def test_nothing_is_posted_of_an_undone_ending_an_import_or_an_erased_person(club, chat, tmp_path):
    club.play(game := club.start(["Cy", "Di"]), Concede("p1"))
    scoring.undo(game, club.request(game))
    path = tmp_path / "results.csv"
    path.write_text("Date,Winner,Loser\n" + "".join(f"{timezone.localdate()},Ed,P{n}\n" for n in range(30)), "utf-8")
    assert run_import(club.league, COMMAND_LINE, [InputPath(path.name, path)], ImportOptions()).problem_count == 0
    play(club)
    erase(club.league, Organiser(club).id("Ada Lovelace"))
    assert chat() == [] and club.league.games.count() == 32


def test_a_recap_is_posted_once_when_play_has_stopped(club, chat, settings):
    settings.SITE_URL, today = "https://slam.example", timezone.localdate()
    play(club)
    assert len(chat()) == 1 and chat(600) == []
    assert chat(1800) == [], "the statistics are behind"
    catch_up(club.league)
    [recap] = chat(300)
    assert "Ada L. 9, Bo 5" in recap and f"https://slam.example/leagues/club/recaps/{today}/" in recap
    assert "Lovelace" not in recap
    Organiser(club).friendly(today, Cy=1, Di=2)
    assert len(chat()) == 1 and chat(3600) == [] and not posting.post_news.jobs


def test_a_simulated_game_is_posted_as_one(club, chat):
    club.league.games.filter(pk=play(club).pk).update(simulated=True)
    assert chat() == ["Result: Ada L. 9, Bo 5 (simulated)"]


def test_names_stay_text(club, chat):
    League.objects.update(full_names=True)
    play(club, **{"@everyone <!here> <@123>": 2, "[a](http://evil.example) *b* :smile: /ban #c evil.com": 1})
    [post] = chat()
    assert not set(post.removeprefix("Result: ")) & set("@<>[]*/#.") and ":smile" not in post and "everyone" in post


def test_a_dead_destination_is_tried_less_often_and_catches_up_in_one_post(club, chat, hook):
    hook.status, waits = 500, []
    for score in range(12):
        play(club, Ada=score, Bo=20)
    for _ in range(3):
        chat(600)
        waits.append(round(Destination.objects.get().next_post - steady.now(), -1))
    assert waits == [60, 120, 240]
    hook.status = 200
    [post] = chat(250)
    assert post.count("Result:") == 10 and post.endswith("Ada 11\nAnd 2 more.") and not Destination.objects.get().error


def test_a_slow_destination_holds_up_neither_the_worker_nor_another(club, chat, hook, wait):
    slow = posting.add(club.league, "Slow", f"{hook.url}/slow?rto=60", results=True, recaps=False)
    play(club)
    hook.posts.clear()
    wait(finish=False)
    assert under_way() and not Job.objects.filter(leased_until__gt=steady.now())
    while len(under_way()) > 1:
        under_way()[-1].join(0.05)
    assert len(hook.posts) == 1 and len(under_way()) == 1
    hook.release.set()
    under_way()[0].join() if under_way() else None
    slow.refresh_from_db()
    assert slow.error == "It could not be reached, or refused the post."


def test_a_post_that_a_killed_worker_had_started_is_sent_again(club, chat, monkeypatch):
    play(club)
    with monkeypatch.context() as killed:
        killed.setattr(posting, "_send", lambda *_: None)
        assert chat() == []
    assert chat(posting.LEASE + 1) == ["Result: Ada L. 9, Bo 5"]


def test_another_secret_key_shows_as_failing(club, chat, settings):
    settings.SECRET_KEY = "another"
    play(club)
    assert chat() == [] and Destination.objects.get().error == posting.KEY_CHANGED


def test_one_that_never_finishes_is_cut_off(hook, monkeypatch):
    monkeypatch.setattr(delivery, "PATIENCE", 1)
    assert "did not finish" in delivery.call_apprise(Call(f"{hook.url}/slow?rto=60", "", "Hi")).error


def test_a_redirect_is_not_followed(hook):
    assert apprise_call.answer(Call(f"{hook.url}/moved", "", "Hi")).error and hook.posts == []


def test_a_long_post_goes_in_parts(hook):
    url = f"mmost://127.0.0.1:{hook.server_port}/{SECRET}"
    assert not apprise_call.answer(Call(url, "Recap", "A line of it.\n" * 400)).error
    assert len(hook.posts) == 2 and max(len(each["text"]) for each in hook.posts) <= 4000


@pytest.mark.parametrize(
    ("url", "why"),
    [
        ("syslog://", "not one of the chats"),
        ("dbus://", "not one of the chats"),
        ("mailto://a:b@127.0.0.1?pgpkey=key.asc&from=a@example.org", "not one of the chats"),
        ("json://127.0.0.1/?TEMPLATE=post.json", "“template”"),
        ("json://127.0.0.1/?redirect=yes", "“redirect”"),
        ("post.json", "cannot read"),
        ("json://", "cannot read"),
    ],
)
def test_what_acts_on_this_computer_is_refused_before_it_is_loaded(url, why, monkeypatch):
    monkeypatch.setattr(apprise_call, "Apprise", None)
    assert why in apprise_call.answer(Call(url)).error
