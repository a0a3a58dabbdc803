from uuid import uuid4

import pytest
from django.urls import reverse
from django.utils.html import escape
from msgspec import structs

from games.access.models import Grant
from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.bots.simulate import simulate
from games.engine.log.entries import Actor
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Concede, Confront, EndTurn, Forfeit, Slam
from games.engine.rules.record import read_record
from games.leagues.models import League, Player
from games.leagues.roles import Role
from games.leagues.roster import Roster
from games.people.players import change_player
from games.store.log.files import export_log, read_log
from games.store.service import drafts, rulings, scoring
from games.store.service.append import Request
from games.store.service.batch import store_one
from games.store.service.callers import Caller
from replays.rulings import edits as e
from slamopolis.erasure import erasing
from tests.replays.disputing import STRONG_BRICK, rule, short_game
from tests.support.cast import new_token
from tests.support.forgery import entries_of, resigned


def get(club, name, game, who="player", **query):
    return club.client(who).get(reverse(name, args=[game.uuid]), query)


def flags(club, game):
    report = get(club, "api-audit", game).json()
    assert report["verified"], report["faults"]
    return {flag["kind"]: [cited["label"] for cited in flag["cited"]] for flag in report["flags"]}


@pytest.fixture
def game(club):
    """Entry 2 is undone by entry 3, and a token writes entry 4."""
    game = club.start()
    club.play(game, Slam("p1", [Kap("k", "<Brick>", 3, 2)]))
    scoring.undo(game, club.request(game, "referee"))
    new_token(club.league, Role.SCOREKEEPER, "Table 3")
    caller = Caller(Role.SCOREKEEPER, Actor("token", Grant.objects.get().pk))
    scoring.record_moves(game, Request(caller, game.version), [Slam("p1", []), EndTurn("p1")])
    return game


def test_every_entry_is_listed_with_who_wrote_it_undone_ones_too(club, game):
    entries = get(club, "api-entries", game).json()["results"]
    assert [(each["kind"], each["who"], [move["dropped_by"] for move in each["moves"]]) for each in entries] == [
        ("start", "scorekeeper", []),
        ("move", "scorekeeper", [3]),
        ("undo", "referee", []),
        ("move", "API token “Table 3”", [None, None]),
    ]
    assert (
        "<del>Move 1. Ada slams the Basestack and flips 1 of 10: &lt;Brick&gt;.</del>" in get(club, "audit", game).text
    )
    assert flags(club, game) == {}


def test_a_log_that_was_just_verified_still_shows_every_change(club, game, unguarded_log):
    def read(who="player"):
        return get(club, "api-entries", game, who).json()["results"]

    assert read() == read() and "Ada slams" in str(read())
    change_player(club.league, club.league.players.get(name="Ada").pk, "Ada Lovelace")
    assert "Ada Lovelace slams" in str(read())
    League.objects.update(public=True)
    assert "Lovelace" not in str(read("visitor")) and "Lovelace" in str(read())
    game.seats.update(circle=7)
    assert "fails verification" in get(club, "audit", game).text
    game.entries.filter(number=2).update(body=bytes(game.entries.get(number=2).body).replace(b"Brick", b"Trick"))
    assert [each["verified"] for each in read()] == [True, False, False, False]


def test_visitors_to_a_public_league_are_told_no_account_names(club, game):
    club.league.public = True
    club.league.save()
    page = get(club, "audit", game, "visitor").text
    assert f"Account {club.accounts['referee'].pk.hex[:4]}" in page
    assert "scorekeeper" not in page and "Table 3" not in page


def test_edits_after_the_end_many_undos_and_overrides_are_pointed_out(club, game):
    club.play(game, Concede("p2"))
    for _ in range(4):
        scoring.undo(game, club.request(game))
        scoring.redo(game, club.request(game))
    rulings.override(game, club.request(game, "referee"), Forfeit("p1"), "A marked Slammer")
    assert flags(club, game) == {
        "after_end": [f"entry {number}" for number in range(6, 15)],
        "many_undos": [f"entry {number}" for number in (3, 6, 8, 10, 12)],
        "overrides": ["move 4"],
        "rulings": ["entry 14"],
    }
    page = get(club, "audit", game, only="corrections")
    assert "A marked Slammer" in page.text
    assert [listed.number for listed in page.context["page"]] == [1, 3, *range(6, 15)]


def test_a_changed_or_erased_name_and_a_player_keeping_score_are_pointed_out(club, game):
    Player.objects.filter(name="Ada").update(name="Cy", account=club.accounts["scorekeeper"])
    game.seals.filter(text="Bo").delete()
    assert flags(club, game) == {"own_scorer": ["entry 2"], "renamed": ["Ada is now Cy"], "erased": ["entry 1"]}


