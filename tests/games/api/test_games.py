"""The calls of the public interface, as a script makes them."""

from datetime import timedelta

import msgspec
import pytest
from django.test import Client

from games.access.models import Grant
from games.engine.bots.simulate import simulate
from games.engine.rules.record import play_through
from games.engine.rules.summary import summary
from games.leagues.models import Player
from games.people.leagues import change_league
from games.store.log.models import Game

RECORD = simulate(3, players=3, tube_size=20)
PLAIN = msgspec.json.decode(msgspec.json.encode(RECORD))
MISS = {"move": "slam", "player": "p1", "flipped": []}


def post(client, path, body, key="k"):
    return client.post(f"/api/v1/{path}", body, "application/json", headers={"Idempotency-Key": key} if key else {})


def create(client, key=None, **changes):
    return post(client, "leagues/club/games/", PLAIN | {"moves": []} | changes, key)


def table_after(moves):
    return msgspec.to_builtins(summary(play_through(msgspec.structs.replace(RECORD, moves=RECORD.moves[:moves]))))


@pytest.fixture
def api(club):
    return club.api()


@pytest.fixture
def game(api):
    return f"games/{create(api).json()['id']}/"


def test_a_game_recorded_move_by_move_reads_back(api, game):
    for version, move in enumerate(PLAIN["moves"], 1):
        answer = post(api, f"{game}moves/", {"version": version, "move": move}, str(version))
        assert (answer.status_code, answer.json()["version"]) == (201, version + 1)
    assert answer.json()["table"] == api.get(f"/api/v1/{game}").json()["table"] == table_after(None)
    for moves in 0, 1, 64, 65, len(RECORD.moves):
        assert api.get(f"/api/v1/{game}", {"move": moves}).json()["table"] == table_after(moves)
    assert api.get(f"/api/v1/{game}record/").json()["moves"] == PLAIN["moves"]
    assert api.get(f"/api/v1/{game}", {"move": len(RECORD.moves) + 1}).status_code == 404
    assert api.get(f"/api/v1/{game}", {"move": "-1"}).status_code == 400


def test_a_repeated_key_gets_the_first_answer_even_after_later_moves(api, game):
    first = post(api, f"{game}moves/", {"version": 1, "move": MISS})
    post(api, f"{game}moves/", {"version": 2, "move": {"move": "end_turn", "player": "p1"}}, "other")
    again = post(api, f"{game}moves/", {"move": MISS, "version": 1})
    assert (again.status_code, again.json()) == (201, first.json())
    assert Game.objects.get().version == 3


@pytest.mark.parametrize("version", [1, 2])
def test_a_key_cannot_be_used_for_another_move(api, game, version):
    post(api, f"{game}moves/", {"version": 1, "move": MISS})
    answer = post(api, f"{game}moves/", {"version": version, "move": {"move": "end_turn", "player": "p1"}})
    assert (answer.status_code, answer.json()["code"]) == (422, "key_reused")
    assert api.get(f"/api/v1/{game}").json()["table"]["turn"] == "p1"


@pytest.mark.parametrize(
    ("body", "key", "status", "code"),
    [
        ({"version": 7, "move": MISS}, "k", 409, "stale_version"),
        ({"version": 1, "move": MISS | {"player": "p2"}}, "k", 422, "not_your_turn"),
        ({"version": 1, "move": MISS | {"power": 9}}, "k", 400, "malformed"),
        ({"version": 1, "move": MISS}, None, 400, "malformed"),
        ("{", "k", 400, "malformed"),
        ({"version": 1, "move": {"move": "forfeit", "player": "p1"}, "reason": "Left"}, "k", 403, "referee_needed"),
    ],
)
def test_a_refused_move_says_why_and_writes_nothing(api, game, body, key, status, code):
    answer = post(api, f"{game}moves/", body, key)
    assert (answer.status_code, answer.json()["code"]) == (status, code)
    assert answer.json()["message"]
    assert Game.objects.get().version == 1


def test_an_illegal_record_leaves_no_game_and_no_players(api):
    answer = create(api, moves=[MISS, MISS])
    assert (answer.status_code, answer.json()["move"], answer.json()["code"]) == (422, 2, "no_slam_left")
    assert not Game.with_staged.exists()
    assert not Player.objects.exists()


