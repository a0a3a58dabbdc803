"""What a player who scores their own game cannot take back, and that their phone offers none of it."""

import os
from random import Random
from uuid import uuid4

import pytest
from msgspec import to_builtins

from games.engine.corrections.edits import ChangeKap, ChangeMove, DropFrom, InsertMove, RemoveMoves
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import CallTime, Concede, EndTurn, Slam, ToLine
from games.engine.sync import late
from games.store.projector import table_cache
from games.store.service import scoring
from games.venue import clocks
from tests.games.scoring.devices import Device
from tests.games.scoring.tapping import any_offered
from tests.games.scoring.test_syncing import ADA_FLIPS, ADA_MISSES, BO_MISSES, ROUND, entries, saved
from tests.support.jobs import run_jobs
from tests.support.passes import Phone


@pytest.fixture
def game(club):
    game = club.start()
    clocks.set_to(game, club.caller(), 5)
    return game


@pytest.fixture
def ada(club, game):
    return Phone(club, "Ada")


@pytest.fixture
def phone(club, game, ada):
    return Device(club, game, browser=ada.browser)


def time_runs_out(game):
    clock = clocks.of(game)
    clock.seconds_left = 0
    clock.run(True)
    clocks.call_time.enqueue([game.pk])
    run_jobs(clocks.call_time)
    game.refresh_from_db()


def send(ada, game, call, **body):
    game.refresh_from_db()
    body = to_builtins(body) | {"version": game.version}
    path, key = f"/api/v1/games/{game.uuid}/{call}/", {"Idempotency-Key": uuid4().hex}
    return ada.api.post(path, body, "application/json", headers=key).json()


PUTTING_OFF = [
    [RemoveMoves(["#3"])],
    [DropFrom("#3")],
    [ChangeMove("#3", BO_MISSES)],
    [InsertMove(move, "#3") for move in ROUND[2:]],
    [RemoveMoves(["#3"]), InsertMove(CallTime())],
]


@pytest.mark.parametrize("caller", ["clock", "referee"])
def test_no_way_in_takes_back_or_puts_off_anothers_call(club, game, ada, phone, caller):
    club.play(game, *ROUND[:2])
    time_runs_out(game) if caller == "clock" else club.play(game, CallTime(), who="referee")
    phone.sync()
    on_the_page = {"ask": "undo", "to": 2, "version": game.version, "key": "k"}

    refusals = [
        send(ada, game, "undo", to=2),
        send(ada, game, "batch", writes=[{"do": "undo", "to": 2, "key": "a"}])["refused"],
        ada.browser.post(f"/games/{game.uuid}/score/desk", on_the_page, "application/json").json(),
        phone.write("undo", to=2),
        *(send(ada, game, "corrections", edits=edits) for edits in PUTTING_OFF),
        *(phone.write("correct", edits=edits) for edits in PUTTING_OFF),
    ]

    assert {each["code"] for each in refusals} == {"time_stands"} and saved(game) == [*ROUND[:2], CallTime()]
    assert not phone.screen.get("undo_call") and phone.screen["back"] == [0, 1]
    assert scoring.undo(game, club.request(game), 2).table.time_called is False


def test_moves_before_the_call_can_still_be_put_right(club, game, phone):
    club.play(game, ADA_FLIPS)
    time_runs_out(game)
    phone.sync()
    assert not phone.write("correct", edits=[ChangeKap(yak := Kap("p1-1", "Yak", 1, 1))])
    assert not phone.write("undo") and not phone.write("redo")
    phone.sync()
    assert saved(game) == [Slam("p1", [yak]), CallTime()]


def test_my_own_call_is_mine_to_take_back_until_the_clock_runs_out(club, game, ada, phone):
    phone.play(CallTime())
    assert not phone.write("undo")
    phone.play(CallTime())
    phone.sync()
    assert phone.screen["undo_call"]
    time_runs_out(game)
    assert phone.write("time_up") and phone.write("undo", to=0)["code"] == "time_stands"
    assert send(ada, game, "undo", to=0)["code"] == "time_stands"


def test_a_game_that_ended_in_time_is_not_opened_again_afterwards(club, game, ada, phone):
    phone.play(Concede("p1"))
    phone.sync()
    time_runs_out(game)
    phone.sync()
    assert not phone.screen["undo"] and send(ada, game, "undo")["code"] == "agreement_needed"


def test_nothing_is_offered_that_would_undo_the_other_players_end(club, game, phone):
    phone.play(ADA_MISSES)
    assert "version" in send(Phone(club, "Bo"), game, "moves", move=Concede("p2"))
    phone.sync()
    assert phone.conflict["choices"] == ["theirs", "referee"] and "Someone else" in phone.conflict["why_not_ours"]
    phone.choose("theirs")
    assert not phone.screen["undo"] and "back" not in phone.screen


