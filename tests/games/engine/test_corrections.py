"""A scorekeeper's corrections, in memory and in the database."""

from random import Random

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from games.catalogue.naming import later_names, name_kaps
from games.engine.bots.simulate import simulate
from games.engine.corrections.edits import ChangeKap, ChangeMove, DropFrom, InsertMove, RemoveMoves, SwapKaps
from games.engine.log.errors import VerificationFailed
from games.engine.log.logfile import verify_log
from games.engine.messages import Correct, Earlier, Inspect, Redo, TryCorrection, Undo
from games.engine.rejections import Rejected
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.session import EntrySession
from games.engine.storage import MemoryStorage
from games.scoring.api import entry_session
from games.store.log import repository
from games.store.log.files import export_log
from games.store.log.models import Game
from games.store.projector import reading
from games.store.service import holds
from replays.disputes.disputing import open_dispute
from tests.replays.disputing import ADAS, previewed, result, rule, short_game
from tests.support.forgery import entries_of, resigned

STRONG_BRICK = ChangeKap(Kap("a1", "Brick", 8, 2))
WEAK_ACE = ChangeKap(Kap("a1", "Deuce", 2, 2))


class Keeper:
    def __init__(self, club, record):
        self.game = club.store(record)
        self.session = entry_session(self.game, club.caller())

    def ask(self, kind, *fields):
        keyed = {"key": f"k{self.game.version}"} if kind in (Correct, Undo, Redo) else {}
        return self.session.answer(kind(*fields, version=self.game.version, **keyed))

    def refusal(self, *edits):
        self.game.refresh_from_db()
        with pytest.raises(Rejected) as refused:
            self.ask(Correct, list(edits))
        return refused.value.code

    @property
    def moves(self):
        verify_log(export_log(self.game))
        return reading.record_of(self.game).moves


def with_moves(*moves):
    return replace(short_game(), moves=list(moves))


def board_game(*later):
    """Ada pays for a board with a Kap that was recorded as a 10/1, and has a 9/1 and a 1/1 too."""
    kaps = [Kap("a1", "Ace", 10, 1), Kap("a2", "Nine", 9, 1), Kap("a3", "One", 1, 1)]
    paid = m.BuyBoard("p1", "b1", 3, ["a1"])
    return with_moves(m.Slam("p1", kaps), m.ToLine("p1", ["a1", "a2", "a3"]), paid, m.EndTurn("p1"), *later)


def test_a_changed_outcome_is_shown_first_and_the_audit_tells_all_of_it(club):
    keeper = Keeper(club, short_game())
    shown = keeper.ask(TryCorrection, [STRONG_BRICK])
    assert shown.changes == ["Move 1: Brick (2/2) becomes Brick (8/2)."]
    assert shown.outcomes == [
        "Move 11 was: Bo wins (4 to 9). Now: Ada wins (10 to 9).",
        "Ada’s Winner’s Circle goes from 4 to 12.",
        "Bo’s Winner’s Circle goes from 8 to 0.",
        "First place goes to Ada.",
    ]
    assert shown.confrontations == previewed(keeper.game, STRONG_BRICK).confrontations
    assert keeper.game.version == 16

    keeper.ask(Correct, [STRONG_BRICK])
    assert result(keeper.game) == [("Ada", 1, 12), ("Bo", 2, 0)]
    assert (keeper.moves[1:], keeper.game.ruled_through) == (short_game().moves[1:], None)
    audit = club.client("player").get(f"/games/{keeper.game.uuid}/audit/").text
    for words in "Corrected at the table", shown.changes[0], "Move 11 turns out differently":
        assert words in audit


def test_an_illegal_move_is_led_to_and_can_be_entered_again_keeping_the_rest(club):
    keeper = Keeper(club, board_game(m.Slam("p2", [])))
    assert keeper.refusal(WEAK_ACE) == "underpaid"
    shown = keeper.ask(TryCorrection, [WEAK_ACE], m.BuyBoard("p1", "b1", 3, []))
    assert (shown.illegal.step, shown.illegal.code, shown.later_moves) == ("#3", "underpaid", 2)
    assert shown.prompt.buy and len(shown.scene.seats[0].line) == 3
    keeper.ask(Correct, [WEAK_ACE, ChangeMove(shown.illegal.step, shown.preview.move)])
    assert (sorted(keeper.moves[2].pay), len(keeper.moves)) == (["a2", "a3"], 5)


def test_going_on_from_the_illegal_move_leaves_time_called(club):
    keeper = Keeper(club, board_game(m.CallTime(), m.Slam("p2", [])))
    keeper.ask(Correct, [WEAK_ACE, DropFrom("#3")])
    assert keeper.moves[2:] == [m.CallTime()]


def test_two_kaps_that_were_placed_the_wrong_way_round_change_places_for_good(club):
    keeper = Keeper(club, with_moves(*short_game().moves[:2], m.ToLine("p1", ["a7"])))
    choices = keeper.ask(Inspect, "a7")
    assert (choices.flipped_in, choices.move, choices.step) == (1, 3, "#2")
    assert "a1" in [kap.id for kap in choices.others]
    keeper.ask(Correct, [SwapKaps(choices.step, "a7", "a1")])
    assert [move.kaps[0] for move in keeper.moves[1:]] == ["a7", "a1"]


def test_a_wrong_kap_in_a_battlestack_slam_is_put_right_in_the_fight_that_it_went_into(club):
    keeper = Keeper(club, short_game())
    assert [kap.id for kap in keeper.ask(Inspect, "a1", 10).others] == ["a3", "a4", "a5", "a6"]
    keeper.ask(Correct, [SwapKaps("#10", "a1", "a3")])
    assert keeper.moves[10].attacker.kaps == ["a3", "a2"]
    assert keeper.moves[:9] == short_game().moves[:9]


