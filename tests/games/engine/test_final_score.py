"""Finishing with the score alone, from the rules to the standings."""

import json

import pytest
from click.testing import CliRunner
from django.urls import reverse
from msgspec.structs import replace

from games.engine.log.logfile import verify_log
from games.engine.rules import moves as m
from games.engine.rules.record import play_through, read_record, write_record
from games.store.log.files import export_log
from games.store.projector import reading
from games.store.service import scoring
from replays.rulings.edits import ChangeMove, InsertMove, Overturn
from slamopolis.cli import main
from tests.games.engine.rules.position import BLUE, GREEN, RED, after, draw, fight, refusal
from tests.replays.disputing import result, rule, seat, short_game

ADA_WINS = m.FinalScore({"p2": 3, "p1": 11})


def behind(*more):
    """Recorded only up to the middle of its battle."""
    return replace(short_game(), moves=[*short_game().moves[:10], *more])


def run(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_it_ends_a_game_in_the_middle_of_a_battle_that_then_counts_for_nobody():
    table = after(fight(flipped="a1 d1"), m.FinalScore({RED: 4, BLUE: 9}))
    assert (table.ranks, table.circles, table.ending) == ([2, 1], [4, 9], "score")
    assert (table.in_play, table.battle, len(table.trash)) == ([], None, 12)
    assert (table.seats[0].box.battle_slams, table.seats[0].box.attacks) == (1, 0)


def test_whoever_conceded_stays_last_and_equal_scores_share_a_rank():
    table = after(draw("", "", ""), m.Concede(BLUE), m.FinalScore({RED: 5, BLUE: 20, GREEN: 5}))
    assert table.ranks == [1, 3, 1]


def test_only_a_referees_moves_follow_it_and_they_work_on_the_given_score():
    table = after(draw("circle 2", ""), m.FinalScore({RED: 9, BLUE: 6}))
    assert refusal(table, m.FinalScore({RED: 1, BLUE: 1})) == "game_over"
    assert refusal(table, m.Penalty(RED, 10)) == "penalty_too_large"
    assert (after(table, m.Penalty(RED, 4)).circles, table.ranks) == ([5, 6], [2, 1])
    assert (after(table, m.AwardScore({RED: 0, BLUE: 0})).circles, table.ranks) == ([0, 0], [1, 1])
    assert after(table, m.Forfeit(RED)).ranks == [2, 1]


@pytest.mark.parametrize(
    ("scores", "code"),
    [
        ({RED: 1}, "score_missing"),
        ({RED: 1, BLUE: 1, GREEN: 1}, "unknown_player"),
        ({RED: 30, BLUE: 31}, "score_too_large"),
        ({RED: 0, BLUE: 60}, None),
    ],
)
def test_impossible_scores_are_refused(scores, code):
    assert refusal(draw("", ""), m.FinalScore(scores)) == code


def test_check_gives_the_score_and_says_so(tmp_path):
    (path := tmp_path / "game.json").write_bytes(write_record(behind(ADA_WINS)))
    checked = json.loads(run("check", "--json", path))
    assert [(each["rank"], each["circle"]) for each in checked["players"]] == [(1, 11), (2, 3)]
    assert checked["by_score"] and "finished with the score alone after 11 moves (Ada 11, Bo 3)" in checked["message"]


def test_it_is_undone_redone_amended_and_overturned_like_any_move(club):
    game = club.store(behind())
    club.play(game, ADA_WINS)
    won = [("Ada", 1, 11), ("Bo", 2, 3)]
    assert (game.status, result(game)) == ("finished", won)
    scoring.undo(game, club.request(game))
    assert (game.status, game.moves) == ("playing", 10)
    scoring.redo(game, club.request(game))
    for edit in ChangeMove("#11", m.FinalScore({"p1": 2, "p2": 3})), InsertMove(m.AwardScore({"p1": 2, "p2": 3})):
        rule(club, game, edit)
        assert result(game) == [("Ada", 2, 2), ("Bo", 1, 3)]
        rule(club, game, Overturn(game.version))
        assert result(game) == won
    assert verify_log(export_log(game)).line.table().circles == [11, 3]
    assert play_through(read_record(write_record(reading.record_of(game)))).circles == [11, 3]


def test_it_counts_for_ratings_and_the_statistics_say_what_they_cover(club):
    club.store(short_game())
    game = club.store(behind(ADA_WINS))
    ada = next(each for each in json.loads(run("stats", "club", "--json"))["players"] if each["name"] == "Ada")
    assert [ada[key] for key in ("games", "wins", "circle", "recorded_games", "partial_games")] == [2, 1, 15, 1, 1]
    assert (ada["box"]["base_slams"], ada["box"]["attacks"]) == (2, 1)
    run("verify", "--all")
    client, api = club.client("player"), f"/api/v1/games/{game.uuid}"
    figures = client.get(f"{api}/statistics/").json()
    assert figures["partial"] and figures["seats"][0]["rating_after"] > figures["seats"][0]["rating_before"]
    assert all(each["move"] <= 10 for each in client.get(f"{api}/chances/").json()["turning_points"])
    assert "cover only the 10 moves recorded" in client.get(f"/games/{game.uuid}/statistics/").text
    for page in "", "kaps/", "insights/", f"players/{ada['id']}/":
        words = "cover 1 of 2 games in full, and the recorded part of 1 finished with the score alone"
        assert words in client.get(f"/leagues/club/statistics/{page}").text
    assert "The score was given alone" in client.get(f"/games/{game.uuid}/audit/").text


@pytest.mark.parametrize("record", [behind(), short_game()], ids=["in play", "finished"])
def test_a_referee_awards_a_score_in_one_form(club, record):
    game, referee = club.store(record), club.client("referee")
    path, sent = f"/games/{game.uuid}/disputes/ruling/award/", {"version": game.version, "reason": "Counted by hand"}
    refused = referee.post(path, sent | {"score0": 15, "score1": 6}).text
    assert "add up to 21" in refused and "Counted by hand" in refused
    assert "Score awarded" in referee.post(path, sent | {"score0": 14, "score1": 6}, follow=True).text
    assert result(game) == [("Ada", 1, 14), ("Bo", 2, 6)]


def test_the_api_takes_a_score_from_a_scorekeeper_and_an_award_only_from_a_referee(club):
    game = club.store(behind())

    def post(who, move):
        game.refresh_from_db()
        body = {"version": game.version, "move": {"move": move, "scores": {"p1": 7, "p2": 8}}, "reason": "Counted"}
        key = {"Idempotency-Key": f"{who} {move}"}
        return club.api(who).post(f"/api/v1/games/{game.uuid}/moves/", body, "application/json", headers=key)

    assert post("scorekeeper", "final_score").json()["table"]["by_score"]
    assert (post("scorekeeper", "award_score").status_code, post("referee", "award_score").status_code) == (403, 201)


def test_a_player_signs_off_on_the_given_score_and_the_receipt_verifies(club, tmp_path):
    game, player = club.store(behind(ADA_WINS)), club.client("player")
    seat(club, "player", "Ada")
    page = player.post(reverse("confirm-result", args=[game.uuid]), {"version": game.version}, follow=True)
    (receipt := tmp_path / "receipt.json").write_bytes(player.get(page.context["file_url"]).content)
    (log := tmp_path / "log.jsonl").write_bytes(export_log(game))
    assert json.loads(receipt.read_text())["result"] == [{"rank": 1, "circle": 11}, {"rank": 2, "circle": 3}]
    assert "verified receipt" in run("verify", receipt, log)
