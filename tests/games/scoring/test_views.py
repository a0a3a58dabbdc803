"""The entry page's endpoint, and the API calls that share its code."""

from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec import to_builtins

from games.catalogue.naming import name_kaps
from games.engine.bots.simulate import simulate
from games.engine.log.entries import Placed
from games.engine.rules.moves import Confront
from games.store.log.models import Game
from games.store.service import rulings, starting
from games.store.service.append import Plan
from tests.games.scoring.scorekeeper import script

KAP = {"id": "k1", "name": "Brick", "attack": 3, "defense": 2}
SLAM = {"move": "slam", "player": "p1", "flipped": [KAP]}
STACK = {"move": "to_armory", "player": "p1", "stack": 1, "kaps": ["k1"]}


@pytest.fixture
def ask(club):
    def post(game, kind, version, who="scorekeeper", **fields):
        body = {"ask": kind, "version": version} | fields
        return club.client(who).post(f"/games/{game.uuid}/score/desk", body, content_type="application/json")

    return post


def test_a_step_that_needs_no_decision_joins_the_entry_and_is_undone_with_it(club, ask):
    game = club.start()
    ask(game, "record", 1, key="a", moves=[SLAM])

    screen = ask(game, "record", 2, key="b", moves=[STACK]).json()

    assert (screen["version"], screen["moves"], screen["prompt"]["seat"]) == (3, 3, 1)
    assert screen["news"] == ["Ada puts Brick on Armorystack 1.", "Ada ends the turn. It is Bo's turn."]
    undone = ask(game, "undo", 3, key="c").json()
    assert (undone["moves"], undone["redo"], undone["news"]) == (1, True, ["Undone: Ada puts Brick on Armorystack 1."])


def test_a_kap_named_later_is_drawn_and_told_by_that_name(club, ask):
    game = club.start()
    ask(game, "record", 1, key="a", moves=[SLAM | {"flipped": [KAP | {"name": ""}]}])
    game.refresh_from_db()
    name_kaps(game, club.caller(), {"k1": "Tile"})

    assert ask(game, "look", 2).json()["scene"]["seats"][0]["unplaced"][0]["name"] == "Tile"
    assert ask(game, "record", 2, key="b", moves=[STACK]).json()["news"][0] == "Ada puts Tile on Armorystack 1."


def test_a_late_retry_is_answered_with_the_game_as_it_now_stands(club, ask):
    game = club.start()
    ask(game, "record", 1, key="a", moves=[SLAM])
    ask(game, "record", 2, key="b", moves=[STACK])
    ask(game, "record", 3, key="c", moves=[{"move": "call_time"}])

    screen = ask(game, "record", 2, key="b", moves=[STACK]).json()

    assert (screen["version"], screen["moves"], screen["scene"]["time_called"]) == (4, 4, True)


@pytest.mark.parametrize(
    ("version", "move", "status", "code"),
    [
        (0, SLAM, 409, "stale_version"),
        (9, SLAM, 409, "stale_version"),
        (1, STACK, 422, "build_before_slam"),
        (1, {"move": "forfeit", "player": "p1"}, 403, "referee_needed"),
        (1, SLAM | {"flipped": [KAP | {"attack": 100}]}, 400, "malformed"),
        (2**70, SLAM, 400, "malformed"),
    ],
)
def test_what_cannot_be_recorded_is_refused_by_name(club, ask, version, move, status, code):
    response = ask(club.start(), "record", version, key="a", moves=[move])
    assert (response.status_code, response.json()["code"]) == (status, code)


def test_five_minutes_after_the_end_only_a_referee_is_offered_undo(club, ask):
    game = club.store(simulate(1, tube_size=12))
    Game.objects.filter(pk=game.pk).update(ended_at=timezone.now() - timedelta(minutes=6))

    assert [ask(game, "look", 0, who).json()["undo"] for who in ("scorekeeper", "referee")] == [False, True]
    assert ask(game, "undo", game.version, key="a").json()["code"] == "referee_needed"


def test_a_game_with_only_a_result_has_nothing_to_enter(club, ask):
    result = [Placed(1, 20), Placed(2, 10)]
    game = starting.store_result(club.league, club.caller(), ["Ada", "Bo"], result, timezone.now())

    assert "Only this game" in club.client("scorekeeper").get(f"/games/{game.uuid}/score/").text
    assert ask(game, "record", 1, key="a", moves=[SLAM]).json()["code"] == "result_only"
    assert ask(game, "preview", 1, move=SLAM).json()["code"] == "game_closed"
    assert ask(game, "offers", 1, seat=3).json() == {"offers": []}


def test_the_api_gives_what_may_happen_and_a_preview_that_records_nothing(club, start_script):
    record = script("two")
    number, move = next(each for each in enumerate(record.moves) if isinstance(each[1], Confront))
    game, api = start_script(record, number), club.api()
    unpaid = to_builtins(move)
    unpaid["defender"]["slammer"]["pay"] = []

    preview = api.post(f"/api/v1/games/{game.uuid}/preview/", {"move": unpaid}, content_type="application/json").json()

    assert preview["move"] == to_builtins(move)
    assert [preview["arithmetic"][role]["total"] for role in ("attacker", "defender")] == [5, 6]
    after = api.get(f"/api/v1/games/{game.uuid}/next/").json()
    assert (after["version"], after["prompt"]["panel"]) == (game.version, "confront")


def test_a_move_sent_again_after_the_game_was_voided_gets_its_first_answer(club, ask):
    game, missed = club.start(), [SLAM | {"flipped": []}]
    assert ask(game, "record", 1, key="a", moves=missed).json()["moves"] == 2
    game.refresh_from_db()
    rulings.rule(game, club.request(game, "referee"), "void", "Wrong table", Plan(game.moves, void=True))

    again = ask(game, "record", 1, key="a", moves=missed)

    assert (again.status_code, again.json()["moves"], again.json()["closed"]) == (
        200,
        2,
        "A referee has voided this game.",
    )
    assert ask(game, "record", 1, key="a", moves=[SLAM]).json()["code"] == "key_reused"


def test_a_form_sent_in_place_of_json_is_refused(club):
    response = club.client("scorekeeper").post(f"/games/{club.start().uuid}/score/desk", {"ask": "look"})
    assert (response.status_code, response.json()["code"]) == (415, "unsupported_media_type")
