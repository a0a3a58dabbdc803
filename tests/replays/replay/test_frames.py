from datetime import UTC, datetime

import msgspec
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from msgspec import structs

from games.catalogue.naming import name_kaps
from games.engine.bots.simulate import simulate
from games.engine.display.scene import scene
from games.engine.log.entries import Placed
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import CallTime, Confront, EndTurn, Slam, ToLine
from games.engine.rules.record import play_through
from games.store.projector import tables
from games.store.service import rulings, scoring, starting
from games.store.service.append import Plan
from replays.rulings.edits import RemoveMoves
from tests.replays.disputing import rule

RECORD = simulate(2, tube_size=30)


def get(club, name, game, **query):
    return club.client("player").get(reverse(name, args=[game.uuid]), query)


def opened(club, game, **query):
    return get(club, "game", game, **query).context["frame"]


@pytest.mark.parametrize("start", [0, 1, 63, 64, 65, 150])
def test_a_window_shows_what_playing_the_record_gives(club, start):
    frames = get(club, "api-frames", club.store(RECORD), start=start, limit=5).json()["frames"]
    assert [frame["move"] for frame in frames] == list(range(start, start + 5))
    for frame in frames:
        table = play_through(structs.replace(RECORD, moves=RECORD.moves[: frame["move"]]))
        assert frame["scene"] == msgspec.to_builtins(scene(table, RECORD.names))
        assert bool(frame["sums"]) == (frame["move"] > 0 and isinstance(RECORD.moves[frame["move"] - 1], Confront))


def test_positions_out_of_range_are_harmless(club):
    game = club.store(RECORD)
    assert {opened(club, game, move=move).move for move in ("9" * 30, "-1", "x", "²", "")} == {game.moves}
    assert get(club, "api-frames", game, start=10**18).json()["frames"] == []
    assert get(club, "api-outline", game, since=10**18).json()["kept"] == 0
    assert {get(club, "game", game, step=step).status_code for step in ("0", "1", "2.7", "9" * 30, "\0", "")} == {404}


def test_a_late_move_takes_the_queries_of_an_early_one(club):
    game, client = club.store(simulate(1, tube_size=120)), club.client("player")
    counts = []
    for move in (3, game.moves - 3):
        with CaptureQueriesContext(connection) as queries:
            client.get(game.get_absolute_url(), {"step": move + 1})
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_link_follows_its_move_through_a_ruling_and_says_when_it_is_gone(club):
    game = club.start()
    club.play(game, Slam("p1", []), EndTurn("p1"), Slam("p2", []))
    line = tables.line(game)
    again = [(None, CallTime()), *zip([step.id for step in line.steps], line.moves(), strict=True)]
    rulings.rule(game, club.request(game, "referee"), "amend", "Time had been called", Plan(0, again[:3]))

    frame = opened(club, game, step="3")
    assert (frame.move, frame.step, frame.words) == (3, "3", "Ada ends the turn. It is Bo's turn.")
    assert "was taken back" in get(club, "game", game, step="4").text


def test_a_move_is_found_however_far_a_ruling_shifts_it(club):
    game = club.start()
    club.play(game, *[Slam("p1", []), EndTurn("p1"), Slam("p2", []), EndTurn("p2")] * 20)
    rule(club, game, RemoveMoves([str(entry) for entry in range(2, 38)]))
    pages = [get(club, "game", game, step=step).context for step in ("81", "3")]
    assert [(page["frame"].move, page["dropped_from"]) for page in pages] == [(44, None), (1, 3)]


def test_an_outline_since_a_version_has_only_what_changed(club):
    game = club.store(structs.replace(RECORD, moves=RECORD.moves[:20]))
    whole = get(club, "api-outline", game).json()
    assert get(club, "api-outline", game, since=game.version).json()["moves"] == []
    scoring.undo(game, club.request(game), 15)
    club.play(game, *RECORD.moves[15:22])
    later = get(club, "api-outline", game, since=whole["version"]).json()
    assert (later["kept"], later["ruled"]) == (15, False)
    assert whole["moves"][:15] + later["moves"] == get(club, "api-outline", game).json()["moves"]


def test_every_kap_s_journey_runs_from_its_flip_to_where_it_ended(club):
    game, end = club.store(RECORD), play_through(RECORD)
    ends = {
        kap: f"In {name}’s Winner’s Circle"
        for name, seat in zip(RECORD.names, end.seats, strict=True)
        for kap in seat.circle
    }
    for kap in list(end.kaps)[::4]:
        stops = get(club, "api-journey", game, kap=kap).json()["stops"]
        assert kap in [each.id for each in RECORD.moves[stops[0]["move"] - 1].flipped]
        assert stops[-1]["place"] == ends.get(kap, "In the trash")
    assert get(club, "api-journey", game, kap="no such Kap").status_code == 404


def test_a_kap_named_later_goes_by_that_name_and_stays_text(club):
    game = club.start()
    club.play(game, Slam("p1", [Kap("k", "", 3, 2)]), ToLine("p1", ["k"]))
    name_kaps(game, club.caller(), {"k": "</script><b>Brick"})
    assert all("<b>Brick" in opened(club, game, move=move).words for move in (1, 2))
    assert get(club, "api-outline", game).json()["kaps"][0]["name"] == "</script><b>Brick"
    assert "<b>Brick" not in get(club, "game", game).text


def test_a_bare_result_has_a_page_and_no_frames(club):
    result = [Placed(2, None), Placed(1, None)]
    game = starting.store_result(club.league, club.caller(), ["Ada", "Bo"], result, datetime.now(UTC))
    assert "no moves to replay" in get(club, "game", game, step="2").text
    assert get(club, "api-frames", game).json()["code"] == "result_only"
    assert "Result, in that order: rank 2, rank 1." in get(club, "audit", game).text
    assert get(club, "record-file", game).status_code == 404
