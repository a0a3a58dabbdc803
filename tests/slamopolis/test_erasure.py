import subprocess
from functools import partial
from pathlib import Path

import msgspec
import pytest
from django.db import connection
from msgspec import structs

from analytics.pipeline.work import catch_up
from games.catalogue import naming
from games.catalogue.models import LaterName
from games.engine.bots.simulate import simulate
from games.engine.log.entries import Actor
from games.engine.rejections import Rejected
from games.engine.rules.moves import Concede, Penalty, SeatRepair, SetTable, Slam
from games.engine.rules.record import Record
from games.leagues.models import Account, Membership
from games.leagues.names import mentions, searchable
from games.leagues.roles import Role
from games.leagues.roster import Roster
from games.people import claims, merging, players
from games.people.invitations import invite
from games.store.log.files import export_log, read_log
from games.store.projector.rebuild import differences
from games.store.service import batch, drafts, rulings, scoring
from games.venue import links
from replays.rulings.edits import CorrectSetup, InsertMove, SeatedPlayer
from replays.shared.actors import labels
from slamopolis.commands.stats import bring_up_to_date
from slamopolis.erasure import erasing
from slamopolis.erasure.traces import traces_of
from slamopolis.transfer.export import Export
from tests.replays.disputing import ADAS, rule, short_game
from tests.support.cast import new_token
from tests.support.jobs import run_jobs, skip_ahead

TRACES = ("quill", "xanthippe", "xq@example")


def record_of_hers(name):
    """A record that uses her name as her id too."""
    text = msgspec.json.encode(record := simulate(1, tube_size=20))
    text = text.replace(f'"{record.names[0]}"'.encode(), f'"{name}"'.encode())
    return msgspec.json.decode(text.replace(f'"{record.ids[0]}"'.encode(), b'"xanthippe"'), type=Record)


def penalise(club, game, reason):
    winner = game.player_ids[game.seats.filter(rank=1).first().position]
    rulings.override(game, club.request(game, "referee"), Penalty(winner, 1), reason)


def whole_database():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            yield (
                table,
                searchable(str([[bytes(c) if isinstance(c, memoryview) else c for c in row] for row in cursor])),
            )


def test_an_erased_name_is_nowhere_and_every_log_still_verifies(transactional_db, club):
    league, organiser = club.league, club.client("organiser")
    own, as_alias = club.store(record_of_hers("Xanthippe Quill")), club.start(["X. Quill", "Bo"])
    others = club.store(simulate(2, tube_size=20, players=2))
    unseated = club.start(["Xanthippe Quill", "Bo"])
    rule(club, unseated, CorrectSetup([SeatedPlayer("p1", "Cy"), SeatedPlayer("p2", "Bo")], 30))
    person, alias = (league.players.get(name=name) for name in ("Xanthippe Quill", "X. Quill"))
    merging.merge(league, alias.pk, person.pk)
    invite(league, club.caller("organiser"), Role.PLAYER, player=person.pk, label="for Quill")
    claims.link_account(
        players.change_player(league, person.pk, "Xan Quill", "xq@example.org"), club.accounts["player"]
    )
    Membership.objects.create(league_id=league.pk + 1, account=club.accounts["player"], role=Role.PLAYER)
    person.tubes.create(name="Quill's best", key="k")
    penalise(club, own, "Xanthippe nudged the stack")
    penalise(club, own, "The table was bumped")
    penalise(club, others, "As XANTHIPPE  QUÍLL saw it")
    new_token(league, Role.PLAYER, "Xan Quill's script")
    links.issue(as_alias.league, as_alias, club.caller("organiser"), "x. quill")
    links.issue(league, None, club.caller("organiser"), "For Xan Quill")
    bring_up_to_date(league)
    results = list(own.seats.values_list("rank", "circle"))

    page = f"/leagues/club/players/{person.pk}/erase/"
    assert "nothing was erased" in organiser.post(page, {"name": "Bo"}).text
    assert "Erased player" in organiser.post(page, {"name": "xan quill"}, follow=True).text

    assert [table for table, text in whole_database() if any(trace in text for trace in TRACES)] == []
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        # In another process: closing one of these files here would drop SQLite's locks on it.
        assert subprocess.run(["grep", "-q", "Quill", *file.parent.glob(f"{file.name}*")]).returncode == 1
    files = [name + content.decode() for name, content in Export(league)]
    assert len(files) > 8 and not any(trace in searchable(text) for text in files for trace in TRACES)
    for game in league.games.all():
        assert read_log(export_log(game)).log.hashes[-1] == game.head
        assert differences(game.pk) == []
    assert own.seals.filter(text="The table was bumped") and as_alias.seals.filter(text="Bo")
    assert list(own.seats.values_list("rank", "circle")) == results
    assert [each.league.slug for each in club.accounts["player"].memberships.all()] == ["elsewhere"]


def test_someone_who_shares_part_of_the_name_keeps_theirs(club):
    game = club.store(simulate(1, tube_size=20))
    penalise(club, game, "Late")
    other = game.seats.first().name
    erasing.erase(club.league, players.add_player(club.league, other.split()[0] + ".").pk)
    first = game.seats.last().player
    players.change_player(club.league, first.pk, f"{other} Junior")
    erasing.erase(club.league, first.pk)
    assert {seal.text for seal in game.seals.all()} >= {other, "Late"}


def test_their_user_name_leaves_the_audit_trail(club):
    game, account = club.start(), club.accounts["scorekeeper"]
    claims.link_account(ada := club.league.players.get(name="Ada"), account)
    assert club.api("organiser").post(f"/api/v1/leagues/club/players/{ada.pk}/erasure/").json()["erased"]
    assert "scorekeeper" not in str(labels(game, club.caller("referee"), [Actor("account", account.pk)]))
    assert Account.objects.filter(pk=account.pk)


