"""Each kind of ruling, on a game short enough to work out by hand."""

from datetime import UTC, datetime

import pytest

from games.engine.corrections.kinds import with_kap
from games.engine.log.entries import Placed
from games.engine.rejections import Rejected
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.leagues.models import Player
from games.store.log import repository
from games.store.projector import reading, tables
from games.store.service import scoring, starting
from games.store.service.append import Request
from replays.rulings import edits as e
from replays.rulings.history import rulings_of
from replays.rulings.proposal import Proposal, make_ruling
from replays.rulings.repairs import before_the_end, closing_passes, rejoining
from replays.rulings.revision import revision_of
from replays.rulings.views.comparing import aligned
from tests.replays.disputing import STRONG_BRICK, previewed, result, rule, seat, short_game

RECORDED = [("Ada", 2, 4), ("Bo", 1, 8)]
BRICK = e.ChangeMove("2", STRONG_BRICK)
FEWER_FLIPS = e.ChangeMove("11", m.BattleSlam("p1", ["a1", "a2", "b1"]))


@pytest.fixture
def game(club):
    return club.store(short_game())


def kind(game):
    return repository.entries(game)[-1].correction.kind


def refusal(club, game, *edits):
    version = game.version
    with pytest.raises(Rejected) as raised:
        rule(club, game, *edits)
    game.refresh_from_db()
    assert game.version == version
    return raised.value.code


def test_a_kaps_right_values_change_the_confrontation_and_the_winner(club, game):
    shown = previewed(game, BRICK)
    [fight] = shown.confrontations
    assert (fight.number, fight.winner_changes) == (11, True)
    assert [side.total for side in (*fight.before.sides, *fight.after.sides)] == [4, 9, 10, 9]
    assert shown.edited[0].kaps == ["Brick (2/2) becomes Brick (8/2)."]
    assert (shown.before.winners, shown.after.winners, shown.illegal) == (["Bo"], ["Ada"], [])
    assert result(game) == RECORDED

    steps = [step.id for step in tables.line(game).steps]
    rule(club, game, BRICK)
    assert (result(game), game.version, kind(game)) == ([("Ada", 1, 12), ("Bo", 2, 0)], 17, "amend")
    assert [step.id for step in tables.line(game).steps] == steps


def test_letting_it_stand_changes_nothing_and_bars_undo(club, game):
    rule(club, game)
    assert (result(game), kind(game), repository.entries(game)[-1].steps) == (RECORDED, "stand", [])
    with pytest.raises(Rejected, match="only another ruling"):
        scoring.undo(game, club.request(game))


def test_every_later_illegal_move_is_listed_and_refuses_the_ruling(club, game):
    shown = previewed(game, FEWER_FLIPS)
    assert [each.number for each in shown.illegal] == [11, 12, 13, 14, 15]
    assert shown.illegal[0].code == "kap_not_waiting"
    assert shown.illegal[1].words.startswith("Ada closes the series")
    assert refusal(club, game, FEWER_FLIPS) == "kap_not_waiting"


def test_dropping_the_rest_warns_and_reopens_the_game(club, game):
    shown = previewed(game, FEWER_FLIPS, e.DropFrom("12"))
    assert (shown.illegal, shown.left_unfinished, shown.confrontations_removed) == ([], True, 1)
    assert [each.how for each in shown.edited] == ["changed", *["removed"] * 5]
    rule(club, game, FEWER_FLIPS, e.DropFrom("12"))
    assert (game.status, game.moves) == ("playing", 10)
    club.play(game, m.Confront(m.AttackerPlay(["a1"]), m.DefenderPlay(["b1"])))


def test_rejoining_the_record_ends_a_cascade_in_one_step(club, game):
    move, replaced = rejoining(Proposal(game, game.version, [FEWER_FLIPS]), 10)
    assert replaced == ["12", "13", "14"]
    rule(club, game, FEWER_FLIPS, e.InsertMove(move, "12"), e.RemoveMoves(replaced))
    assert result(game) == RECORDED


def test_rejoining_leaves_conquered_kaps_with_whoever_won_them_as_ruled(club, game):
    won = e.ChangeMove("12", m.Confront(m.AttackerPlay(["a1"]), m.DefenderPlay(["b2"])))
    move, replaced = rejoining(Proposal(game, game.version, [won]), 11)
    rule(club, game, won, e.InsertMove(move, "13"), e.RemoveMoves(replaced))
    assert result(game) == [("Ada", 1, 6), ("Bo", 1, 6)]


def test_later_edits_name_an_inserted_move(club, game):
    edits = e.InsertMove(m.Penalty("p2", 1)), e.ChangeMove("new-1", m.Penalty("p2", 5))
    rule(club, game, *edits)
    assert (result(game), kind(game)) == ([("Ada", 1, 4), ("Bo", 2, 3)], "penalty")


