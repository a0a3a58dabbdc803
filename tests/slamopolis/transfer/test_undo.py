"""An undone import leaves nothing to be seen, its logs stay whole, and the files can be imported again."""

import json

import pytest
from django.db import DatabaseError, transaction
from msgspec import to_builtins

from games.common import outbox
from games.common.models import Job
from games.engine.bots.simulate import simulate
from games.engine.rules.record import write_record
from games.leagues.models import Player
from games.people import merging
from games.seasons import playing
from games.store.log.models import Game, Seal, StoredEntry
from replays.disputes import disputing
from slamopolis.erasure import erasing
from slamopolis.transfer.export import Export, write_folder
from slamopolis.transfer.importing import import_lock
from slamopolis.transfer.models import ImportJob, RememberedAnswers
from tests.games.seasons.organiser import Organiser
from tests.slamopolis.transfer.samples import KAPS, READ, RESULTS, ROSTER, TUBES, games, messages, results, sheet
from tests.slamopolis.transfer.test_whole_league import command, fill

API = "/api/v1/leagues/club/"
EARLIER = "Date,Winner,Loser\n2025-01-09,Ada,Bo\n"


def latest():
    return ImportJob.objects.latest("created_at")


def undo(club, job=None, **body):
    return club.api("organiser").post(f"{API}imports/{(job or latest()).pk}/undo/", body, "application/json")


def everything(club):
    """What the league shows, by command, export and call."""
    while outbox.run_next(Job.objects.filter(priority__lt=outbox.Priority.IDLE), steal=True):
        pass
    calls = [club.api("organiser").get(API + each) for each in ("games/", "players/", "kaps/", "disputes/")]
    assert {each.status_code for each in calls} == {200}
    files = {name: content for name, content in Export(club.league) if not name.startswith("logs/")}
    return json.loads(command("stats", "club", "--json").stdout), files, [each.json() for each in calls]


def test_the_league_is_as_it_was_and_takes_the_same_or_a_corrected_file(club, bring):
    bring(a_csv=EARLIER)
    before = everything(club)
    files = {
        "a_csv": RESULTS,
        "b_csv": KAPS,
        "c_csv": TUBES,
        "d_csv": ROSTER,
        "e_json": write_record(simulate(1, tube_size=20)),
    }
    bring(**files)
    assert everything(club) != before
    addresses = [game.get_absolute_url() for game in Game.objects.filter(import_id=latest().pk)]
    entries = list(StoredEntry.objects.values_list("body", "hash"))
    for _ in range(2):
        answer = undo(club).json()
        assert (answer["state"], answer["report"]["undone"]["games"]) == ("undone", 3)
    client, ada = club.client("organiser"), Player.objects.get(name="Ada").pk
    for page in (
        "",
        "games/",
        "players/",
        f"statistics/players/{ada}/",
        "statistics/",
        "scoreboard/",
        "manage/import/",
    ):  # before the worker
        shown = client.get(f"/leagues/club/{page}", follow=True)
        assert shown.status_code == 200 and "José" not in shown.text, page
    assert everything(club) == before
    assert {client.get(address).status_code for address in addresses} == {404}
    assert list(StoredEntry.objects.values_list("body", "hash")) == entries
    assert not Seal.objects.filter(text="José").exists()
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        StoredEntry.objects.filter(game__withdrawn=True).delete()
    command("rebuild")
    command("verify", "--all")
    assert everything(club) == before

    assert bring(**files).games.new == 3
    undo(club)
    assert messages(bring(a_csv=RESULTS.replace("17", "18"))) == ""
    assert results(club.league)[3][2] == 18


