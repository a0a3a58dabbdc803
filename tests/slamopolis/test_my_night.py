"""What a player sees and does with a pass, and the organiser's undoing of it."""

import re

import pytest
from django.urls import reverse
from msgspec import to_builtins

from games.access import grants
from games.catalogue.models import Tube
from games.engine.bots.simulate import simulate
from games.engine.log.entries import Actor, Aside
from games.engine.rules.moves import Concede, Slam
from games.engine.session import EntrySession
from games.leagues.models import League
from games.leagues.roles import Role
from games.nights import hall, running, timing
from games.people.leagues import change_league
from games.people.players import change_player
from games.store.log import repository
from games.store.log.models import Game
from games.store.service.callers import Caller
from games.store.service.scoring import DatabaseStorage
from games.venue import clocks
from tests.games.nights.evening import Evening
from tests.games.seasons.organiser import Organiser
from tests.support.passes import Phone, season_tonight


@pytest.fixture
def organiser(club):
    return season_tonight(club, tube_size=20)


@pytest.fixture
def fixture(organiser):
    return organiser.match("Ada", "Bo").fixture


@pytest.fixture
def ada(club, organiser):
    return Phone(club, "Ada")


@pytest.fixture
def bo(club, organiser):
    return Phone(club, "Bo")


def start(phone, fixture):
    return Game.objects.get(uuid=phone.call("post", "api-my-start", fixture.pk).json()["game"])


def move(client, game, number=0):
    game.refresh_from_db()
    body = {"version": game.version, "move": to_builtins(simulate(1, tube_size=20).moves[number])}
    return client.post(
        f"/api/v1/games/{game.uuid}/moves/", body, "application/json", headers={"Idempotency-Key": f"k{number}"}
    )


def undo(club, phone, words):
    api, path = club.api("organiser"), reverse("api-pass-uses", args=["club", phone.player.pk])
    [use] = [each for each in api.get(path).json() if each["words"].startswith(words)]
    page = club.client("organiser").get(reverse("pass-uses", args=["club", phone.player.pk])).text
    assert words in page and f"/uses/{use['id']}/" in page
    assert [api.delete(f"{path}{use['id']}/").status_code for _ in "12"] == [204, 404]


def test_it_shows_my_table_and_our_head_to_head(organiser, ada, bo):
    for scores in [(9, 1), (8, 2), (5, 5), (0, 7)]:
        organiser.friendly(Ada=scores[0], Bo=scores[1])
    organiser.friendly(Ada=3, Cy=1)
    organiser.void(organiser.friendly(Ada=0, Bo=9))
    table = ada.night()["table"]
    assert [(each["name"], each["won"], each["drawn"], each["lost"]) for each in table["opponents"]] == [
        ("Bo", 2, 1, 1)
    ]
    assert "Table 1" in bo.page() and "you have won 1, drawn 1 and lost 2" in bo.page()
    assert ada.night()["totals"] == {"games": 5, "wins": 3, "best": 9}


def test_it_shows_my_place_and_a_bye(club):
    organiser = season_tonight(club, 3, "swiss", swiss_rounds=2)
    [resting], pair = sorted(organiser.tables(1), key=len)
    assert "no game this round" in Phone(club, resting).page()
    organiser.record(**dict(zip(pair, (1, 9), strict=True)))
    loser = Phone(club, pair[0])
    assert "My place: 3rd of 3" in loser.page()
    assert [(each["rank"], each["points"]) for each in loser.night()["places"]] == [(3, 0)]


def test_a_later_nights_fixture_is_announced_and_not_offered(club):
    organiser = season_tonight(club, 4)
    organiser.play_round(1)
    ada = Phone(club, "Ada")
    assert "Your next game is on" in ada.page() and ada.night()["table"] is None


def test_the_version_changes_with_what_the_page_shows_but_not_with_each_move(club, fixture, ada, bo):
    def version():
        return ada.browser.get(ada.url("my-night-version")).json()["version"]

    seen = [version()]
    assert ada.browser.get(ada.url("my-night-version"), headers={"If-None-Match": f'"{seen[0]}"'}).status_code == 304
    bo.call("post", "api-my-call", fixture.pk)
    seen.append(version())
    game = start(bo, fixture)
    seen.append(version())
    move(bo.api, game)
    assert len(set(seen)) == 3 and version() == seen[-1]
    club.play(Game.objects.get(), Concede("p1"))
    seen.append(version())
    proposed = bo.call("post", "api-my-correction", game.uuid, version=3, score=bo.score(Ada=1, Bo=2)).json()
    seen.append(version())
    bo.call("patch", "api-my-correction", game.uuid, proposal=proposed["proposal"]["id"], agree=False)
    seen.append(version())
    bo.api.post(f"/api/v1/games/{game.uuid}/disputes/", {"claim": "No", "step": "2"}, "application/json")
    assert len({*seen, version()}) == 7


