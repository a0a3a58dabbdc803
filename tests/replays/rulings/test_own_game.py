"""The side doors by which a referee might rule on a game that they played in."""

import pytest
from django.db import transaction
from django.urls import reverse
from msgspec import structs

from games.engine.rejections import Rejected
from games.engine.rules.moves import Penalty
from games.engine.rules.record import write_record
from games.leagues.models import Player, linked_accounts
from games.people import claims, merging, players
from games.store.log.files import export_log
from games.store.service.callers import COMMAND_LINE
from replays.rulings import edits as e
from slamopolis.erasure import erasing
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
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


def cited(club, game, kind):
    flags = club.client("player").get(reverse("api-audit", args=[game.uuid])).json()["flags"]
    return [each["entry"] for flag in flags if flag["kind"] == kind for each in flag["cited"]]


def unlink(league, ada):
    claims.unlink_account(league, ada)


def unlink_and_merge(league, ada):
    unlink(league, ada)
    merging.merge(league, ada, players.add_player(league, "Cy").pk)


def hand_over_by_unmerging(league, ada):
    cy = players.add_player(league, "Cy")
    account = Player.objects.get(pk=ada).account
    Player.objects.filter(pk=ada).update(account=None)
    merging.merge(league, ada, cy.pk)
    claims.link_account(cy, account)
    merging.unmerge(league, ada)


def unlink_and_erase(league, ada):
    unlink(league, ada)
    erasing.erase(league, ada)


WAYS_OUT = [unlink, unlink_and_merge, hand_over_by_unmerging, unlink_and_erase]


@pytest.mark.parametrize("way_out", WAYS_OUT)
def test_the_audit_points_out_a_ruling_by_whoever_is_or_was_linked(club, way_out):
    game = club.store(short_game())
    rule(club, game, e.InsertMove(Penalty("p2", 5)))
    assert cited(club, game, "own_referee") == cited(club, game, "imported_rulings") == []
    seat(club, "referee", "Ada")
    assert cited(club, game, "own_referee") == [17]
    way_out(club.league, club.league.players.get(name="Ada").pk)
    assert not club.caller("referee").played_in(game)
    assert cited(club, game, "own_referee") == [17]


@pytest.mark.parametrize("way_out", WAYS_OUT)
def test_whoever_was_linked_still_cannot_rule(club, way_out):
    game = club.store(short_game())
    seat(club, "referee", "Ada")
    way_out(club.league, club.league.players.get(name="Ada").pk)
    assert [club.caller(who).may_rule_on(game) for who in ("referee", "organiser")] == [False, True]
    with pytest.raises(Rejected, match="played in a game"):
        rule(club, game, e.InsertMove(Penalty("p2", 5)))
    with pytest.raises(Rejected, match="played in a game"):
        club.caller("referee").require_referee(seating=[game.seats.first().player])
    assert rule(club, club.start(["Bo", "Di"]), e.VoidGame())


def test_erasure_forgets_the_account_that_it_removes(club):
    ada, account = players.add_player(club.league, "Ada"), club.accounts["referee"]
    claims.link_account(ada, account)
    unlink(club.league, ada.pk)
    claims.link_account(club.league.players.get(), account)
    assert linked_accounts([erasing.erase(club.league, ada.pk)]) == set()


@pytest.mark.parametrize("ruling", RULED)
@pytest.mark.parametrize("form", ["record", "log"])
def test_the_audit_says_that_a_game_was_imported_already_ruled(club, tmp_path, ruling, form):
    record = structs.replace(short_game(), **RULED[ruling])
    with transaction.atomic():
        content = export_log(club.store(record)) if form == "log" else write_record(record)
        transaction.set_rollback(True)
    (file := tmp_path / ("game.jsonl" if form == "log" else "game.json")).write_bytes(content)
    assert not run_import(club.league, COMMAND_LINE, [InputPath(file.name, file)], ImportOptions()).problems
    assert cited(club, club.league.games.get(), "imported_rulings") == [17]


def test_overturning_cannot_seat_one_person_twice(club):
    game = club.store(short_game())
    rule(club, game, e.CorrectSetup([e.SeatedPlayer("p1", "Ada"), e.SeatedPlayer("p2", "Cy")], 10))
    Player.objects.filter(name="Bo").update(merged_into=Player.objects.get(name="Ada"))
    with pytest.raises(Rejected, match="merged into one"):
        rule(club, game, e.Overturn(17))