def test_a_swap_stops_where_the_two_lie_together_again(club):
    slams = m.BattleSlam("p1", ["a1"]), m.BattleSlam("p2", ["a2", "b2"])
    fight = m.Confront(m.AttackerPlay(["a1"]), m.DefenderPlay(["b2"]))
    keeper = Keeper(club, with_moves(*short_game().moves[:9], *slams, fight))
    keeper.ask(Correct, [SwapKaps("#10", "a1", "a2")])
    assert keeper.moves[9:] == [m.BattleSlam("p1", ["a2"]), m.BattleSlam("p2", ["a1", "b2"]), fight]


@pytest.mark.parametrize("hold", ["disputed", "signed off", "ruled on"])
def test_what_is_held_needs_a_referee(club, hold):
    keeper = Keeper(club, short_game())
    if hold == "disputed":
        open_dispute(keeper.game, club.caller(), "12", "Wrong")
    elif hold == "signed off":
        holds.hold_whole(Game.objects.all())
    else:
        rule(club, keeper.game)
    assert keeper.refusal(STRONG_BRICK) == "ruling_needed"
    choices = keeper.ask(Inspect, "a1", 10)
    assert "ruling" in choices.refused and not choices.others
    rule(club, keeper.game, STRONG_BRICK)
    assert result(keeper.game)[0] == ("Ada", 1, 12)


def test_edits_that_make_no_sense_or_are_a_referees_are_refused(club):
    keeper = Keeper(club, short_game())
    assert keeper.refusal(ChangeKap(ADAS[0])) == "nothing_to_correct"
    assert keeper.refusal(ChangeKap(Kap("nobody", "", 1, 1))) == "unknown_kap"
    assert keeper.refusal(SwapKaps("#2", "a1", "b1")) == "unknown_kap"
    assert keeper.refusal(RemoveMoves(["#16"])) == keeper.refusal(DropFrom("#0")) == "no_such_step"
    assert keeper.refusal(InsertMove(m.Forfeit("p2"), "#3")) == "ruling_needed"


def test_a_log_in_which_a_correction_passes_a_ruling_does_not_verify(club):
    keeper = Keeper(club, short_game())
    rule(club, keeper.game)
    rule(club, keeper.game, STRONG_BRICK)
    entries = entries_of(export_log(keeper.game))
    entries[-1]["correction"] = {"kind": "correct"}
    with pytest.raises(VerificationFailed, match="corrects what a referee has ruled on"):
        verify_log(resigned(entries))


def test_undo_still_takes_one_requests_moves_and_a_correction_leaves_nothing_to_redo(club):
    keeper = Keeper(club, with_moves(m.Slam("p1", [])))
    keeper.session.record(2, None, [m.CallTime(), m.EndTurn("p1")])
    keeper.session.record(3, None, [m.Slam("p2", [])])
    keeper.ask(Undo)
    assert not keeper.ask(Correct, [RemoveMoves(["#2"])]).redo
    assert keeper.ask(Undo).moves == 1


def test_a_name_given_later_does_not_pass_to_another_kap(club):
    keeper = Keeper(club, with_moves(m.Slam("p1", [Kap("k1", "", 5, 3)])))
    name_kaps(keeper.game, club.caller(), {"k1": "Brick"})
    assert keeper.ask(Inspect, "k1").kap.name == "Brick"
    keeper.ask(Correct, [ChangeKap(Kap("k1", "", 1, 1))])
    rule(club, keeper.game)
    assert later_names(keeper.game) == {}


def test_the_api_previews_and_a_retry_counts_once(club):
    game, api = club.store(short_game()), club.api()
    path, body = f"/api/v1/games/{game.uuid}/corrections/", {"version": 16, "edits": to_builtins([STRONG_BRICK])}
    assert api.post(f"{path}preview/", body, "application/json").json()["outcomes"][-1] == "First place goes to Ada."
    for _ in range(2):
        answer = api.post(path, body, "application/json", headers={"Idempotency-Key": "once"})
        assert (answer.status_code, answer.json()["version"]) == (201, 17)
    assert api.post(path, body, "application/json", headers={"Idempotency-Key": "new"}).status_code == 409


@pytest.mark.parametrize("seed", range(2))
def test_any_kap_of_any_move_can_be_corrected_alike_in_memory_and_in_the_database(club, seed):
    rng, keeper = Random(seed), Keeper(club, simulate(seed, tube_size=20))
    game, stored = keeper.game, keeper.session
    local = EntrySession(MemoryStorage(repository.entries(game), stored.names, club.caller().actor, game.player_ids))

    def both(kind, *fields):
        answer = local.answer(kind(*fields, version=game.version, **{"key": "k"} if kind is Correct else {}))
        assert keeper.ask(kind, *fields) == answer
        return answer

    saved = 0
    for _ in range(12):
        line = rng.choice([each for each in both(Earlier, rng.randint(12, game.moves + 12)).lines if each.kaps])
        choices = both(Inspect, (kap := rng.choice(line.kaps).id), line.move)
        edits = [ChangeKap(Kap(kap, f"Other {saved}", rng.randint(0, 9), rng.randint(0, 9)))]
        if choices.others:
            edits = [SwapKaps(choices.step, kap, rng.choice(choices.others).id)]
        if illegal := both(TryCorrection, edits).illegal:
            assert keeper.refusal(*edits) == illegal.code
        else:
            shown = both(TryCorrection, edits).scene
            assert both(Correct, edits).scene == shown
            saved += 1
    assert saved > 4 and keeper.moves