def test_no_change_costs_four_queries_and_a_stopped_pass_hears_nothing_else(
    club, fixture, ada, bo, django_assert_num_queries
):
    url = ada.url("my-night-version")
    seen = {"If-None-Match": ada.browser.get(url)["ETag"]}
    with django_assert_num_queries(4):
        assert ada.browser.get(url, headers=seen).status_code == 304
    assert bo.browser.get(url, headers=seen).status_code == 404
    grants.revoke(club.league.grants.filter(player=ada.player))
    start(bo, fixture)
    assert ada.browser.get(url, headers=seen).status_code == 404


def test_both_players_start_the_one_game_and_score_it_even_where_live_games_are_hidden(club, fixture, ada, bo):
    change_league(club.league, hide_live=True)
    page = bo.press("start-my-game", fixture.pk, first=bo.player.pk)
    game = start(ada, fixture)
    assert page.redirect_chain == [(f"/games/{game.uuid}/score/", 302)] and game.seats.first().name == "Bo"
    assert [move(client, game, number).status_code for number, client in enumerate([ada.api, bo.browser])] == [201, 201]
    game.refresh_from_db()
    assert [each.actor.id for each in repository.entries(game)] == [each.player.pk for each in (bo, ada, bo)]
    club.league.players.create(name="Cy")
    assert move(Phone(club, "Cy").api, game, 2).status_code == 404
    assert "Recorded by one of its players" in club.client("referee").get(f"/games/{game.uuid}/audit/").text


def test_only_the_player_who_ended_the_game_can_undo_that_alone(fixture, ada, bo):
    game = start(ada, fixture)

    def send(phone, call, **body):
        path = f"/api/v1/games/{game.uuid}/{call}/"
        return phone.api.post(path, body, "application/json", headers={"Idempotency-Key": call})

    assert send(ada, "moves", version=1, move=to_builtins(Concede("p1"))).status_code == 201
    assert send(bo, "undo", version=2).json()["code"] == "agreement_needed"
    game.refresh_from_db()
    bo_himself = Caller(Role.SCOREKEEPER, Actor("pass", bo.player.pk), player=bo.player.pk)
    EntrySession(DatabaseStorage(game, bo_himself)).set_aside(2, None, Aside(0, [Slam("p1", [])]))
    assert send(bo, "undo", version=3).json().get("code") == "agreement_needed"
    assert send(ada, "undo", version=3).status_code == 201


def test_a_linked_account_scores_its_own_game_and_no_other(club, fixture, ada):
    club.league.players.filter(name="Bo").update(account=club.accounts["player"])
    assert move(club.client("player"), start(ada, fixture)).status_code == 201
    assert move(club.client("player"), club.start(("Ada", "Cy"), 20)).status_code == 403


def test_keeping_the_score_is_not_keeping_the_clock(club, fixture, ada):
    clocks.set_to(game := start(ada, fixture), club.caller(), 30)
    path = reverse("api-clock", args=[game.uuid])
    tried = [ada.api.patch(path, {"running": True}, "application/json"), ada.api.delete(path)]
    assert [each.status_code for each in tried] == [403, 403] and clocks.of(game).ends_at is None


def test_keeping_the_score_gives_none_of_a_scorekeepers_other_powers(club):
    game = club.store(simulate(1, tube_size=20))
    api, path = Phone(club, game.seats.first().name).api, f"/api/v1/games/{game.uuid}/"
    tried = {"rematch/": {}, "sign-off-links/": {"seat": 1}}
    assert [api.post(path + call, body, "application/json").status_code for call, body in tried.items()] == [403, 403]
    assert api.patch(f"{path}kaps/", {"names": {}, "to_catalogue": True}, "application/json").status_code == 403


