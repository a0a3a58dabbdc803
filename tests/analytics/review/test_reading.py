import re
from itertools import product
from uuid import uuid4

import pytest
from django.db.models import F
from django.urls import reverse
from msgspec import convert, json, structs

from analytics.pipeline.work import catch_up
from analytics.review import skill, summary
from analytics.review.drawing import Pointer, Spot, pointers
from analytics.review.reading import ReviewedPlayer, game_review
from analytics.review.reviewer import findings_of
from games.engine.analyst.findings import Slams, worded
from games.engine.analyst.review import as_json
from games.engine.corrections.edits import DropFrom
from games.engine.log.entries import Actor
from games.engine.rules import moves as m
from games.engine.rules.record import Record, play_through
from games.leagues.roles import Role
from games.store.projector import tables
from games.store.service import scoring
from games.store.service.callers import Caller
from tests.analytics.review.support import made_up, mistake, real, store
from tests.analytics.support import fill, result, void
from tests.replays.disputing import rule, seat, short_game

FIGHT = short_game().moves[10]


def get(club, name, game, *args, who="player", **options):
    return club.client(who).get(reverse(name, args=[game.uuid, *args]), **options)


def test_the_api_gives_the_commands_review_in_the_records_own_ids(club):
    record, found = real()

    def swapped(data):  # each has the id by which the other's seat is stored
        return json.encode(data).replace(b'"p1"', b'"x"').replace(b'"p2"', b'"p1"').replace(b'"x"', b'"p2"')

    own = json.decode(swapped(record), type=Record)
    answer = get(club, "api-game-review", store(club.store(own), found)).json()
    for key, expected in json.decode(swapped(as_json(found, record.names))).items():
        if isinstance(expected, list):
            assert [{name: each[name] for name in expected[0]} for each in answer[key]] == expected
    for each in answer["mistakes"]:
        better = convert([each["better"], *each["then"]], list[m.Move])
        play_through(structs.replace(own, moves=own.moves[: each["move"] - 1] + better))
        assert each["pointers"] and each["played"]


def test_try_again_opens_the_position_and_stores_nothing(club):
    game = made_up(club.store(short_game()), mistake(FIGHT, 11))
    address = get(club, "api-game-review", game).json()["mistakes"][0]["try_again"]
    page = club.client("player").get(address)
    assert page.context["screen"]["prompt"]["panel"] == "confront" and "?step=12&amp;better=0" in page.text
    assert club.league.games.get().version == game.version
    assert "not a mistake" in get(club, "try-again", game, "12", 1, follow=True).text


@pytest.mark.parametrize("change", ["undo", "ruling", "void"])
def test_nothing_is_served_once_the_game_is_reopened_or_void(club, change):
    game = club.start(tube_size=10)
    club.play(game, *short_game().moves)
    made_up(game, mistake(FIGHT, 11))
    assert get(club, "try-again", game, "12", 0).status_code == 200
    if change == "undo":
        scoring.undo(game, club.request(game))
    elif change == "ruling":
        rule(club, game, DropFrom("16"))
    else:
        void(club, game)
    for who in ("player", "organiser"):
        answer = get(club, "api-game-review", game, who=who)
        assert (answer.status_code, answer.json()["code"]) == (422, "game_void" if change == "void" else "game_in_play")
        for page in get(club, "game-review", game, who=who), get(club, "try-again", game, "12", 0, follow=True):
            assert answer.json()["message"] in page.text and "Send them all" not in page.text
        assert 'id="review"' not in get(club, "game", game, who=who).text


def points(page):
    """The rows of each player's sum, one player after another."""
    return [
        (label, int(figure.replace("−", "-"))) for label, figure in re.findall(r'"row".*?>(.*?)</th>.*<td>(.*?)<', page)
    ]


def test_a_result_alone_has_no_review(club):
    assert get(club, "api-game-review", result(club.league, {"Ada": 1, "Bo": 2})).json()["code"] == "result_only"


def test_the_page_puts_ones_own_review_first_and_follows_a_new_name(club):
    game = made_up(club.store(short_game()), mistake(FIGHT, 11), luck=0.314, others_luck=-0.046, result=1)
    seat(club, "player", "Bo")
    club.league.players.filter(name="Bo").update(name="<b>Bo {0}")
    page = get(club, "game-review", game).text
    assert page.index('id="seat-1"') < page.index('id="seat-0"')
    assert "Send them all against &lt;b&gt;Bo {0}." in page
    assert "The slams helped, but there were better choices." in page
    assert points(page)[7:] == [
        ("At the start", 50),
        ("Own slams", 31),
        ("Opponent’s slams", -5),
        ("Own mistakes", -10),
        ("Opponent’s mistakes", 0),
        ("Not explained", 34),
        ("At the end: a win", 100),
    ]
    assert "Better by 10 wins in 100" in page


