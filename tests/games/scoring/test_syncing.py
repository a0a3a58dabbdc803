"""A phone's queue meets the server: retries, times, the clock, other phones and rulings."""

import json
import os
from contextlib import suppress
from datetime import timedelta
from itertools import count, pairwise
from random import Random

import pytest
from django.utils import timezone
from msgspec import to_builtins
from msgspec.structs import replace

from games.engine.bots.simulate import simulate
from games.engine.corrections.edits import ChangeKap
from games.engine.corrections.kinds import with_ids
from games.engine.rejections import Illegal
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import CallTime, Concede, EndTurn, SetTable, Slam, ToArmory, ToLine
from games.engine.sync import replica
from games.leagues.models import League
from games.store.log import repository
from games.store.log.models import Game, StoredEntry
from games.store.projector import reading, table_cache
from games.store.service import holds, rulings, scoring
from games.store.service.append import Plan, Request
from games.store.service.queued import TIMEKEEPER
from games.venue import clocks
from replays.audit.verification import verify_game
from tests.games.scoring.devices import Device
from tests.games.scoring.tapping import any_offered

ADA_MISSES, BO_MISSES = Slam("p1", []), Slam("p2", [])
ROUND = [ADA_MISSES, EndTurn("p1"), BO_MISSES, EndTurn("p2")]
ADA_FLIPS = Slam("p1", [Kap("p1-1", "Zebra", 5, 3)])


@pytest.fixture
def game(club):
    return club.start()


@pytest.fixture
def phone(club, game):
    return Device(club, game)


@pytest.fixture
def other(club, game):
    return Device(club, game, "organiser")


def saved(game):
    game.refresh_from_db()
    assert not verify_game(game).faults
    return reading.record_of(game).moves


def entries(game):
    game.refresh_from_db()
    return repository.entries(game)


def rule(club, game, plan, kind="amend"):
    game.refresh_from_db()
    rulings.rule(game, club.request(game, "referee"), kind, "So I saw it.", plan)


def the_clock_calls(club, game):
    clocks.set_to(game, club.caller(), 5)
    scoring.record_moves(game, Request(TIMEKEEPER, game.version), [CallTime()])


def test_a_queue_sent_twice_or_cut_short_counts_once(game, phone):
    phone.play(ADA_MISSES, BO_MISSES, ADA_FLIPS)
    phone.write("undo")
    phone.write("redo")
    assert (phone.state["unsent"], saved(game)) == (7, [])

    phone.send(most=2)
    phone.reload()
    phone.send()
    phone.sync()

    assert (saved(game), game.version, phone.writes) == ([*ROUND, ADA_FLIPS], 6, [])


@pytest.mark.parametrize("off_by", [timedelta(), timedelta(days=-9000), timedelta(days=400)])
def test_the_pace_is_kept_whatever_the_phones_clock_says(club, off_by, monkeypatch):
    game = club.start()
    day, phone = game.played_at, Device(club, game, clock_off_by=off_by)
    monkeypatch.setattr(repository, "entries", backdated_start(repository.entries))
    for move, ago in (ADA_MISSES, 600), (BO_MISSES, 570), (ADA_MISSES, 10**6), (BO_MISSES, 0):
        phone.play(move, ago=ago)
    phone.sync()

    _, *played = entries(game)
    gaps = [round((late.entered_at - early.entered_at).total_seconds(), -1) for early, late in pairwise(played)]
    assert gaps == [30, 0, 570] and [entry.waited is not None for entry in played] == [True, True, True, False]
    assert abs(played[-1].phone_at - played[-1].at - off_by) < timedelta(minutes=1)
    assert (saved(game), game.played_at) == (ROUND * 2, day)
    assert club.client("player").get(f"/games/{game.uuid}/audit/").text.count("Entered offline, saved at") == 3
    frames = club.client("player").get(f"/api/v1/games/{game.uuid}/frames/").json()["frames"]
    assert frames[3]["pace"] | {"at": None} == {"at": None, "seconds": pytest.approx(30, abs=5), "offline": True}