def test_my_tube_goes_into_my_game_and_the_organiser_can_undo_the_choice(club, fixture, ada, bo):
    old, new = (Tube.objects.create(player=ada.player, name=name, key=name, size=20) for name in ("Old", "New"))
    assert bo.call("post", "api-my-tube", tube=old.pk).status_code == 404
    assert "My tube: Old" in ada.press("choose-my-tube", old.pk).text
    undo(club, ada, "Chose the tube Old")
    assert ada.night()["tubes"][0]["id"] == str(new.pk)
    ada.call("post", "api-my-tube", tube=old.pk)
    assert start(bo, fixture).tubes.get().name == "Old"


def test_signing_off_gives_a_receipt_for_my_seat_alone_and_can_be_cancelled(club, organiser, ada, bo):
    game = organiser.record(Ada=9, Bo=3)
    assert "The game has changed" in ada.press("sign-off-my-game", game.uuid, version=0).text
    assert "My receipt" in ada.press("sign-off-my-game", game.uuid, version=1).text
    sign_off = game.sign_offs.get()
    assert sign_off.player == ada.player and "with their pass" in bo.browser.get(f"/games/{game.uuid}/sign-off/").text
    assert ada.browser.get(f"{sign_off.get_absolute_url()}file/").json()["seat"] == sign_off.seat
    assert Game.objects.get().protected
    undo(club, ada, "Signed off")
    assert not Game.objects.get().protected and "Is this result right?" in ada.page()
    assert bo.api.post(f"/api/v1/games/{game.uuid}/sign-offs/", {"version": 1}, "application/json").json()["by_pass"]


def test_i_dispute_and_read_the_answer_even_with_a_new_pass(club, organiser, ada, bo):
    game = organiser.record(Ada=9, Bo=3)
    page = bo.browser.post(f"/games/{game.uuid}/disputes/new/", {"text": "I had 13"}, follow=True)
    assert "Bo (by pass)" in page.text and "Waiting for the referee" in bo.page()
    dispute = game.disputes.get()
    assert "Only whoever opened" in ada.browser.post(f"{dispute.get_absolute_url()}withdraw/", follow=True).text
    ruling = {"version": 1, "edits": [], "reason": "I counted 3", "settles": [dispute.pk]}
    club.api("referee").post(
        f"/api/v1/games/{game.uuid}/rulings/", ruling, "application/json", headers={"Idempotency-Key": "k"}
    )
    club.client("organiser").post(reverse("replace-pass", args=["club", bo.player.pk]))
    bo = Phone(club, "Bo")
    assert "The referee has answered" in bo.page() and "I counted 3" in bo.browser.get(dispute.get_absolute_url()).text


def test_of_siblings_who_played_each_other_the_one_who_looked_last_disputes(club, organiser, ada):
    game, bo = organiser.record(Ada=9, Bo=3), Phone(club, "Bo", ada.browser)
    for phone in (ada, bo):
        phone.page()
        phone.browser.post(f"/games/{game.uuid}/disputes/new/", {"text": "Wrong"})
    assert [each.player.name for each in game.disputes.order_by("at")] == ["Ada", "Bo"]


def test_the_organiser_undoes_whatever_else_a_pass_did(club, organiser, fixture, ada, bo):
    ada.call("post", "api-my-call", fixture.pk)
    ada.report(fixture, Ada=0, Bo=30)
    undo(club, ada, "Called the referee")
    undo(club, ada, "Reported Ada 0")
    table = bo.night()["table"]["reports"]
    assert (table["reports"], table["calling_since"]) == ([], None)

    move(ada.api, start(ada, fixture))
    undo(club, ada, "Kept the score")
    ada.report(fixture, Ada=0, Bo=30)
    game = Game.objects.get(uuid=bo.report(fixture, Ada=0, Bo=30).json()["game"])

    def propose():
        return ada.call("post", "api-my-correction", game.uuid, version=1, score=ada.score(Ada=1, Bo=30)).json()

    propose()
    undo(club, ada, "Asked for a correction")
    disputes = f"/api/v1/games/{game.uuid}/disputes/"
    dispute = ada.api.post(disputes, {"claim": "Boo"}, "application/json").json()["id"]
    ada.api.post(f"{disputes}{dispute}/comments/", {"text": "Rude"}, "application/json")
    undo(club, ada, "Commented")
    undo(club, ada, "Opened a dispute")
    assert "Rude" not in bo.api.get(f"{disputes}{dispute}/comments/").text
    bo.call("patch", "api-my-correction", game.uuid, proposal=propose()["proposal"]["id"], agree=True)
    undo(club, ada, "Agreed a correction")
    assert ada.night()["games"][0]["circle"] == 0
    undo(club, ada, "Reported the result")
    assert not organiser.standings().has_results and ada.night()["table"]["fixture"] == str(fixture.pk)