def test_passes_finish_a_game_that_a_ruling_left_short(club, game):
    proposal = Proposal(game, game.version, [e.DropFrom("15")])
    assert (proposal.kind, closing_passes(proposal.ruled)) == ("go_back", [m.EndTurn("p2"), m.EndTurn("p1")])


def test_a_finished_games_table_is_set_before_its_closing_passes(club, game):
    end = before_the_end(revision_of(game).decided())
    lost = m.SetTable("p2", [m.SeatRepair("p2", placings=[m.Placing(["b1"], "trash")])])
    rule(club, game, e.InsertMove(lost, end))
    assert (result(game), kind(game)) == ([("Ada", 2, 4), ("Bo", 1, 7)], "set_table")


def test_forfeit_and_void(club, game):
    rule(club, game, e.InsertMove(m.Forfeit("p2")))
    assert (result(game), kind(game)) == ([("Ada", 1, 4), ("Bo", 2, 8)], "forfeit")
    rule(club, game, e.VoidGame())
    assert (game.status, kind(game)) == ("void", "void")
    assert refusal(club, game, e.VoidGame()) == "game_void"
    rule(club, game, e.Overturn(game.version))
    assert (game.status, result(game)[0]) == ("finished", ("Ada", 1, 4))


def seating(*players, tube_size=10):
    return e.CorrectSetup([e.SeatedPlayer(*each) for each in players], tube_size)


def test_a_wrong_player_is_replaced_and_made_only_on_confirming(club, game):
    edit = seating(("p1", "Ada"), ("p2", "Cy"))
    assert previewed(game, edit).after.winners == ["Cy"]
    assert not Player.objects.filter(name="Cy").exists()
    rule(club, game, edit)
    assert (result(game), kind(game)) == ([("Ada", 2, 4), ("Cy", 1, 8)], "set_up")
    rule(club, game, e.Overturn(game.version))
    assert result(game) == RECORDED


def test_a_refused_ruling_makes_no_player(club, game):
    assert refusal(club, game, seating(("p1", "Ada"), ("p2", "Cy")), FEWER_FLIPS) == "kap_not_waiting"
    assert not Player.objects.filter(name="Cy").exists()


def test_another_order_or_tube_size_decides_every_move_again(game):
    assert previewed(game, seating(("p2", "Bo"), ("p1", "Ada"))).illegal[0].code == "not_your_turn"
    assert previewed(game, seating(("p1", "Ada"), ("p2", "Bo"), tube_size=12)).illegal[0].code == "slam_due"
    assert previewed(game, seating(("p1", "ada"), ("p2", "Bo"))).kind == "stand"


def test_a_result_alone_is_corrected_and_overturned(club):
    when = datetime(2026, 5, 1, tzinfo=UTC)
    game = starting.store_result(club.league, club.caller(), ["Ada", "Bo"], [Placed(2, 4), Placed(1, 8)], when)
    rule(club, game, e.CorrectResult([e.Finisher("Ada", 9), e.Finisher("Bo", 8)]))
    assert result(game) == [("Ada", 1, 9), ("Bo", 2, 8)]
    rule(club, game, e.CorrectResult([e.Finisher(name, rank=rank) for rank, name in enumerate(["Cy", "Bo", "Di"], 1)]))
    assert result(game) == [("Cy", 1, None), ("Bo", 2, None), ("Di", 3, None)]
    rule(club, game, e.Overturn(3))
    rule(club, game, e.Overturn(2))
    assert result(game) == RECORDED
    assert refusal(club, game, e.InsertMove(m.Penalty("p1", 1))) == "result_only"
    assert refusal(club, game, e.CorrectResult([e.Finisher("Ada", 9), e.Finisher("Bo")])) == "bad_result"


def test_overturning_leaves_later_rulings_in_force(club, game):
    rule(club, game, BRICK)
    rule(club, game, e.InsertMove(m.Penalty("p1", 2)))
    rule(club, game, e.Overturn(17))
    assert result(game) == [("Ada", 2, 2), ("Bo", 1, 8)]
    assert refusal(club, game, e.Overturn(17)) == "already_overturned"
    rule(club, game, e.Overturn(19))
    assert result(game) == [("Ada", 1, 10), ("Bo", 2, 0)]
    assert {entry: each.overturned_by for entry, each in rulings_of(game).items()} == {
        17: None,
        18: None,
        19: 20,
        20: None,
    }


