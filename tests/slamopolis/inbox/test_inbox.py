"""Each kind of item reaches those whom it needs, leads to the action, and goes when anyone has done it."""

import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.engine.bots.simulate import simulate
from games.leagues.models import Account, League, Membership
from games.nights import attendance, running
from games.people import claims, merging, passes
from games.store.log.models import Game
from games.store.service.append import Plan
from replays.disputes import disputing
from slamopolis.erasure.erasing import erase
from slamopolis.inbox.models import UnreadRuling
from slamopolis.transfer import jobs
from tests.games.seasons.organiser import Organiser
from tests.support.jobs import run_jobs
from tests.support.passes import Phone, season_tonight

URL = "/api/v1/inbox/"


def items(client):
    return client.get(URL).json()


def kinds(client):
    """Checks too that the header's number agrees, and that every item is on the page and leads somewhere."""
    found, page = items(client), client.get("/inbox/").text
    assert client.get("/inbox/count/").json()["count"] == page.count('class="card inbox-item') == len(found)
    assert {client.get(each["address"].partition("#")[0]).status_code for each in found} <= {200}
    return [each["kind"] for each in found]


def dispute(phone, game, claim="I had ten."):
    return phone.api.post(f"/api/v1/games/{game.uuid}/disputes/", {"claim": claim}, "application/json").json()["id"]


def link(club, name, who):
    claims.link_account(club.league.players.get(name=name), club.accounts[who])


@pytest.fixture
def organiser(club):
    return Organiser(club)


@pytest.fixture
def game(organiser):
    return organiser.friendly(timezone.localdate(), Ada=9, Bo=5)


@pytest.fixture
def ada(club, game):
    return Phone(club, "Ada")


@pytest.fixture
def bo(club, game):
    return Phone(club, "Bo")


def test_a_called_game_a_sent_score_and_a_table_that_needs_the_referee(club):
    organiser, referee = season_tonight(club, 4), club.client("referee")
    phones = {name: Phone(club, name) for name in ("Ada", "Bo", "Cy", "Di")}
    night = running.open_night(club.league, organiser.caller, organiser.season, tables=1)
    for phone in phones.values():
        attendance.check_in(night, organiser.caller, phone.player)
    assert kinds(phones["Ada"].browser) == []
    running.call_round(night, organiser.caller, 1)
    (first, second), waiting = organiser.tables(1)
    one, other, fixture = phones[first], phones[second], organiser.match(first, second).fixture
    assert (kinds(one.browser), kinds(phones[waiting[0]].browser)) == (["game_called"], [])
    assert [(each["title"], each["detail"]) for each in items(one.api)] == [
        ("Your game is called: Table 1", f"You play {second}.")
    ]
    one.report(fixture, **{first: 9, second: 1})
    assert (kinds(one.browser), kinds(other.browser), kinds(referee)) == ([], ["score_sent"], [])
    other.report(fixture, **{first: 1, second: 9})
    assert (kinds(other.browser), kinds(referee)) == ([], ["table_waiting"])
    link(club, first, "organiser")
    assert kinds(club.client("organiser")) == [], "not at their own table"
    organiser.record(**{first: 9, second: 1})
    assert (kinds(referee), kinds(phones[waiting[0]].browser)) == ([], ["game_called"])


def test_a_result_asks_for_a_week_until_it_is_signed_off_and_again_after_a_change(club, organiser, game, ada, bo):
    organiser.friendly(timezone.localdate() - timedelta(9), Ada=1, Bo=2)
    assert kinds(ada.browser) == ["result_to_confirm"] and items(ada.api)[0]["detail"] == "Ada 9, Bo 5"
    ada.press("sign-off-my-game", game.uuid, version=1)
    assert (kinds(ada.browser), kinds(bo.browser)) == ([], ["result_to_confirm"])
    organiser.rule(game, "stand", Plan(0))
    assert kinds(ada.browser) == ["ruling"]
    organiser.correct(game, 5, 9)
    assert kinds(ada.browser) == ["ruling", "ruling", "result_to_confirm"]
    ada.press("sign-off-my-game", game.uuid, version=3)
    assert kinds(ada.browser) == []