def test_i_check_in_wait_for_a_table_and_see_its_clock(club):
    organiser = season_tonight(club, 4)
    phones = {name: Phone(club, name) for name in ("Ada", "Bo", "Cy", "Di")}
    ada = phones["Ada"]
    assert ada.night()["here"] is None and "The match night is over" in ada.press("check-myself-in").text
    running.open_night(club.league, organiser.caller, organiser.season, tables=1, minutes=20)
    assert "I am here" in ada.page() and ada.night()["table"] is None
    versions = [ada.night()["version"]]
    for phone in phones.values():
        assert "You are checked in" in phone.press("check-myself-in").text
        versions.append(ada.night()["version"])
    assert len(set(versions)) == 2, "only her own check-in draws her page again"
    running.call_round(hall.find_night(club.league), organiser.caller, 1)
    assert ada.night()["version"] not in versions

    first, second = organiser.tables(1)
    seated, queued = phones[first[0]], phones[second[0]]
    assert "Table 1" in seated.page() and seated.night()["table"]["clock"]["seconds_left"] == 1200
    assert "You are next in line" in queued.page() and "Start and score" not in queued.page()
    stopped = seated.night()["version"]
    timing.run(hall.find_night(club.league), organiser.caller, True)
    assert seated.night()["version"] != stopped
    waiting = queued.night()
    assert queued.call("post", "api-my-start", waiting["table"]["fixture"]).json()["code"] == "no_table"
    for name in first:
        phones[name].report(organiser.match(*first).fixture, **dict.fromkeys(first, 5))
    assert "Table 1" in queued.page() and queued.night()["version"] != waiting["version"]
    assert clocks.of(start(queued, organiser.match(*second).fixture)).minutes == 20


def test_going_home_by_pass_gives_a_walkover_that_the_organiser_can_undo(club, organiser, ada, bo):
    running.open_night(club.league, organiser.caller, organiser.season)
    for phone in (ada, bo):
        phone.press("check-myself-in")
    running.call_round(hall.find_night(club.league), organiser.caller, 1)
    assert "I am here" in ada.press("check-myself-in", leave="").text and "no game this round" in bo.page()
    undo(club, ada, "Went home")
    assert "Table 1" in ada.page() and "Table 1" in bo.page()


def test_a_latecomer_who_is_not_in_the_season_is_told_so_and_added_in_one_tap(club):
    night = Evening(Organiser(club), "swiss", 4)
    night.come("Ada", "Bo", "Cy", "Di")
    night.next()
    club.league.players.create(name="Zed")
    zed, laptop = Phone(club, "Zed"), club.client("organiser")
    assert "Ask the organiser to add you" in zed.press("check-myself-in").text and (before := zed.night())["left_out"]
    assert "not in this season yet" in laptop.get("/leagues/club/tonight/").text

    page = laptop.post("/leagues/club/tonight/act/", {"name": "Zed"}, follow=True).text

    after = zed.night()
    assert "not in this season yet" not in page and not after["left_out"] and after["version"] != before["version"]


def test_two_children_with_one_short_name_are_each_told_theirs(club):
    season_tonight(club, ["Ada Lovelace", "Ada Lewis", "Bo"])
    phones = [Phone(club, name) for name in ("Ada Lovelace", "Ada Lewis", "Bo")]
    assert {phone.player.short_name for phone in phones} == {"Ada L.", "Ada L. (2)", "Bo"}

    def told(phone):
        card = club.client("organiser").post(reverse("print-pass", args=["club", phone.player.pk])).text
        return [re.findall("On the big screen you are <strong>(.*?)<", page) for page in (phone.page(), card)]

    for phone in phones[:2]:
        assert told(phone) == [[phone.player.short_name]] * 2
    assert told(phones[2]) == [[], []]

    before = phones[1].night()["version"]
    change_player(club.league, phones[1].player.pk, short_name="Addie")
    assert phones[1].night()["version"] != before and told(phones[1]) == [["Addie"]] * 2
    League.objects.update(full_names=True)
    assert told(phones[1]) == [[], []]


def test_going_home_is_answered_with_the_way_back(club):
    Evening(Organiser(club), "round_robin", 2)
    ada = Phone(club, "Ada")
    assert "Bye!" not in ada.press("check-myself-in").text
    assert "no more games tonight" in ada.press("check-myself-in", leave="").text and ada.night()["here"] is False