def backdated_start(read):
    """As if the game had been set up an hour ago."""
    return lambda *args: [replace(each, waited=3600) if each.number == 1 else each for each in read(*args)]


def test_the_phone_is_sent_no_ids_or_reasons_of_others(club, game):
    rule(club, game, Plan(0), "stand")
    phone = Device(club, game)
    held = json.dumps(phone.kept)
    [start, ruling] = entries(game)
    hidden = [ruling.actor.id, ruling.correction.reason, start.setup.players[0].player, start.setup.players[0].name]
    assert not [each for each in [*hidden, "So I saw it"] if str(each) in held]


def test_a_phone_that_does_not_know_the_games_rules_judges_nothing(game, phone, monkeypatch):
    monkeypatch.setattr(replica, "VERSIONS", {})
    phone.reload()
    assert phone.write("record", moves=[ADA_MISSES])["code"] == "not_open"


class TestTheClock:
    def test_the_phones_call_stands_where_it_fell(self, club, game, phone):
        phone.play(ADA_MISSES, BO_MISSES, ADA_MISSES)
        phone.write("time_up")
        phone.play(BO_MISSES)
        the_clock_calls(club, game)

        phone.sync()

        assert saved(game) == [*ROUND, *ROUND[:2], CallTime(), BO_MISSES] == phone.moves
        assert entries(game)[-2].actor.kind == "clock"

    def test_a_call_that_the_phone_never_heard_is_placed_by_its_time(self, club, game, phone):
        phone.play(ADA_MISSES, BO_MISSES, ago=2)
        the_clock_calls(club, game)
        phone.play(ADA_MISSES, ago=-2)

        phone.sync()

        assert saved(game) == [*ROUND, CallTime(), *ROUND[:2]]

    def test_a_correction_and_a_final_score_pass_the_servers_call(self, club, game, phone):
        phone.play(ADA_FLIPS, ToLine("p1", ["p1-1"]))
        assert not phone.write("correct", edits=[ChangeKap(Kap("p1-1", "Yak", 1, 1))])
        assert not phone.write("record", moves=[{"move": "final_score", "scores": {"p1": 3, "p2": 1}}])
        the_clock_calls(club, game)

        phone.sync()

        assert saved(game) == phone.moves and saved(game)[0].flipped[0].name == "Yak" and game.status == "finished"
        assert entries(game)[-2].correction.kind == "correct"

    def test_both_calling_at_the_same_move_is_one_call(self, club, game, phone):
        phone.write("time_up")
        the_clock_calls(club, game)
        phone.sync()
        assert (saved(game), game.version) == ([CallTime()], 2)

    @pytest.mark.parametrize("moves", [[], ROUND[:2]])
    def test_a_clock_that_was_paused_on_the_phone_has_not_run_out(self, club, game, phone, moves):
        phone.play(*moves[:1])
        the_clock_calls(club, game)
        phone.sync(clock_changed=True)
        told = {"running": True, "seconds_left": 100}
        answer = club.api().patch(f"/api/v1/games/{game.uuid}/clock/", told, "application/json").json()
        assert saved(game) == moves and 90 < answer["clock"]["seconds_left"] <= 100

    def test_without_a_clock_the_call_is_the_scorekeepers(self, game, phone):
        phone.write("time_up")
        phone.sync()
        assert entries(game)[-1].actor.kind == "account"