def test_a_winner_is_told_so_and_no_sum_is_shown_as_a_chance(club):
    game = made_up(club.store(short_game()), *[mistake(FIGHT, 11, loss=0.6)] * 4, luck=-0.25)
    game.seats.update(rank=F("position") + 1)
    page = get(club, "game-review", game).text
    assert "A win! The slams went badly, and there were better choices." in page and page.count("A win!") == 1
    assert ("Own mistakes", -240) in points(page) and "%" not in page.partition("<main")[2]


def test_a_winner_is_told_when_the_other_sides_mistakes_helped_most(club):
    for luck, told in (0.1, 1), (0.45, 0):
        game = made_up(club.store(short_game()), mistake(FIGHT, 11, seat=1, loss=0.4), luck=luck, result=1)
        game.seats.update(rank=F("position") + 1)
        assert get(club, "game-review", game).text.count("The other side’s mistakes helped most.") == told


def test_a_short_name_ends_a_sentence_with_one_full_stop():
    assert worded("Attack {1}. Then {0}.", ["Ada", "Bo Q."]) == "Attack Bo Q. Then Ada."


def test_skill_is_told_from_luck_only_after_enough_slams(club, monkeypatch):
    game = made_up(club.store(short_game()), luck=0.3, slams=Slams(2, 22, 18, 5.5, 9.0, 0.4))

    def told():
        catch_up(club.league)
        return get(club, "api-game-review", game).json()["players"][0]["skill"]

    monkeypatch.setattr(skill, "FEWEST_SLAMS", 12)
    assert told() is None and "Slamming skill" not in get(club, "game-review", game).text
    fill(club.league, [short_game()] * 5)
    assert told() == pytest.approx({"slams": 12, "flip_rate": 18 / 22, "usual": 0.25, "gain": 0.4 * (18 / 22 - 0.25)})
    page = get(club, "game-review", game).text
    assert points(page)[1:3] == [("Slamming skill", 23), ("Luck in own slams", 7)]
    made_up(game, slams=Slams(2, 22, 18, 17.0, 9.0, 0.4))
    assert told()["gain"] == 0


def test_every_headline_differs_where_the_figures_do():
    players = product((-0.3, 0, 0.3), (0, 0.05, 0.2))
    lines = {
        summary._headline(ReviewedPlayer("p1", luck, loss, decisions={"turn": 1}, name="", skill=None), won=False)
        for luck, loss in players
    }
    assert len(lines) == 9 and "The slams went badly, but no mistake was found." in lines


def test_only_the_players_own_part_of_a_move_is_pointed_out():
    record = short_game()
    table = play_through(structs.replace(record, moves=record.moves[:10]))
    fight = structs.replace(FIGHT, defender=m.DefenderPlay(["b1"], slammer=m.Slammer(2, ["b7"]), point=True))
    assert pointers(mistake(fight, seat=0), table) == [Pointer("Send", Spot(0, ["a1", "a2"]))]
    assert pointers(mistake(fight, seat=1), table) == [
        Pointer("Send, with the point", Spot(1, ["b1"])),
        Pointer("Pay for a +2 Slammer", Spot(1, ["b7"])),
    ]
    attack = m.Attack("p1", "p2", 2, 3)
    assert pointers(mistake(attack, seat=0), table) == [Pointer("Attack", Spot(0, stack=2), Spot(1, stack=3))]
    assert pointers(mistake(attack, seat=1), table) == [Pointer("Defend", Spot(1, stack=3))]


def test_a_game_with_rulings_that_ends_with_the_score_alone_is_reviewed_and_can_be_tried_again(club):
    record = real()[0]
    moves = [m.SetTable("p1", []), *record.moves[:-1], m.FinalScore({"p1": 12, "p2": 9}), m.Penalty("p1", 1)]
    game = club.store(structs.replace(record, moves=moves))
    store(game, findings_of(tables.line(game)).review)
    answer = get(club, "api-game-review", game).json()
    assert club.client("player").get(answer["mistakes"][0]["try_again"]).status_code == 200


def test_a_link_to_one_game_shows_its_review_and_nothing_of_the_league(club, monkeypatch):
    monkeypatch.setattr(skill, "FEWEST_SLAMS", 1)
    game = made_up(club.store(short_game()), slams=Slams(2, 22, 18, 5.5, 9.0, 0.4))
    catch_up(club.league)
    assert game_review(game, club.caller("player")).players[0].skill
    assert not game_review(game, Caller(Role.SCOREKEEPER, Actor("link", uuid4()), guest=True)).players[0].skill
