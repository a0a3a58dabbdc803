"""A league with some of everything is exported, and imported into real installations."""

import io
import json
import os
import tracemalloc
import urllib.request
import zipfile
from random import Random

import pytest
from click.testing import CliRunner
from django.core.files.storage import default_storage
from django.db import transaction

from games.catalogue import kaps
from games.engine.bots.simulate import season
from games.engine.rules.record import write_record
from games.leagues import sections
from games.leagues.models import Account, League, Player
from games.leagues.roles import Role
from games.people import merging, players
from replays.disputes import disputing
from replays.receipts import signing_off
from replays.rulings.edits import ChangeMove, VoidGame
from slamopolis.cli import main
from slamopolis.erasure import erasing
from slamopolis.transfer import layout
from slamopolis.transfer.export import zip_download
from tests.games.seasons.organiser import Organiser
from tests.replays.disputing import PHOTO, STRONG_BRICK, rule, seat, short_game
from tests.slamopolis.transfer.samples import KAPS, RESULTS, ROSTER, TUBES, messages, nothing_written
from tests.support.installation import Installation
from tests.support.passes import Phone

LATER = "game,date,player,rank\n9,2025-03-25,Addie,1\n9,2025-03-25,Gone,2\n9,2025-03-25,=1+1,3\n"