def test_a_long_game_is_paged_its_statements_are_pointed_out_and_its_record_downloads(club):
    record = simulate(1, tube_size=120)
    game = club.store(record)
    decided = [f"move {n}" for n, move in enumerate(record.moves, 1) if isinstance(move, Confront) and move.statements]
    assert flags(club, game)["statements"] == decided[:20]
    [last] = get(club, "api-entries", game, start=game.version).json()["results"]
    assert escape(last["moves"][0]["words"]) in get(club, "audit", game, page=99).text
    assert 'id="entry-501"' in get(club, "audit", game, entry=501).text
    assert 'id="entry-501"' not in get(club, "audit", game, page="x").text
    numbers, link = [], f"{reverse('api-entries', args=[game.uuid])}?limit=400"
    while link:
        page = club.client("player").get(link).json()
        numbers, link = numbers + [each["number"] for each in page["results"]], page["next"]
    assert numbers == list(range(1, game.version + 1))
    assert read_record(get(club, "record-file", game).content).moves == record.moves


def test_a_kap_outside_the_registered_tube_is_pointed_out(club):
    game = club.start()
    ada, brick = Player.objects.get(name="Ada"), club.league.kaps.create(name="Brick", attack=3, defense=2)
    tubes.bring(game, ada, tubes.save(Tube(player=ada), "Bricks", {brick: 30}))
    club.play(game, Slam("p1", [Kap("a", "Brick", 3, 2), Kap("b", "Ringer", 9, 9)]))
    assert flags(club, game) == {"outside_tube": ["Ringer at move 1"]}


def test_a_former_member_is_still_named_but_an_erased_one_is_not(club, game):
    def undoer():
        return get(club, "api-entries", game, kind="undo").json()["results"][0]["who"]

    referee = club.accounts["referee"]
    referee.memberships.all().delete()
    assert undoer() == "referee"
    erasing.erase(club.league, club.league.players.create(name="Cy", account=referee).pk)
    assert undoer() == f"Account {referee.pk.hex[:4]}"


def test_an_imported_log_is_shown_as_its_signer_s_word_and_learns_no_outsider_s_name(club, game):
    outsider, elsewhere = {"kind": "account", "id": str(club.accounts["outsider"].pk)}, str(uuid4())
    entries = [entry | {"game": elsewhere, "actor": outsider} for entry in entries_of(export_log(game))]
    rows, seals, log = read_log(resigned(entries))
    copy = store_one(Roster(club.league), drafts.from_log(club.league, rows, seals, log.signer))
    scoring.record_moves(copy, club.request(copy, key="a key"), [Slam("p2", [])])
    assert flags(club, copy)["imported"] == [f"entries 1 to 4, signed by {log.signer}"]
    assert "outsider" not in get(club, "audit", copy).text


def test_a_ruling_is_listed_with_each_value_before_and_after(club):
    game = club.store(short_game())

    def changes(*edits):
        rule(club, game, *edits)
        [entry] = get(club, "api-entries", game, start=game.version).json()["results"]
        page = get(club, "audit", game).text
        assert all(escape(line) in page for line in entry["changes"])
        return entry["changes"]

    def losing(kap):
        return m.SetTable("p2", [m.SeatRepair("p2", placings=[m.Placing([kap], "trash")], boards={"b": 3})])

    lost = "Bo’s {}. Before: In Bo’s Winner’s Circle. After: In the trash.".format
    assert changes(e.InsertMove(losing("b1"), "15")) == [
        "Move 14: Setting the table right is inserted.",
        f"Move 14: {lost('Wall (3/4)')}",
        "Move 14: Bo’s Bonus Battleboards. Before: none. After: +3.",
    ]
    assert changes(e.ChangeMove("17", losing("b2"))) == [
        f"Move 14: {lost('Twig 2 (1/1)')}",
        f"Move 14: No longer: {lost('Wall (3/4)')}",
    ]
    assert changes(e.RemoveMoves(["17"]))[0] == "Move 14, as it was: Setting the table right is removed."
    assert changes(e.ChangeMove("2", STRONG_BRICK)) == ["Move 1: Brick (2/2) becomes Brick (8/2)."]
    fight = short_game().moves[10]
    with_point = structs.replace(fight, defender=structs.replace(fight.defender, point=True))
    assert changes(e.ChangeMove("12", with_point)) == ["Move 11: Defender, defender’s point: none becomes yes."]
    seats = [e.SeatedPlayer("p1", "Cy"), e.SeatedPlayer("p2", "Bo")]
    assert changes(e.CorrectSetup(seats, 10)) == ["Before this ruling: Set up for Ada, Bo, with tubes of 10."]