def test_a_dispute_reaches_the_opponent_and_each_referee_who_may_rule(club, game, ada, bo):
    link(club, "Bo", "organiser")
    claims.unlink_account(club.league, bo.player.pk)
    opened = dispute(ada, game)
    assert (kinds(ada.browser), kinds(bo.browser)) == ([], ["game_disputed"])
    told = {who: kinds(club.client(who)) for who in club.accounts}
    assert {who: found for who, found in told.items() if found} == {"referee": ["dispute_waiting"]}
    assert [each["quote"] for each in items(club.api("referee"))] == ["I had ten."] and items(club.api()) == []
    ada.api.post(f"/api/v1/games/{game.uuid}/disputes/{opened}/withdraw/")
    assert (kinds(club.client("referee")), kinds(bo.browser)) == ([], ["result_to_confirm"])


def test_a_ruling_gives_its_reason_and_what_it_changed_for_each(club, organiser, game, ada, bo):
    scorekeeper = club.client("scorekeeper")
    disputing.open_dispute(game, club.caller(), "", "I typed it wrong.")
    organiser.correct(game, 5, 9)
    [mine], [theirs] = ([each for each in items(phone.api) if each["kind"] == "ruling"] for phone in (ada, bo))
    assert mine["detail"].endswith("Before: you won with 9 Kaps. Now: you lost with 5 Kaps.")
    assert theirs["detail"].endswith("Before: you lost with 5 Kaps. Now: you won with 9 Kaps.")
    assert (mine["quote"], kinds(scorekeeper)) == ("As the table agreed.", ["ruling"])
    assert bo.api.delete(f"{URL}{mine['id']}/").status_code == 404
    assert [ada.api.delete(f"{URL}{mine['id']}/").status_code for _ in "12"] == [204, 404]
    scorekeeper.post("/inbox/read/", {"item": items(scorekeeper)[0]["id"]})
    assert ["ruling" in kinds(each) for each in (ada.browser, bo.browser, scorekeeper)] == [False, True, False]
    organiser.void(game)
    assert items(ada.api)[0]["detail"].endswith("Now: the game does not count.")
    assert [each["detail"] for each in items(bo.api) if each["kind"] == "ruling"] == [
        "Before: you won with 9 Kaps. Now: the game does not count.",
        "Before: you lost with 5 Kaps. Then: you won with 9 Kaps. Now: the game does not count.",
    ]


def test_a_ruling_in_play_says_where_it_leaves_me(club):
    game = club.start(tube_size=20)
    club.play(game, *simulate(1, tube_size=20).moves[:4])
    disputing.open_dispute(game, club.caller(), next(iter(disputing.move_numbers(game))), "Typed wrong.")
    Organiser(club).rule(game, "go_back", Plan(1))
    League.objects.update(hide_live=True)
    assert kinds(demoted := club.client("scorekeeper")) == ["ruling"]
    Membership.objects.filter(account=club.accounts["scorekeeper"]).update(role=1)
    assert kinds(demoted) == [], "games in play are hidden from a player who is not in them"
    item, _ = items(Phone(club, "Ada").api)
    assert item["title"].startswith("The referee took the game back") and "the game is in play" in item["detail"]


@pytest.mark.parametrize(("agree", "then"), [(True, ["ruling", "result_to_confirm"]), (False, ["result_to_confirm"])])
def test_a_proposed_correction_waits_for_the_other_player(game, ada, bo, agree, then):
    made = ada.call("post", "api-my-correction", game.uuid, version=1, score=ada.score(Ada=9, Bo=6)).json()
    assert (kinds(ada.browser), kinds(bo.browser)) == ([], ["correction_proposed"])
    bo.call("patch", "api-my-correction", game.uuid, proposal=made["proposal"]["id"], agree=agree)
    assert (kinds(ada.browser), kinds(bo.browser)) == (then, ["result_to_confirm"])
    recap = ada.browser.get("/leagues/club/recaps/latest/", follow=True).text
    assert ("Players agreed a change" in recap, "Ruled on" in recap) == (agree, False)