def test_overturning_sends_later_play_through_the_preview(club, game):
    rule(club, game, e.DropFrom("10"))
    club.play(game, m.EndTurn("p1"), m.EndTurn("p2"))
    shown = previewed(game, e.Overturn(17))
    assert [(each.step, each.code) for each in shown.illegal] == [("18", "game_over"), ("19", "game_over")]
    rule(club, game, e.Overturn(17), e.DropFrom("18"))
    assert reading.record_of(game).moves == short_game().moves


@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ([e.RemoveMoves(["99"])], "no_such_step"),
        ([e.Overturn(3)], "no_such_ruling"),
        ([e.VoidGame(), e.Overturn(3)], "overturn_first"),
        ([seating(("p1", "Ada"), ("p2", " ADA"))], "bad_names"),
        ([seating(("p1", "Ada"), ("p1", "Bo"))], "bad_ids"),
        ([e.CorrectResult([e.Finisher("Ada", 1), e.Finisher("Bo", 0)])], "has_moves"),
    ],
)
def test_what_cannot_be_applied_is_refused(club, game, edits, code):
    assert refusal(club, game, *edits) == code


def test_a_referee_cannot_rule_on_their_own_game_or_seat_themselves(club, game):
    Player.objects.create(league=club.league, name="Cy", account=club.accounts["referee"])
    assert refusal(club, game, seating(("p1", "Ada"), ("p2", "Cy"))) == "own_game"
    seat(club, "referee", "Bo")
    assert refusal(club, game) == "own_game"


def test_a_ruling_on_an_older_version_is_stale(club, game):
    rule(club, game)
    with pytest.raises(Rejected, match="changed this game"):
        make_ruling(game, Request(club.caller("referee"), game.version - 1), [BRICK], "Late")


def test_versions_are_aligned_by_step(club, game):
    rule(club, game, BRICK, e.InsertMove(m.CallTime(), "10"), e.RemoveMoves(["16"]))
    pairs = aligned(revision_of(game, 16), revision_of(game))
    assert [(pair.key, pair.how, pair.played) for pair in pairs if pair.how] == [
        ("2", "Changed", (1, 1)),
        ("17", "Inserted", (8, 9)),
        ("12", "Turns out differently", (11, 12)),
        ("15", "Turns out differently", (14, 15)),
        ("16", "Removed", (15, 15)),
    ]


def test_overturning_restores_one_kap_of_a_slam_whose_other_kap_was_corrected_later(club, game):
    wrong_pebble = Kap("a9", "Pebble 9", 5, 5)
    rule(club, game, BRICK)
    rule(club, game, e.ChangeMove("2", with_kap(STRONG_BRICK, wrong_pebble)))
    rule(club, game, e.Overturn(17))
    assert (reading.record_of(game).moves[0], result(game)) == (with_kap(short_game().moves[0], wrong_pebble), RECORDED)


def test_a_value_corrected_twice_keeps_the_later_one_until_both_are_overturned(club, game):
    rule(club, game, BRICK)
    rule(club, game, e.ChangeMove("2", with_kap(STRONG_BRICK, Kap("a1", "Brick", 9, 3))))
    assert Proposal(game, game.version, [e.Overturn(17)]).changes_nothing
    rule(club, game, e.Overturn(17))
    assert not Proposal(game, game.version, [e.Overturn(18)]).changes_nothing
    rule(club, game, e.Overturn(18))
    assert reading.record_of(game).moves == short_game().moves


def test_overturning_restores_one_placing_of_a_setting_of_the_table(club, game):
    def losing(*kaps):
        return m.SetTable("p2", [m.SeatRepair("p2", placings=[m.Placing(list(kaps), "trash")])] if kaps else [])

    rule(club, game, e.InsertMove(losing(), "15"))
    rule(club, game, e.ChangeMove("17", losing("b1")))
    rule(club, game, e.ChangeMove("17", losing("b1", "b2")))
    rule(club, game, e.Overturn(18))
    assert reading.record_of(game).moves[13] == losing("b2")


def test_overturning_restores_one_seat_one_score_or_the_tube_size(club):
    game = club.start()
    rule(club, game, seating(("p1", "Cy"), ("p2", "Bo"), tube_size=40))
    rule(club, game, seating(("p1", "Cy"), ("p2", "Di"), tube_size=40))
    rule(club, game, e.Overturn(2))
    assert (reading.names(game), game.tube_size) == (["Ada", "Di"], 30)

    when = datetime(2026, 5, 1, tzinfo=UTC)
    game = starting.store_result(club.league, club.caller(), ["Ada", "Bo"], [Placed(2, 4), Placed(1, 8)], when)
    for bos in 8, 7:
        rule(club, game, e.CorrectResult([e.Finisher("Ada", 9), e.Finisher("Bo", bos)]))
    rule(club, game, e.Overturn(2))
    assert result(game) == [("Ada", 2, 4), ("Bo", 1, 7)]
