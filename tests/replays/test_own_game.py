"""The side doors by which a referee might rule on a game that they played in."""

import pytest
from django.urls import reverse
from msgspec import structs

from games.leagues.models import Player
from games.rules.moves import Penalty
from games.rules.record import write_record
from games.service.rejections import Rejected
from replays.rulings import edits as e
from tests.replays.disputing import rule, seat, short_game

RULED = {"a penalty": {"moves": [*short_game().moves, Penalty("p2", 5)]}, "a voiding": {"void": True}}


@pytest.mark.parametrize("ruling", RULED)
def test_a_record_cannot_carry_their_ruling(club, ruling):
    club.start()
    record = write_record(structs.replace(short_game(), **RULED[ruling]))

    def post(who):
        return club.client(who).post("/api/v1/leagues/club/games/", record, "application/json")

    seat(club, "referee", "Ada")
    assert [post(who).json().get("code") for who in ("scorekeeper", "referee", "organiser")] == [
        "referee_needed",
        "own_game",
        None,
    ]
    assert club.league.games.count() == 2


def test_the_audit_points_out_a_ruling_made_before_the_account_was_linked(club):
    game = club.store(short_game())
    rule(club, game, e.InsertMove(Penalty("p2", 5)))

    def cited():
        flags = club.client("player").get(reverse("api-audit", args=[game.uuid])).json()["flags"]
        return [each["entry"] for flag in flags if flag["kind"] == "own_referee" for each in flag["cited"]]

    assert cited() == []
    seat(club, "referee", "Ada")
    assert cited() == [17]


def test_overturning_cannot_seat_one_person_twice(club):
    game = club.store(short_game())
    rule(club, game, e.CorrectSetup([e.Sitter("p1", "Ada"), e.Sitter("p2", "Cy")], 10))
    Player.objects.filter(name="Bo").update(merged_into=Player.objects.get(name="Ada"))
    with pytest.raises(Rejected, match="merged into one"):
        rule(club, game, e.Overturn(17))