class TestTwoPhones:
    @pytest.mark.parametrize(("ours", "theirs"), [(1, 3), (3, 1), (2, 2)])
    def test_moves_that_agree_merge_without_a_word(self, game, phone, other, ours, theirs):
        misses = [ADA_MISSES, BO_MISSES, ADA_MISSES]
        other.play(ADA_FLIPS)
        other.write("undo")
        other.play(*misses[:theirs])
        other.sync()
        phone.play(*misses[:ours])

        phone.sync()

        assert not phone.conflict and saved(game) == phone.moves == (ROUND * 2)[: 2 * max(ours, theirs)]

    @pytest.mark.parametrize("ahead", ["phone", "other"])
    def test_the_order_in_which_a_slams_kaps_were_tapped_is_no_conflict(self, game, phone, other, ahead):
        devices = {"phone": (phone, ["Zebra", "Yak", "Emu"]), "other": (other, ["Emu", "Zebra", "Yak"])}
        for who, (device, names) in devices.items():
            kaps = {name: Kap(f"p1-{number}", name, 5, 3) for number, name in enumerate(names, 1)}
            device.play(Slam("p1", list(kaps.values())))
            device.play(*(ToLine("p1", [kaps[name].id]) for name in names if name != "Emu"))
            if who == ahead:
                device.play(ToArmory("p1", 1, [kaps["Emu"].id]))
        other.sync()

        phone.sync()

        assert not phone.conflict and saved(game) == phone.moves
        table = table_cache.peek(game)
        assert [table.kaps[kap].name for kap in table.seats[0].armory[1]] == ["Emu"]

    @pytest.mark.parametrize("seed", range(3))
    def test_a_whole_game_tapped_backwards_on_one_phone_ends_the_same(self, club, seed):
        record = simulate(seed, tube_size=20)
        game = club.store(replace(record, moves=[]))
        phone, backwards = Device(club, game), []
        slams = [[kap.id for kap in move.flipped] for move in record.moves if isinstance(move, Slam)]
        ids = {old: new for slam in slams for old, new in zip(slam, slam[::-1], strict=True)}
        for move in record.moves:
            if isinstance(move, Slam):
                move = replace(move, flipped=[replace(kap, id=ids[kap.id]) for kap in move.flipped[::-1]])
            backwards.append(with_ids(move, ids))
        phone.writes = [
            {"ask": "record", "version": n, "key": str(n), "at": phone.now(), "moves": [to_builtins(move)]}
            for n, move in enumerate(backwards, 1)
        ]
        phone.reload()
        club.play(game, *record.moves[: len(record.moves) // 2])

        phone.sync()

        assert not phone.conflict and len(saved(game)) == len(record.moves) and backwards != record.moves
        assert table_cache.peek(game).circles == table_cache.peek(club.store(record)).circles

    def test_a_phone_that_has_placed_fewer_of_the_same_kaps_catches_up(self, game, phone, other):
        slam = Slam("p1", [Kap(f"p1-{number}", name, 5, 3) for number, name in enumerate("XYZ", 1)])
        for device, placed in (other, "12"), (phone, "2"):
            device.play(slam, *(ToLine("p1", [f"p1-{number}"]) for number in placed))
            device.sync()
        assert not phone.conflict and saved(game) == phone.moves == other.moves

    def test_the_same_kaps_put_in_other_places_are_a_conflict_from_there(self, phone, other):
        for device, names in (other, "ZY"), (phone, "YZ"):
            kaps = [Kap(f"p1-{number}", name, 5, 3) for number, name in enumerate(names, 1)]
            device.play(Slam("p1", kaps), ToArmory("p1", 1, ["p1-1"]), ToLine("p1", ["p1-2"]))
            device.sync()
        assert phone.conflict["after"] == 1 and "Y" in phone.conflict["ours"][0] and "Z" in phone.conflict["theirs"][0]

    def test_a_move_that_was_undone_elsewhere_is_not_brought_back_unasked(self, game, phone, other):
        phone.play(ADA_MISSES)
        phone.sync()
        other.sync()
        other.write("undo")
        other.sync()
        phone.play(BO_MISSES)

        phone.sync()

        assert (phone.conflict["after"], phone.conflict["theirs"], saved(game)) == (0, [], [])

    @pytest.fixture
    def parted(self, phone, other):
        for device, last in (other, ADA_MISSES), (phone, ADA_FLIPS):
            device.play(ADA_MISSES, BO_MISSES, last)
            device.sync()

    def test_both_lines_are_shown_from_where_they_part(self, game, phone, parted):
        phone.reload()
        phone.sync()
        shown = phone.conflict
        assert (shown["after"], shown["choices"]) == (4, ["ours", "theirs", "referee"])
        assert "10: Zebra" in shown["ours"][0] and "flips nothing" in shown["theirs"][0]
        assert phone.write("undo")["code"] == "conflict"

    @pytest.mark.parametrize(("choice", "last"), [("ours", [ADA_FLIPS]), ("theirs", ROUND[:2])])
    def test_the_line_not_chosen_stays_in_the_audit(self, club, game, phone, parted, choice, last):
        phone.choose(choice)
        assert saved(game) == phone.moves == ROUND + last and not game.disputed
        audit = club.client("player").get(f"/games/{game.uuid}/audit/").text
        assert "10: Zebra" in audit and audit.count("Ada slams the Basestack and flips nothing") == 2

    @pytest.mark.parametrize(("button", "last"), [({"phone": ""}, [ADA_FLIPS]), ({}, ROUND[:2])])
    def test_the_referee_is_asked_and_chooses(self, club, game, phone, parted, button, last):
        phone.choose("referee")
        [dispute], referee = game.disputes.all(), club.client("referee")
        address = f"/games/{game.uuid}/audit/lines/{dispute.version}/"
        assert dispute.move == 5 and address in referee.get(dispute.get_absolute_url()).text

        said = {"version": dispute.version, "reason": "I asked both.", "settles": dispute.id}
        assert referee.post(address, said | button).status_code == 302

        phone.sync()
        assert saved(game) == phone.moves == ROUND + last and not game.disputed

    def test_a_phone_whose_engine_is_gone_hands_its_queue_to_the_server(self, game, phone, parted):
        for _ in range(2):
            handed = {"type": "hand_over", "sent_at": phone.now(), "writes": phone.writes}
            assert phone.client.post(phone.url, handed, "application/json").status_code == 200
        assert [entry.aside.moves for entry in entries(game) if entry.aside] == [[ADA_FLIPS]]
        assert saved(game) == ROUND + ROUND[:2] and game.disputes.count() == 1


class TestRulings:
    def test_an_amendment_that_changes_nothing_later_merges(self, club, game, phone):
        phone.play(ADA_FLIPS)
        phone.sync()
        phone.play(ToLine("p1", ["p1-1"]))
        renamed = Slam("p1", [Kap("p1-1", "Yak", 5, 3)])
        rule(club, game, Plan(0, [("2", renamed)]))

        phone.sync()

        assert saved(game)[:2] == [renamed, ToLine("p1", ["p1-1"])] and not phone.conflict

    def test_a_ruling_cannot_be_overwritten_but_can_be_played_on_from(self, club, game, phone):
        phone.play(ADA_MISSES)
        rule(club, game, Plan(0, [(None, SetTable("p1", []))]), "set_table")
        phone.sync()
        assert phone.conflict["choices"] == ["both", "theirs", "referee"] and "ruled" in phone.conflict["why_not_ours"]
        phone.choose("both")
        assert [type(move) for move in saved(game)] == [SetTable, Slam, EndTurn]

    def test_a_void_game_still_keeps_the_phones_moves(self, club, game, phone):
        phone.play(ADA_MISSES)
        rule(club, game, Plan(0, void=True), "void")
        phone.sync()
        phone.choose("theirs")
        assert (saved(game), entries(game)[-1].aside.moves) == ([], ROUND[:2])

    def test_an_undo_of_a_move_that_was_disputed_meanwhile_needs_a_choice(self, game, phone):
        phone.play(ADA_MISSES)
        phone.sync()
        phone.write("undo")
        holds.hold_disputed(game, [1])

        phone.sync()

        assert phone.conflict["choices"] == ["theirs", "referee"] and "disputed" in phone.conflict["why_not_ours"]
        phone.choose("theirs")
        assert phone.write("undo", to=0)["code"] == "ruling_needed" and saved(game) == ROUND[:2]

    def test_the_five_minutes_after_the_end_count_on_the_phone_and_on_the_server(self, game, phone, monkeypatch):
        phone.play(Concede("p1"))
        assert phone.write("undo", ago=-301)["code"] == "referee_needed"
        phone.sync()
        phone.write("undo")
        later = timezone.now() + timedelta(minutes=6)
        monkeypatch.setattr(timezone, "now", lambda: later)
        phone.sync()
        assert "Five minutes" in phone.conflict["why_not_ours"] and saved(game) == [Concede("p1")]


def test_an_archived_league_keeps_the_queue_until_it_is_back(game, phone):
    phone.play(ADA_MISSES)
    League.objects.update(archived=True)
    phone.sync()
    assert "archived" in phone.state["blocked"] and not phone.conflict
    League.objects.update(archived=False)
    phone.sync()
    assert saved(game) == ROUND[:2]


def test_moves_that_a_restored_backup_lacks_come_back_from_the_phone(game, phone, unguarded_log):
    backup = Game.objects.get()
    phone.play(ADA_MISSES)
    phone.sync()
    StoredEntry.objects.filter(number=2).delete()
    backup.save()
    phone.play(BO_MISSES)

    phone.sync()
    phone.reload()

    assert saved(game) == phone.moves == ROUND


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", 6))))
def test_two_devices_with_cuts_retries_and_rulings_lose_and_double_nothing(club, seed):
    """Each flipped Kap gets a name of its own, by which its move is found again."""
    rng, game, names = Random(seed), club.start(tube_size=60), count()
    devices = [Device(club, game), Device(club, game, "organiser", timedelta(days=-3))]
    confirmed = set()

    def names_in(moves):
        return [kap.name for move in moves if isinstance(move, Slam) for kap in move.flipped]

    def logged(name):
        return any(f'"{name}"'.encode() in row.body for row in repository.rows(game))

    def move(device):
        if device.screen["prompt"]:
            moves = any_offered(device.screen, rng, device.preview)
            for kap in moves[0]["flipped"] if moves[0]["move"] == "slam" else ():
                kap["name"] = f"Kap {next(names)}"
            assert not device.write("record", moves=moves)

    def correct(device):
        if flipped := [kap for move in device.moves if isinstance(move, Slam) for kap in move.flipped]:
            device.write("correct", edits=[ChangeKap(replace(rng.choice(flipped), defense=rng.randint(0, 9)))])

    def both_score_the_same():
        one, other = devices
        if one.moves == other.moves and one.screen["prompt"] and not (one.conflict or other.conflict):
            move(one)
            other.write("record", moves=one.writes[-1]["moves"])

    def settle(device):
        standing = set(names_in(device.moves))
        unsent = {name for name in standing if not logged(name)}
        device.sync()
        assert unsent <= set(names_in(device.moves)), "a move has gone without a choice"
        if device.conflict:
            assert standing == set(names_in(device.moves))
            device.choose(rng.choice(device.conflict["choices"]))
        if not device.writes:
            confirmed.update(standing)

    def referee():
        game.refresh_from_db()
        plans = [Plan(game.moves), Plan(rng.randint(max(game.moves - 3, 0), game.moves))]
        with suppress(Illegal):
            rule(club, game, rng.choice([*plans, Plan(game.moves, [(None, SetTable("p1", []))])]))

    for _ in range(120):
        device = rng.choice(devices)
        actions = {
            lambda device=device: device.conflict or move(device): 30,
            both_score_the_same: 6,
            lambda device=device: correct(device): 3,
            lambda device=device: device.write("undo"): 5,
            lambda device=device: device.write("redo"): 2,
            lambda device=device: device.write("time_up"): 0.3,
            lambda device=device: device.send(rng.choice([None, 1, 2])): 6,  # its answer is lost
            device.reload: 3,
            lambda device=device: settle(device): 12,
            referee: 2,
        }
        rng.choices(list(actions), list(actions.values()))[0]()
    for device in devices * 2:
        settle(device)

    line = saved(game)
    assert [device.moves for device in devices] == [line, line] and not any(device.writes for device in devices)
    assert len(names_in(line)) == len(set(names_in(line)))
    assert confirmed and all(map(logged, confirmed))
