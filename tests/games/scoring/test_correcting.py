"""Putting a mistake right on a small phone, with the taps counted, and finishing with the score alone."""

from msgspec.structs import replace
from playwright.sync_api import expect

from games.engine.corrections.edits import SwapKaps
from games.engine.log.entries import Correction
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.store.log import repository
from games.store.projector import reading
from replays.audit.verification import verify_game
from replays.disputes.disputing import open_dispute
from tests.games.engine.test_corrections import board_game
from tests.games.scoring.devices import Device
from tests.games.scoring.scorekeeper import register_tubes
from tests.games.scoring.tables import crowded
from tests.replays.disputing import ADAS, result, short_game
from tests.support.browser import SMALL_PHONE, serious_findings

BOULDER = Kap("x", "Boulder", 8, 2)
SCROLL_TO = """async (selector) => {
  for (const start = Date.now(); !document.querySelector(selector) && Date.now() - start < 30000; ) {
    document.querySelector(".entry-table").scrollTop = 1e6;
    await new Promise(requestAnimationFrame);
  }
}"""


def first_moves(count):
    return replace(short_game(), moves=short_game().moves[:count])


def saved(scorekeeper, game, words="Corrected from move"):
    expect(scorekeeper.page.locator("#news")).to_contain_text(words)
    expect(scorekeeper.page.locator("#saved")).to_have_text("Saved")
    game.refresh_from_db()
    return reading.record_of(game).moves


def test_a_kap_on_the_table_is_put_right_in_three_taps_and_an_unlisted_one_in_five_at_most(club, keeper):
    game = club.store(first_moves(8))
    register_tubes(game, [[*ADAS, BOULDER]])
    scorekeeper = keeper(game, **SMALL_PHONE)

    scorekeeper.touch('#table [data-id="b1"]')
    scorekeeper.tap("cancel")
    scorekeeper.taps = 0
    scorekeeper.touch('#table [data-id="a1"]')
    scorekeeper.spot("offer:8/2:Boulder")
    assert not serious_findings(scorekeeper.page)
    scorekeeper.tap("offer:8/2:Boulder", "primary")
    assert (saved(scorekeeper, game)[0].flipped[0], scorekeeper.taps) == (replace(BOULDER, id="a1"), 3)

    scorekeeper.taps = 0
    scorekeeper.touch('#table [data-id="a7"]')  # the turn's move can use this one, so the tap ticks it
    scorekeeper.tap("wrong-kap", "digit:6", "digit:4", "primary")
    expect(scorekeeper.page.locator('#table [data-id="a7"]')).to_contain_text("6/4")
    moves = saved(scorekeeper, game)
    assert (moves[0].flipped[6], moves[1:], scorekeeper.taps) == (Kap("a7", "", 6, 4), first_moves(8).moves[1:], 5)


def test_a_kap_far_back_is_reached_by_scrolling_the_list_and_takes_four_taps(club, keeper):
    record = crowded(stacks=8)
    game = club.store(record)
    scorekeeper = keeper(game, **SMALL_PHONE)
    page, first = scorekeeper.page, '[data-key="move:1:p1-1-0"]'
    page.evaluate(SCROLL_TO, first)
    scorekeeper.touch(first)
    scorekeeper.tap("digit:9", "digit:9", "primary")
    moves = saved(scorekeeper, game)
    assert (moves[0].flipped[0].attack, moves[1:], scorekeeper.taps) == (9, record.moves[1:], 4)


def test_a_changed_winner_is_shown_before_saving(club, keeper):
    game = club.store(short_game())
    scorekeeper = keeper(game, **SMALL_PHONE)
    scorekeeper.touch('[data-key="move:11:a1"]')
    scorekeeper.tap("digit:8", "digit:2")
    expect(scorekeeper.page.locator("#dock")).to_contain_text("Move 11 was: Bo wins (4 to 9). Now: Ada wins (10 to 9).")
    assert result(game)[0] == ("Ada", 2, 4)
    scorekeeper.tap("primary")
    saved(scorekeeper, game)
    assert result(game)[0] == ("Ada", 1, 12)


def test_a_kap_is_put_right_by_keyboard(club, keeper):
    game = club.store(first_moves(4))
    scorekeeper = keeper(game, phone=False)
    scorekeeper.page.locator('[data-key="move:1:a1"]').press("Enter")
    for key, control in ("8", "digit:8"), ("2", "digit:2"), ("Enter", "primary"):
        scorekeeper.spot(control)
        scorekeeper.page.keyboard.press(key)
    assert saved(scorekeeper, game)[0].flipped[0] == Kap("a1", "", 8, 2)