def command(*arguments, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def post(club, address, body):
    response = club.api("organiser").post(f"/api/v1/leagues/club/{address}", body, "application/json")
    assert response.status_code in (200, 201), response.text
    return response.json()


@pytest.fixture
def full(club, bring):
    return fill(club, bring)


def fill(club, bring):
    """Returns the season's address."""
    league = club.league
    league.time_zone, league.rule_options = "Pacific/Auckland", {"ties": "defender"}
    league.save()
    records = {f"{n}_json": write_record(record) for n, record in enumerate(season(4, 1, tube_size=20))}
    assert not bring(**records, a_csv=RESULTS, b_csv=LATER, c_csv=KAPS, d_csv=TUBES, e_csv=ROSTER).problems
    kaps.set_photo(kaps.find(league, "Brick"), PHOTO)
    ruled, void, disputed, signed = (club.store(short_game()) for _ in range(4))
    rule(club, ruled, ChangeMove("2", STRONG_BRICK))
    rule(club, void, VoidGame())
    disputing.open_dispute(disputed, club.caller(), "3", "That was another Kap", PHOTO)
    seat(club, "player", "Bo")
    signing_off.confirm(signed, club.caller("player"), signed.version)
    club.start(("Ada", "José"))
    made = post(
        club,
        "seasons/",
        {"name": "Spring", "starts_on": "2020-01-01", "format": "round_robin", "players": ["Ada", "Bo"]},
    )
    address = f"seasons/{made['id']}/"
    post(club, f"{address}rounds/", {"number": 1})
    [fixture] = club.api().get(f"/api/v1/leagues/club/{address}fixtures/").json()["results"]
    post(
        club,
        f"fixtures/{fixture['id']}/result/",
        {"players": [{"name": "Ada", "score": 9}, {"name": "Bo", "score": 4}]},
    )
    named = {player.name: player for player in league.players.all()}
    merging.merge(league, named["Addie"].pk, named["Ada"].pk)
    erasing.erase(league, named["Gone"].pk)
    players.change_player(league, named["Ada"].pk, short_name="Ace")
    return address


def _use_passes(club):
    game = Organiser(club).friendly(None, Ada=1, Bo=2)
    ada, bo = Phone(club, "Ada"), Phone(club, "Bo")
    proposed = ada.call("post", "api-my-correction", game.uuid, version=1, score=ada.score(Ada=2, Bo=2)).json()
    bo.call("patch", "api-my-correction", game.uuid, proposal=proposed["proposal"]["id"], agree=True)
    for call, body in {"sign-offs": {"version": 2}, "disputes": {"claim": "It was 3"}}.items():
        assert ada.api.post(f"/api/v1/games/{game.uuid}/{call}/", body, "application/json").status_code == 201
    League.objects.filter(pk=club.league.pk).update(corrections_need_referee=True)


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def another(tmp_path):
    made = Installation(tmp_path / "another")
    yield made
    made.stop()


def test_a_league_moves_with_the_same_standings_and_statistics(club, full, installation, another, tmp_path):
    out, again = tmp_path / "out", tmp_path / "again"
    _use_passes(club)
    command("export", "club", "--out", out)
    statistics = json.loads(command("stats", "club", "--json").stdout)
    standings = club.api().get(f"/api/v1/leagues/club/{full}standings/").json()
    assert len(statistics["players"]) > 8 and "Ada" in json.dumps(standings)

    installation.run("import", "club", "--create", *sorted(out.glob("*/*"), reverse=True), out / "league.json")
    assert json.loads(installation.run("stats", "club", "--json").stdout) == statistics
    token = installation.run("token", "club", "--role", "organiser").stdout.strip()
    installation.serve()

    def fetch(address):
        asked = urllib.request.Request(f"{installation.url}/api/v1/leagues/club/{address}")
        asked.add_header("Authorization", f"Token {token}")
        with urllib.request.urlopen(asked) as response:
            return response.read()

    assert json.loads(fetch(f"{full}standings/")) == standings
    (tmp_path / "club.zip").write_bytes(fetch("export/"))
    installation.stop()
    another.run("import", "club", "--create", tmp_path / "club.zip")
    assert json.loads(another.run("stats", "club", "--json").stdout) == statistics
    another.run("export", "club", "--out", again)

    first, last = contents(out), contents(again)
    for name, content in first.items():
        if name.startswith("logs/"):
            assert last[name].splitlines()[:-1] == content.splitlines()[:-1], "only the signature differs"
        elif name.startswith(("records/", "sheets/", "league", "sections/seasons")):
            assert last[name] == content, name
    assert b'"short_name": "Ace"' in last["league.json"]
    assert json.loads(last["league.json"])["corrections_need_referee"] and b"pass_" not in b"".join(first.values())
    for name in ("kaps", "disputes", "sign-offs"):
        assert len(last[f"sections/{name}.json"]) == len(first[f"sections/{name}.json"]) > 200


def test_records_and_logs_alone_bring_each_game_once_under_todays_names(club, installation, tmp_path):
    for record in season(3, 1, players=2, tube_size=20):
        club.store(record)
    club.store(short_game())
    Player.objects.filter(name="Bo").update(name="Bo Renamed")
    merging.merge(club.league, Player.objects.get(name="Ada").pk, Player.objects.get(name=record.names[0]).pk)
    command("export", "club", "--out", tmp_path / "out")
    files = [*(tmp_path / "out").glob("records/*"), *(tmp_path / "out").glob("logs/*")]
    assert "4 games" in installation.run("import", "moved", "--create", *files).stderr
    moved, here = installation.run("stats", "moved", "--json").stdout, command("stats", "club", "--json").stdout
    assert json.loads(moved)["players"] == json.loads(here)["players"]


def test_a_leagues_own_export_adds_nothing_in_any_form(club, full, bring, tmp_path):
    out = tmp_path / "out"
    command("export", "club", "--out", out)
    before = contents(out)
    for given in ([out], [out / "records"], [out / "sheets"]):
        report = bring(*given)
        assert (messages(report), sum(tally.new for tally in report.tallies.values())) == ("", 0)
    command("export", "club", "--out", out)
    assert contents(out) == before


def test_an_exports_records_and_sheets_bring_each_game_once(club, bring, tmp_path):
    club.store(short_game())
    bring(results_csv=RESULTS)
    command("export", "club", "--out", out := tmp_path / "out")
    other = League.objects.get(slug="elsewhere")
    for new in (3, 0):
        assert bring(out / "records", out / "sheets", league=other).games.new == new


def test_the_zip_is_the_folder(club, full, tmp_path):
    command("export", "club", "--out", tmp_path / "out")
    response = club.client("organiser").get("/leagues/club/manage/export/league.zip")
    with zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == contents(tmp_path / "out")


def test_the_zip_streams_and_holds_neither_games_nor_photos(club, monkeypatch, django_assert_max_num_queries):
    for _ in range(30):
        club.store(short_game())

    def dump(league, files):
        return [files.add(os.urandom(2**18), ".jpg") for _ in range(64)]

    monkeypatch.setitem(layout.SECTIONS, "photos", sections.Section("photos", list[str], dump, None))
    list(zip_download(club.league))  # loads what any export needs
    tracemalloc.start()
    try:
        with django_assert_max_num_queries(20):
            next(chunks := iter(zip_download(club.league)))
        size, peak = sum(map(len, chunks)), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size > 2**24 > 4 * peak


@pytest.mark.django_db(transaction=True)
def test_a_section_that_fails_takes_everything_with_it(club, bring, tmp_path):
    bring(kaps_csv=KAPS)
    for name in ("Brick", "Ambush"):
        kaps.set_photo(kaps.find(club.league, name), PHOTO + name.encode())
    command("export", "club", "--out", tmp_path / "out")
    (tmp_path / "out" / "results.csv").write_text(RESULTS)
    next((tmp_path / "out").glob("files/*")).unlink()
    pictures = set(default_storage.listdir("")[1])
    assert "which is not among these" in command("import", "copy", "--create", tmp_path / "out", status=1).stderr
    assert not League.objects.filter(slug="copy").exists() and not Player.objects.exists()
    assert set(default_storage.listdir("")[1]) == pictures


def test_export_replaces_its_own_files_and_no_others(club, bring, tmp_path):
    out = tmp_path / "out"
    bring(kaps_csv=KAPS, results_csv=RESULTS)
    kaps.set_photo(kaps.find(club.league, "Brick"), PHOTO)
    command("export", "club", "--out", out)
    (out / "records" / "mine.json").write_text("mine")
    kaps.set_photo(kaps.find(club.league, "Brick"), None)
    assert "mine.json" in command("export", "club", "--out", out).stderr
    assert (out / "records" / "mine.json").read_text() == "mine" and not list(out.glob("files/*"))

    def refusal(league="club"):
        before = contents(out)
        told = command("export", league, "--out", out, status=2).stderr
        assert contents(out) == before
        return told

    assert "another league" in refusal("elsewhere")
    (out / "sheets" / "roster.csv").write_text("name\nAdded by hand\n")
    assert "has been edited" in refusal()
    (out / "logs" / "000009-00000000-0000-0000-0000-000000000000.jsonl").write_text("{}")
    assert "1 game that this league does not have" in refusal()
    (out / "league.json").unlink()
    assert "is not an earlier export" in refusal()


def test_the_commands_statuses_and_streams(club, tmp_path):
    record = write_record(short_game())
    files = {"good.json": record, "illegal.json": record.replace(b'"p2","kaps"', b'"p1","kaps"'), "bad.json": b"{"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    good, illegal, bad = (tmp_path / name for name in files)
    owner = Account.objects.create_superuser("owner")

    assert "There is no league 'new'" in command("import", "new", good, status=2).stderr
    assert "cannot be a league's slug" in command("import", "New One", "--create", good, status=2).stderr
    assert "illegal.json, move 7: " in command("import", "new", "--create", good, illegal, status=1).stderr
    assert "2 problems" in command("import", "new", "--create", illegal, bad, status=2).stderr
    assert "would import into new: 1 game, 2 players" in command("import", "new", "--create", "--dry-run", good).stderr
    assert not League.objects.filter(slug="new").exists()

    done = command("import", "new", "--create", good)
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("", "Imported into new: 1 game, 2 players.")
    assert owner.memberships.get(league__slug="new").role == Role.ORGANISER
    assert "nothing new" in command("import", "new", "--create", good).stderr
    League.objects.filter(slug="new").update(archived=True)
    assert "archived" in command("import", "new", good, status=2).stderr


ROUNDS = 30
ODD = [None, "", "\0", "x" * 300, -1, 0, 2**70, True, [], {}, "0001-01-01", "00000000-0000-0000-0000-000000000000"]


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_a_damaged_export_imports_whole_or_not_at_all(club, bring, tmp_path):
    with transaction.atomic():
        fill(club, bring)
        command("export", "club", "--out", out := tmp_path / "out")
        transaction.set_rollback(True)
    rng, files, refused = Random(1), [out / "league.json", *sorted(out.glob("sections/*"))], 0
    for _ in range(ROUNDS):
        file = rng.choice(files)
        original = file.read_bytes()
        data = json.loads(original)
        found = list(places(data))
        (holder, key), (other, its) = rng.choice(found), rng.choice(found)
        holder[key] = json.loads(json.dumps(rng.choice([rng.choice(ODD), other[its]])))
        file.write_text(json.dumps(data))
        with transaction.atomic():
            report = bring(out, league=League.objects.get(slug="club"))
            assert nothing_written() == bool(report.problem_count), (file.name, key, holder[key])
            refused += bool(report.problem_count)
            transaction.set_rollback(True)
        file.write_bytes(original)
    assert 0 < refused < ROUNDS