@pytest.mark.parametrize("ruled", [{"moves": [{"move": "forfeit", "player": "p1"}]}, {"void": True}])
def test_a_record_with_a_ruling_in_it_needs_a_referee(club, api, ruled):
    assert create(api, **ruled).status_code == 403
    made = create(club.api("referee"), **ruled).json()
    assert api.get(f"/api/v1/games/{made['id']}/record/").json().items() >= ruled.items()
    assert post(api, f"games/{made['id']}/undo/", {"version": made["version"]}).status_code in (403, 422)


def test_creating_twice_makes_two_games_unless_the_key_repeats(api):
    assert create(api).json() != create(api).json()
    assert create(api, "once").json() == create(api, "once").json()
    assert (Game.objects.count(), Player.objects.count()) == (3, 3)


def test_a_game_with_its_own_options_is_flagged(api):
    made = create(api, options={"ties": "defender"}).json()
    assert api.get(f"/api/v1/games/{made['id']}/").json()["own_options"]


def test_from_five_minutes_after_the_end_only_a_referee_can_undo(club, api):
    made = create(api, moves=PLAIN["moves"]).json()
    path, version = f"games/{made['id']}/", made["version"]
    assert post(api, f"{path}undo/", {"version": version}, "a").json()["table"]["finished"] is False
    assert post(api, f"{path}redo/", {"version": version + 1}, "b").json()["table"] == table_after(None)
    Game.objects.update(ended_at=Game.objects.get().ended_at - timedelta(minutes=5, seconds=1))
    assert post(api, f"{path}undo/", {"version": version + 2}, "c").json()["code"] == "referee_needed"
    assert post(club.api("referee"), f"{path}undo/", {"version": version + 2}, "c").status_code == 201


def test_a_missing_or_revoked_token_gets_nothing(api, game):
    assert Client().get(f"/api/v1/{game}").status_code == 401
    Grant.objects.update(revoked_at=Game.objects.get().stored_at)
    assert api.get(f"/api/v1/{game}").status_code == 401


def test_paging_reaches_every_game_once_even_when_their_times_are_equal(api):
    made = {create(api, played_at="2027-01-02T19:30:00Z").json()["id"] for _ in range(7)}
    seen, url = [], "/api/v1/leagues/club/games/?limit=3&status=playing"
    while url:
        page = api.get(url).json()
        seen, url = seen + [each["id"] for each in page["results"]], page["next"]
    assert sorted(seen) == sorted(made)


def test_a_signed_in_browser_needs_its_csrf_token(club, game):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(club.accounts["scorekeeper"])
    browser.cookies["csrftoken"] = "t" * 32
    body = {"version": 1, "move": MISS}
    assert post(browser, f"{game}moves/", body).status_code == 403
    browser.defaults["HTTP_X_CSRFTOKEN"] = "t" * 32
    assert post(browser, f"{game}moves/", body).status_code == 201


def test_a_blank_filter_is_no_filter(api, game):
    address = "/api/v1/leagues/club/games/"
    assert api.get(f"{address}?status=&limit=&cursor=").json() == api.get(address).json()


def test_a_misspelt_filter_or_address_is_refused_in_json(api):
    assert "'staus'" in api.get("/api/v1/leagues/club/games/?staus=void").json()["message"]
    assert "`status` cannot be null" in api.get("/api/v1/leagues/club/games/?status=null").json()["message"]
    assert api.get("/api/v1/games/not-an-id/").json()["code"] == "not_found"


@pytest.mark.parametrize(("name", "status"), [("A\0da", 400), ("A\\\0da", 400), ("A\\u0000da", 201)])
def test_a_nul_character_is_refused_in_any_body(api, name, status):
    body = {"tube_size": 30, "players": [{"name": name}, {"name": "Bo"}]}
    answer = post(api, "leagues/club/games/start/", body)
    assert (answer.status_code, "NUL" in answer.text) == (status, status == 400)


@pytest.mark.parametrize(
    ("call", "body"),
    [("moves/", {"move": {"move": "call_time"}}), ("undo/", {}), ("rulings/", {"edits": [], "reason": "It stands."})],
)
def test_a_write_resent_after_the_league_is_archived_gets_its_first_answer(club, game, call, body):
    referee, body = club.api("referee"), body | {"version": 2}
    post(referee, f"{game}moves/", {"version": 1, "move": MISS}, "miss")
    first = post(referee, game + call, body)
    change_league(club.league, archived=True)
    again = post(referee, game + call, body)
    assert (first.status_code, again.status_code, again.json()) == (201, 201, first.json())
    assert post(referee, game + call, body | {"version": 3}, "new").json()["code"] == "league_archived"
    assert Game.objects.get().version == 3
