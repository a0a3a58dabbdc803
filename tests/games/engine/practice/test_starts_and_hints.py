import zlib
from base64 import b64encode
from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace

from games.engine.bots.simulate import season, simulate
from games.engine.messages import AnyAsk, Hint, Look, Record, Undo
from games.engine.practice.session import Memo, PracticeSession
from games.engine.practice.starts import MOST_BYTES, packed_start
from games.engine.rejections import Rejected
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import BattleSlam, Slam
from games.engine.rules.record import Malformed, decode, play_through, read_record, write_record


def started(record, moves, seat):
    return PracticeSession(1, 1, 20, json.encode(Memo(start=packed_start(record, moves, seat))).decode())


def follow_hints(session, most=400):
    screen = session.answer(Look(version=0))
    while screen.prompt and (most := most - 1):
        hint, coach, me = session.respond(Hint(version=0)), screen.coach, screen.ids[screen.coach.seat]
        assert hint.text.endswith(".") and "{" not in hint.text
        assert all(kap.seat == coach.seat for kap in hint.kaps)
        if hint.moves:
            moves = hint.moves
        elif screen.prompt.slam:
            flips = zip(screen.prompt.slam.ids, coach.flips, strict=False)
            moves = [Slam(me, [Kap(id, kap.name, kap.attack, kap.defense, kap.kind) for id, kap in flips])]
        else:
            moves = [BattleSlam(me, coach.battle_flips)]
        screen = session.answer(Record(moves, version=screen.version, key="k"))
    return screen


@pytest.mark.parametrize(("opponents", "level"), [(1, 3), (2, 3), (3, 2)])
def test_following_the_hints_plays_a_whole_game(opponents, level):
    session = PracticeSession(4, opponents, 12, level=level)
    assert follow_hints(session).prompt is None
    assert session.names[1].endswith("Analyst") == (level == 3)
    with pytest.raises(Rejected, match="nothing for you to decide"):
        session.respond(Hint(version=0))


def test_a_league_game_cannot_be_asked_for_a_hint():
    with pytest.raises(Malformed):
        decode(json.encode(Hint(version=1)), AnyAsk)


def test_any_seat_can_take_over_at_any_move():
    rng = Random(2)
    for record in season(25, "take over", tube_size=20):
        moves, seat = rng.randrange(len(record.moves)), rng.randrange(len(record.players))
        session = started(record, moves, seat)
        assert session.storage.stretch(moves, moves)[0] == play_through(replace(record, moves=record.moves[:moves]))
        first = session.answer(Look(version=0))
        assert (first.coach.seat, first.undo, session.names[seat]) == (seat, False, "Learner")

        later = follow_hints(session, most=4)
        assert PracticeSession(1, 1, 20, later.memo).answer(Look(version=0)).scene == later.scene
        while later.undo:
            later = session.answer(Undo(version=later.version, key="k"))
        assert later.scene == first.scene


def test_a_start_holds_no_name_or_id_of_the_recorded_players():
    text = write_record(simulate(1, tube_size=12)).replace(b'"p1"', b'"ada"')
    record = read_record(text)
    screen = started(record, 9, 0).answer(Look(version=0))
    assert screen.moves >= 9 and screen.ids == ["p1", "p2"]


def test_the_largest_game_can_be_taken_over_near_its_end():
    record = simulate(1, players=4, tube_size=500)
    assert started(record, len(record.moves) - 30, 2).answer(Look(version=0)).moves >= len(record.moves) - 30


@pytest.mark.parametrize(
    "start",
    [
        b'{"players": 2, "tube_size": 20, "seat": 3}',
        b'{"players": 2, "tube_size": 20, "rules": 99}',
        b'{"players": 2, "tube_size": 20, "moves": [{"move": "end_turn", "player": "p1"}]}',
        b" " * MOST_BYTES + b'{"players": 2, "tube_size": 20}',
        None,
    ],
    ids=["seat", "rules", "illegal", "too large", "not packed"],
)
def test_a_damaged_start_is_refused(start):
    packed = b64encode(zlib.compress(start)).decode() if start else "é?"
    with pytest.raises(Rejected, match="cannot be read"):
        PracticeSession(1, 1, 20, json.encode(Memo(start=packed)).decode())