def test_later_use_is_told_first(club, bring):
    bring(a_csv=EARLIER + "2025-01-16,Cy,Di\n2025-01-23,Cy,Ed\n")
    given, ruled, disputed = club.league.games.order_by("played_at")
    organiser = Organiser(club)
    organiser.schedule("knockout", ["Ada", "Bo"], name="Cup")
    playing.attach(organiser.match("Ada", "Bo").fixture, organiser.caller, given)
    organiser.correct(ruled, 3, 9)
    disputing.open_dispute(disputed, club.caller(), "", "Ed won", None)
    told = ["(Cy, Ed) has been disputed", "(Cy, Di) has been ruled on", "(Ada, Bo) has been given to a match of Cup"]

    refusal, client = undo(club), club.client("organiser")
    assert (refusal.status_code, refusal.json()["code"]) == (409, "games_in_use")
    printed = command("undo-import", "club", latest().short_id, status=1).stderr
    assert all(each in refusal.text and each in printed for each in told)
    assert "has been ruled on" in client.post(f"{latest().get_absolute_url()}undo/").text
    assert club.league.games.count() == 3

    done = client.post(f"{latest().get_absolute_url()}undo/", {"anyway": 1}, follow=True).text
    assert "Removed 3 games, 3 players" in done and "elsewhere: Ada, Bo" in done
    assert (games(club.league), club.league.disputes.count(), organiser.match("Ada", "Bo").state) == ([], 0, "ready")
    assert not any(points for _, points in organiser.points())
    assert bring(a_csv=EARLIER).games.new == 1


def test_players_stay_who_have_come_into_use(club, bring):
    bring(a_csv="name\nAda\nBo\nCy\nDi\nEd\nFlo\n")
    club.start(("Ada", "Gus"))
    named = {player.name: player.pk for player in club.league.players.all()}
    Player.objects.filter(name="Bo").update(account=club.accounts["player"])
    merging.merge(club.league, named["Gus"], named["Cy"])
    merging.merge(club.league, named["Di"], named["Ed"])
    assert undo(club).json()["report"]["undone"]["kept"] == ["Ada", "Bo", "Cy"]
    assert sorted(club.league.players.values_list("name", flat=True)) == ["Ada", "Bo", "Cy", "Gus"]


def test_a_whole_export_is_undone_and_imported_again(club, bring, tmp_path):
    with transaction.atomic():
        fill(club, bring)
        write_folder(Export(club.league), tmp_path / "out", lambda share: None)
        transaction.set_rollback(True)
    club.league.refresh_from_db()
    assert messages(bring(tmp_path / "out")) == ""
    whole = everything(club)
    assert undo(club).status_code == 200
    league = club.league
    assert not any(
        rows.exists() for rows in (league.games, league.players, league.seasons, league.kaps, league.disputes)
    )
    assert messages(bring(tmp_path / "out")) == ""
    assert everything(club)[:2] == whole[:2]


def test_the_command_names_lists_and_undoes_its_imports(club, tmp_path):
    (path := tmp_path / "results.csv").write_text(RESULTS)
    told = command("import", "club", path).stderr
    command("import", "club", path)
    [line] = command("undo-import", "club").stdout.splitlines()
    assert f"undo-import club {line[:8]}" in told and line.endswith("results.csv")
    command("undo-import", "elsewhere", line[:8], status=2)
    assert "Removed from club: 2 games, 3 players." in command("undo-import", "club", line[:8]).stderr
    assert "undone already" in command("undo-import", "club", line[:8]).stderr


def test_it_waits_for_a_running_import_and_an_open_league(club, bring):
    bring(a_csv=RESULTS)
    with import_lock():
        assert undo(club).json()["code"] == "importing"
    club.league.archived = True
    club.league.save()
    assert undo(club).status_code >= 400 and results(club.league) == READ


def test_an_erasure_leaves_no_name_in_an_import_which_can_still_be_undone(club, bring):
    bring(Ada_csv=RESULTS, b_csv=ROSTER, answers={"names": {"Addie": "Ada"}})
    erasing.erase(club.league, Player.objects.get(name="Ada").pk)
    kept = json.dumps(to_builtins(list(ImportJob.objects.values("names", "answers", "findings", "added"))))
    assert "Ada" not in kept and "ada@" not in kept and not RememberedAnswers.objects.exists()
    assert undo(club).status_code == 200
    assert (games(club.league), sheet(club.league, "roster")) == ([], [])