def test_a_mix_up_in_a_battlestack_slam_takes_three_taps_and_a_disputed_move_needs_a_referee(club, keeper):
    game = club.store(first_moves(12))
    open_dispute(game, club.caller(), "3", "Wrong stack")
    scorekeeper = keeper(game, **SMALL_PHONE)
    scorekeeper.touch('[data-key="move:10:a1"]')
    expect(scorekeeper.page.locator("#dock")).to_contain_text("only a ruling can change it")
    expect(scorekeeper.control("digit:1")).to_have_count(0)
    scorekeeper.tap("swap:a3", "primary")
    assert (saved(scorekeeper, game)[10].attacker.kaps, scorekeeper.taps) == (["a3", "a2"], 3)


def test_a_move_that_becomes_illegal_is_led_to_and_entered_again(club, keeper):
    game = club.store(board_game(m.Slam("p2", [])))
    scorekeeper = keeper(game, **SMALL_PHONE)
    page = scorekeeper.page
    scorekeeper.touch('[data-key="move:3:a1"]')
    scorekeeper.tap("digit:2", "digit:2")
    expect(page.locator("#dock h2")).to_have_text("Move 3 no longer fits")
    expect(page.locator("#dock")).to_contain_text("That costs 10 Attack points, and Ada paid 2.")
    expect(page.locator('#table [data-id="a1"]')).to_contain_text("2/2")
    expect(page.locator('#table [data-id="a1"]')).to_be_in_viewport()
    scorekeeper.tap("primary", "primary", "primary")
    moves = saved(scorekeeper, game)
    assert (sorted(moves[2].pay), moves[2].points, len(moves)) == (["a2", "a3"], 3, 5)


def test_a_scorekeeper_who_has_fallen_behind_finishes_with_the_score_alone(club, keeper):
    game = club.store(first_moves(10))
    scorekeeper = keeper(game, **SMALL_PHONE)
    page = scorekeeper.page
    scorekeeper.tap("more", "final-score", "digit:1", "digit:2", "primary", "digit:9")
    expect(page.locator("#dock")).to_contain_text("Those scores add up to 21")
    expect(scorekeeper.control("primary")).to_be_disabled()
    scorekeeper.tap("score:1", "digit:5", "primary")
    assert saved(scorekeeper, game, "Ada 12 and Bo 5")[-1] == m.FinalScore({"p1": 12, "p2": 5})
    expect(page.locator("#table")).to_contain_text("Finished with the score alone")
    page.goto(game.get_absolute_url())
    expect(page.locator("main")).to_contain_text("The final score is: Ada 12 and Bo 5.")


def test_a_correction_and_a_score_made_with_no_connection_are_saved_once_it_is_back(club, keeper, engine, set_offline):
    game = club.store(first_moves(12))
    scorekeeper = keeper(game, **SMALL_PHONE).on_the_phone()
    page, version = scorekeeper.page, game.version
    set_offline(page, True)

    scorekeeper.touch('[data-key="move:1:a1"]')
    scorekeeper.tap("digit:8", "digit:2")
    expect(page.locator("#dock")).to_contain_text("Now: Ada wins (10 to 9).")
    scorekeeper.tap("primary")
    expect(page.locator("#scores b")).to_have_text(["12", "0"])
    scorekeeper.tap("more", "final-score", "digit:1", "digit:4", "primary", "digit:2", "primary")
    expect(page.locator("#dock h2")).to_have_text("Ada is King of Kaps")
    expect(page.locator("#saved")).to_have_text("2 moves on this phone")
    game.refresh_from_db()
    assert game.version == version

    set_offline(page, False)
    assert saved(scorekeeper, game, "Ada 14 and Bo 2")[0].flipped[0] == Kap("a1", "", 8, 2)
    assert result(game) == [("Ada", 1, 14), ("Bo", 2, 2)] and not verify_game(game).faults
    assert [entry.correction for entry in repository.entries(game, version + 1)] == [Correction("correct"), None]


def test_a_correction_made_offline_does_not_pass_a_dispute_that_was_opened_meanwhile(club):
    game = club.store(first_moves(12))
    phone = Device(club, game)
    assert not phone.write("correct", edits=[SwapKaps("#10", "a1", "a3")])
    open_dispute(game, club.caller(), "12", "Wrong sum")
    phone.sync()
    assert phone.conflict["choices"] == ["theirs", "referee"]
    phone.choose("referee")
    game.refresh_from_db()
    assert reading.record_of(game).moves == first_moves(12).moves
    assert repository.entries(game)[-1].aside.moves[0].flipped[0] == "a3"


def test_a_correction_is_saved_under_the_cap_of_the_kaps_owner_whoever_is_to_play(club, keeper):
    game = club.start()
    club.play(game, m.Slam("p1", [BOULDER]), m.ToLine("p1", ["x"]), m.EndTurn("p1"))
    scorekeeper = keeper(game)
    scorekeeper.touch('#table [data-id="x"]')
    scorekeeper.tap("digit:3", "digit:4")
    expect(scorekeeper.page.locator(".panel.seat-0")).to_contain_text("Move 1: Boulder")