class TestOffline:
    def test_the_call_lands_where_it_fell(self, club, game, phone):
        phone.play(ADA_MISSES, BO_MISSES, ADA_FLIPS)
        phone.write("time_up")
        phone.play(ToLine("p1", ["p1-1"]))
        time_runs_out(game)

        phone.send()
        phone.sync()

        assert saved(game)[:7] == [*ROUND, ADA_FLIPS, CallTime(), ToLine("p1", ["p1-1"])] and saved(game) == phone.moves
        assert [each.actor.kind for each in entries(game)[-3:]] == ["pass", "clock", "pass"]

    def test_a_game_that_was_over_by_then_has_no_call(self, club, game, phone):
        phone.play(ADA_MISSES, Concede("p2"))
        time_runs_out(game)
        phone.sync()
        assert saved(game) == [*ROUND[:2], Concede("p2")] and phone.write("undo")["code"] == "agreement_needed"

    def test_a_later_call_of_my_own_does_not_stand_in_for_the_clocks(self, club, game, phone):
        phone.play(ADA_MISSES, ago=2)
        time_runs_out(game)
        phone.play(Slam("p2", [Kap("p2-1", "Yak", 1, 1)]), CallTime(), ago=-2)
        phone.sync()
        assert saved(game)[:3] == [*ROUND[:2], CallTime()] and len(saved(game)) == 4

    def test_rounds_played_after_time_go_to_the_referee(self, club, game, phone):
        time_runs_out(game)
        phone.play(ADA_MISSES, BO_MISSES, ADA_MISSES, ago=-2)
        phone.sync()
        assert phone.conflict["choices"] == ["theirs", "referee"] and saved(game) == [CallTime()]

    @pytest.mark.parametrize("caller", ["clock", "referee"])
    def test_keeping_this_phones_moves_keeps_the_call(self, club, game, phone, caller):
        phone.play(ADA_FLIPS)
        club.play(game, ADA_MISSES)
        time_runs_out(game) if caller == "clock" else club.play(game, CallTime(), who="referee")
        phone.sync()
        phone.choose("ours")
        assert saved(game) == ([ADA_FLIPS, CallTime()] if caller == "clock" else [CallTime(), ADA_FLIPS])

    @pytest.mark.parametrize(("ago", "then"), [(0, []), (-60, [{"ask": "time_up"}])])
    def test_the_server_takes_none_of_a_queue_that_drops_the_call_or_plays_past_it(self, club, game, phone, ago, then):
        time_runs_out(game)
        phone.sync()
        asks = [{"ask": "undo", "to": 0}, {"ask": "record", "moves": to_builtins([ADA_MISSES, EndTurn("p1")])}, *then]
        writes = [ask | {"version": n, "key": str(n), "at": phone.now(ago)} for n, ask in enumerate(asks, 2)]
        push = {"type": "push", "version": 2, "last_at": entries(game)[-1].at.isoformat(), "facts_tag": None}

        answer = phone.client.post(phone.url, push | {"sent_at": phone.now(), "writes": writes}, "application/json")

        assert answer.json()["refused"]["code"] == "time_stands" and saved(game) == [CallTime()]
        assert club.play(game, ADA_MISSES).table.time_called


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", 4))))
def test_whatever_two_players_tap_time_stays_up_and_no_offered_choice_is_refused(club, game, phone, seed):
    rng, devices = Random(seed), [phone, Device(club, game, browser=Phone(club, "Bo").browser)]

    def move(device):
        if device.screen["prompt"] and not device.conflict:
            device.write("record", moves=any_offered(device.screen, rng, device.preview))

    def settle(device):
        device.sync()
        if device.conflict:
            device.choose(rng.choice(device.conflict["choices"]))
            assert not device.conflict and not device.writes

    actions = {
        move: 8,
        lambda device: device.write("undo"): 2,
        lambda device: device.write("undo", to=max(len(device.moves) - 1, 0)): 2,
        lambda device: device.write("redo"): 1,
        lambda device: device.write("record", moves=[CallTime()]): 0.5,
        settle: 3,
    }
    for tick in range(60):
        if tick == 25:
            for device in rng.sample(devices, rng.randint(0, 2)):
                device.write("time_up")
            time_runs_out(game)
        rng.choices(list(actions), list(actions.values()))[0](rng.choice(devices))
        game.refresh_from_db()
        assert tick < 25 or late.is_settled(table_cache.peek(game))
    for device in devices * 2:
        settle(device)
    assert [device.moves for device in devices] == [saved(game)] * 2