def test_a_claim_and_an_import_need_the_organiser(club, game, organiser):
    client = club.client("organiser")
    claim = claims.make_claim(club.league, club.caller("player"), organiser.id("Ada"))
    good, bad = (
        jobs.start(club.league, organiser.caller, [("results.csv", io.BytesIO(text))])
        for text in (b"Date,Winner,Loser\n2025-01-19,Ada,Bo\n", b"Date,Winner,Loser\n2025-01-19,Ada,Ada\n")
    )
    assert kinds(client) == ["claim_waiting"]
    run_jobs(jobs.import_files)
    assert kinds(client) == ["claim_waiting", "import_waiting", "import_waiting"]
    assert kinds(club.client("referee")) == []
    claims.decide_claim(club.league, claim.pk, approve=True)
    jobs.confirm(good, organiser.caller)
    jobs.discard(bad)
    assert (kinds(client), kinds(club.client("player"))) == ([], ["result_to_confirm"])


def test_the_owner_is_told_of_posts_that_have_failed_for_a_day(club):
    Account.objects.filter(username="organiser").update(is_superuser=True)
    failing = club.league.destinations.create(results=True, recaps=True, place=0, failing_since=timezone.now())
    assert kinds(client := club.client("organiser")) == []
    failing.failing_since -= timedelta(hours=25)
    failing.save()
    assert (kinds(client), items(club.api("organiser"))) == (["posts_failing"], [])


def test_a_shared_phone_has_each_players_items_and_an_account_with_its_own_pass_has_them_once(club, ada):
    Phone(club, "Bo", ada.browser)
    assert len({each["player"] for each in items(ada.browser)}) == len(kinds(ada.browser)) == 2
    link(club, "Ada", "player")
    assert kinds(Phone(club, "Ada", club.client("player")).browser) == ["result_to_confirm"]


def test_it_follows_a_merge_and_shows_full_names(club, organiser, game):
    organiser.void(game)
    full = club.league.players.create(name="Ada Lovelace")
    merging.merge(club.league, organiser.id("Ada"), full.pk)
    phone = Phone(club, "Ada Lovelace")
    assert "Ada Lovelace and Bo" in items(phone.api)[0]["about"]
    assert "Ada Lovelace and Bo" in phone.browser.get("/inbox/").text


def test_whoever_has_lost_access_is_told_nothing(club, organiser, game, ada, bo):
    dispute(ada, game)
    referee, other = club.client("referee"), club.client("organiser")
    passes.stop(club.league, organiser.caller, bo.player.pk)
    Membership.objects.filter(account=club.accounts["referee"]).delete()
    assert [each.get(URL).status_code for each in (bo.api, bo.browser, Client())] == [401] * 3
    assert "Whose inbox?" in bo.browser.get("/inbox/").text
    assert (kinds(referee), kinds(other)) == ([], ["dispute_waiting"])
    League.objects.update(archived=True)
    assert kinds(other) == []


def test_a_pass_in_a_cookie_needs_the_csrf_token(club, organiser, game):
    organiser.void(game)
    browser = Phone(club, "Ada", Client(enforce_csrf_checks=True)).browser
    assert browser.delete(f"{URL}{items(browser)[0]['id']}/").status_code == 403


def test_erasing_a_person_clears_their_inbox_and_their_name_from_others(club, organiser, game, ada, bo):
    dispute(ada, game, "Ada had ten.")
    organiser.correct(game, 5, 9)
    erase(club.league, ada.player.pk)
    organiser.void(game)
    assert set(UnreadRuling.objects.values_list("player", flat=True)) == {bo.player.pk}
    assert kinds(bo.browser) and "Ada" not in bo.api.get(URL).text


def test_a_page_asks_the_database_nothing_for_its_link_and_the_count_does_not_grow(club, organiser, game, ada):
    def queries(path):
        with CaptureQueriesContext(connection) as made:
            text = ada.browser.get(path).text
        return text, [str(each["sql"]) for each in made]

    for path in (ada.url(), "/", "/leagues/club/games/"):
        page, asked = queries(path)
        assert 'id="inbox-link"' in page and not any("inbox_" in sql for sql in asked)
        assert "data-version" not in page.partition('id="inbox-link"')[2].partition(">")[0], "it would reload"
    assert 'id="inbox-link"' not in Client().get("/").text
    few = len(queries("/inbox/count/")[1])
    for _ in range(5):
        organiser.void(organiser.friendly(timezone.localdate(), Ada=1, Bo=2))
        dispute(Phone(club, "Bo"), organiser.friendly(timezone.localdate(), Ada=1, Bo=2))
    assert Game.objects.count() == 11 and len(queries("/inbox/count/")[1]) == few
