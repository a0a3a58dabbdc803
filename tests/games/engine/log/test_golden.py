"""Files of simulated games that every later release has to open. Add files for a new format, and never change these."""

import json
from pathlib import Path
from typing import get_args

import pytest
from click.testing import CliRunner
from msgspec import structs

from games.engine.log.entries import RulingKind
from games.engine.log.logfile import verify_log
from games.engine.log.receipt import read_receipt
from games.engine.rules.events import Confronted, Event, TermKind
from games.engine.rules.moves import Move
from games.engine.rules.record import read_record
from games.store.log.files import export_log
from games.store.projector import reading, tables
from slamopolis.cli import main

GOLDEN = Path(__file__).with_name("golden")
EXPECTED = json.loads((GOLDEN / "expected.json").read_bytes())


def named(kind):
    return sorted(path.name for path in GOLDEN.glob(f"{kind}-*"))


def read(name):
    return (GOLDEN / name).read_bytes()


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def imported(club, name):
    """Also checks the stored result, and that every projection and statistic is what the log gives."""
    run("import", "club", GOLDEN / name)
    run("stats", "club", "--json")
    run("verify", "--all")
    game = club.league.games.get()
    assert [[seat.rank, seat.circle] for seat in game.seats.all()] == EXPECTED[name]["result"]
    return game


def test_between_them_they_hold_everything_that_the_formats_can():
    logs = [verify_log(read(name)) for name in named("log")]
    entries = [entry for log in logs for entry in log.entries]
    events = [event for entry in entries for step in entry.steps for event in step.events]
    terms = [term for event in events if isinstance(event, Confronted) for term in event.attack + event.defense]
    moves = [move for name in named("record") for move in read_record(read(name)).moves]
    assert set(map(type, events)) == set(get_args(Event))
    assert {term.kind for term in terms} == set(get_args(TermKind))
    assert {entry.correction.kind for entry in entries if entry.correction} == {
        "undo",
        "redo",
        "correct",
        *get_args(RulingKind),
    }
    assert set(map(type, moves)) == set(get_args(Move))
    assert any(log.line.result for log in logs) and any(log.erased for log in logs)
    assert sorted(EXPECTED) == named("log") + named("receipt") + named("record")


@pytest.mark.parametrize("name", named("log"))
def test_a_log_verifies_and_imports_with_its_history(club, name):
    expected = EXPECTED[name]
    assert "verified log" in run("verify", GOLDEN / name, "--fingerprint", expected["signer"])
    game = imported(club, name)
    assert (game.head, game.version, game.moves) == (expected["head"], expected["entries"], expected["moves"])
    assert (game.imported_signer, game.imported_entries) == (expected["signer"], expected["entries"])
    assert verify_log(export_log(game)).names == expected["names"]
    assert export_log(game).splitlines()[:-1] == read(name).splitlines()[:-1]
    for page in "", "audit/", "disputes/", "disputes/compare/":
        assert club.client("player").get(game.get_absolute_url() + page).status_code == 200


@pytest.mark.parametrize("name", named("receipt"))
def test_a_receipt_verifies_against_its_log(name):
    expected, receipt = EXPECTED[name], read_receipt(read(name))
    assert (receipt.entries, receipt.seat) == (expected["entries"], expected["seat"])
    assert [[each.rank, each.circle] for each in receipt.result] == expected["result"]
    assert "verified receipt" in run("verify", GOLDEN / name, GOLDEN / expected["log"])


@pytest.mark.parametrize("name", named("record"))
def test_a_record_checks_and_imports_as_the_game_of_its_log(club, name):
    expected, checked = EXPECTED[name], json.loads(run("check", "--json", GOLDEN / name))
    assert [[each["rank"], each["circle"]] for each in checked["players"]] == expected["result"]
    assert ([each["box"] for each in checked["players"]], checked["trash"]) == (expected["boxes"], expected["trash"])
    game, line = imported(club, name), verify_log(read(expected["log"])).line
    assert reading.record_of(game) == read_record(read(name))
    assert [step.events for step in tables.line(game).steps] == [step.events for step in line.steps]
    assert [structs.asdict(seat.box) for seat in line.table().seats] == expected["boxes"]