def test_the_page_links_to_what_is_named_after_them(club):
    ada, bo = (players.add_player(club.league, name) for name in ("Ada Quill", "Bo"))
    ada.tubes.create(name="Ada’s own", key="a")
    bo.tubes.create(name="From Ada", key="b")
    club.league.kaps.create(name="QUILL", key="q", attack=1, defense=1)
    for name in ("The Ada Quill Cup", "Adamant Cup"):
        club.league.seasons.create(name=name, starts_on="2027-01-01")
    left, organiser = traces_of(ada).things, club.client("organiser")
    assert [each.name for each in left] == ["The Ada Quill Cup", "QUILL", "From Ada"]
    page = organiser.get(f"/leagues/club/players/{ada.pk}/erase/").text
    assert all(each.address in page and each.name in organiser.get(each.address).text for each in left)


def test_the_organiser_is_told_of_exactly_the_games_whose_logs_keep_the_name(club):
    def played(**kap):
        slam = Slam("p1", [structs.replace(ADAS[0], **kap)])
        return club.store(structs.replace(short_game(), moves=[slam]))

    club.start(["Xanthippe Quill", "Bo"])
    person = players.change_player(club.league, club.league.players.get(name="Xanthippe Quill").pk, "Xan Doe")
    undone = played(name="<b>QUÍLL</b>’s best")
    scoring.undo(undone, club.request(undone, "scorekeeper"))
    found = club.start()
    rule(club, found, InsertMove(SetTable("p1", [SeatRepair("p1", boards={"Xan’s board": 1})])))
    kept = [undone, found, played(id="xanthippe-1"), played(kind="action", statement="Ask Doe"), played(name="XanDoe")]
    for name in ("Quilled", "Brick"):
        played(name=name)
    addresses = [game.get_absolute_url() for game in kept]

    page = club.client("organiser").get(f"/leagues/club/players/{person.pk}/erase/?in-games").text
    assert "Their name may stay in 5 games" in page and "&lt;b&gt;QUÍLL" in page
    assert all(address in page for address in addresses)
    left = club.api("organiser").post(f"/api/v1/leagues/club/players/{person.pk}/erasure/").json()["left"]
    assert [each["address"] for each in left["games"]] == addresses


def test_the_only_organiser_cannot_be_erased(club):
    claims.link_account(ada := players.add_player(club.league, "Ada"), club.accounts["organiser"])
    with pytest.raises(Rejected, match="only organiser"):
        erasing.erase(club.league, ada.pk)


@pytest.mark.parametrize(
    ("text", "name", "found"),
    [("Bo's slam", "bo", True), ("the board", "Bo", False), ("ZOE  q", "Zoë Q", True), ("是王伟的", "王伟", True)],
)
def test_what_counts_as_a_mention(text, name, found):
    assert mentions(text, [name]) == found


def places_with(trace):
    return [table for table, content in whole_database() if trace in content]


def test_the_games_of_a_killed_import_go_too(transactional_db, club, monkeypatch):
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 1)
    person, roster = players.add_player(club.league, "Xanthippe Quill"), Roster(club.league)
    record, killed = record_of_hers(person.name), batch.Batch(roster)
    draft = partial(drafts.from_record, club.league, club.caller(), record, roster.table(record.names))
    killed.add(draft())
    assert "log_seal" in places_with("xanthippe")
    erasing.erase(club.league, person.pk)
    assert places_with("xanthippe") == []

    for carry_on in (lambda: killed.add(draft()), killed.publish):  # had it been slow, and not dead
        with pytest.raises(Rejected, match="erased meanwhile"):
            carry_on()
    assert places_with("xanthippe") == []


def test_a_kap_s_later_name_is_listed_and_erased(club):
    def named(players, name):
        game = club.start(players)
        club.play(game, Slam("p1", [structs.replace(ADAS[0], name="")]))
        naming.name_kaps(game, club.caller(), {ADAS[0].id: name})
        return game

    named(["Xanthippe Quill", "Bo"], "Quill’s own")
    named(["Cy", "Bo"], "From Xanthippe Quill")
    left, unrelated = named(["Cy", "Bo"], "Quill pen"), named(["Cy", "Bo"], "Zebra")
    person = club.league.players.get(name="Xanthippe Quill")
    page = club.client("organiser").get(f"/leagues/club/players/{person.pk}/erase/?in-games").text
    assert all(name in page for name in ("Quill’s own", "From Xanthippe Quill", "Quill pen")) and "Zebra" not in page
    erasing.erase(club.league, person.pk)
    assert {each.game for each in LaterName.objects.all()} == {left, unrelated}
    assert places_with("xanthippe") == []


def test_a_later_name_leaves_the_database_file_after_the_recount(transactional_db, club, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's files are its own to vacuum")
    game = club.start(["Xanthippe Quill", "Bo"])
    club.play(game, Slam("p1", [structs.replace(ADAS[0], name="")]), Concede("p2"))
    naming.name_kaps(game, club.caller(), {ADAS[0].id: "Xanthippe’s own"})
    catch_up(club.league)
    erasing.erase(club.league, club.league.players.get(name="Xanthippe Quill").pk)

    def in_the_files():
        database = Path(connection.settings_dict["NAME"])
        return subprocess.run(["grep", "-qi", "xanthippe", *database.parent.glob(f"{database.name}*")]).returncode == 0

    run_jobs(erasing.clear_erased_text)
    assert in_the_files()
    catch_up(club.league)
    skip_ahead(monkeypatch, 3)
    run_jobs(erasing.clear_erased_text)
    assert not in_the_files() and not erasing.clear_erased_text.jobs.exists()
