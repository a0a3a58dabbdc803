"""The two halves of test_changing_the_rules.py, each run in a process of its own on one installation."""

# ruff: noqa: E402 - models need Django set up first
import json
import sys
from pathlib import Path

import django

django.setup()

from click.testing import CliRunner
from msgspec import structs

from games.engine.bots.simulate import simulate
from games.engine.log.history import History
from games.engine.rules.events import Confronted
from games.engine.rules.moves import Penalty
from games.engine.rules.options import Options
from games.engine.rules.record import play_through, read_record, write_record
from games.leagues.models import League
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import reading, tables
from games.store.service.append import Request
from games.store.service.callers import COMMAND_LINE
from games.store.service.starting import start_game
from replays.rulings.edits import CorrectSetup, InsertMove, SeatedPlayer
from replays.rulings.proposal import make_ruling
from slamopolis.cli import main

GOLDEN = Path(__file__).parent / "log/golden"
EXPECTED = json.loads((GOLDEN / "expected.json").read_bytes())
FILES = {"logs": sorted(GOLDEN.glob("log-*")), "records": sorted(GOLDEN.glob("record-*"))}


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def adds_nothing(league, *files):
    stored = set(Game.objects.values_list("pk", "head"))
    run("import", league, *files)
    assert set(Game.objects.values_list("pk", "head")) == stored


def defender_points(game):
    events = [event for step in tables.line(game).steps for event in step.events if isinstance(event, Confronted)]
    return {term.points for event in events for term in event.defense if term.kind == "point"}


def before():
    # With no date, this one is known again by nothing but the digest that was stored with it.
    undated = json.loads((GOLDEN / "record-1-played.json").read_bytes())
    del undated["played_at"]
    Path("undated.json").write_text(json.dumps(undated))
    run("import", "--create", "undated", "undated.json")
    for league, files in FILES.items():
        run("import", "--create", league, *files)
        run("export", league, "--out", f"{league}-before")


def old_files_keep_their_meaning():
    run("verify", *FILES["logs"], *GOLDEN.glob("receipt-*"))
    for file in FILES["records"]:
        players = json.loads(run("check", "--json", file))["players"]
        assert [[each["rank"], each["circle"]] for each in players] == EXPECTED[file.name]["result"]
        assert [each["box"] for each in players] == EXPECTED[file.name]["boxes"]
    adds_nothing("undated", "undated.json")
    for league, files in FILES.items():
        adds_nothing(league, *files)
        adds_nothing(league, f"{league}-before")


def snapshots_are_made_again(game):
    assert not any(bytes(each.state).startswith(tables.SHAPE) for each in game.snapshots.all())
    for moves in 70, game.moves:
        table = tables.table_at(game, moves)
        assert table.slams == sum(seat.box.base_slams for seat in table.seats) > 0
    assert [bytes(each.state).startswith(tables.SHAPE) for each in game.snapshots.all()] == [True, True]


def rulings_keep_the_version(game):
    """Seating another player decides every move again."""
    players = [
        SeatedPlayer(*each) for each in zip(game.player_ids, ["Newcomer", *reading.names(game)[1:]], strict=True)
    ]
    for edit in InsertMove(Penalty("p1", 1)), CorrectSetup(players, game.tube_size):
        make_ruling(game, Request(COMMAND_LINE, game.version), [edit], "Seen by the referee", [])
    assert repository.entries(game)[-1].setup.rules == 1
    assert (defender_points(game), tables.table_at(game).rules.version) == ({1}, 1)
    assert [seat.circle for seat in game.seats.all()] == [11, 8, 3]

    history, (*rows, last) = History(), repository.rows(game)
    for row in rows:
        history.add(row.body, row.hash)
    forged = repository.row_of(repository.entries(game)[-1], body=last.body.replace(b'"rules":1', b'"rules":2'))
    try:
        history.add(forged.body, forged.hash)
    except Exception as error:
        assert "changes the game's rules version" in str(error)
    else:
        raise AssertionError("a ruling changed the rules version")


def exports_are_the_same_games():
    for league in FILES:
        run("export", league, "--out", league)
        records = sorted(Path(league).glob("records/*"))
        run("verify", *Path(league).glob("logs/*"))
        run("check", *records)
        assert {read_record(file.read_bytes()).rules for file in records} == {1}
        adds_nothing(league, league)
        adds_nothing(league, *records)


def new_games_take_the_new_rules():
    started = start_game(League.objects.get(slug="records"), COMMAND_LINE, ["Ada", "Bo"], 30)
    assert tables.table_at(started).rules.version == reading.record_of(started).rules == 2

    record = simulate(1, options=Options(chill_earns_slam=False))
    Path("new.json").write_bytes(write_record(record))
    run("import", "--create", "new", "new.json")
    game = Game.objects.get(league__slug="new")
    assert (defender_points(game), game.options.chill_earns_slam) == ({2}, False)
    assert tables.table_at(game) == play_through(reading.record_of(game))
    adds_nothing("new", "new.json")

    # The same moves under another version, or another value of the new option, are another game.
    opening = structs.replace(record, moves=record.moves[:1])
    for count, change in enumerate([{}, {"rules": 1}, {"options": Options()}], 2):
        Path("other.json").write_bytes(write_record(structs.replace(opening, **change)))
        run("import", "new", "other.json")
        assert game.league.games.count() == count


def after():
    run("verify", "--all")
    old_files_keep_their_meaning()
    for game in Game.objects.filter(league__slug__in=FILES, moves=180):
        snapshots_are_made_again(game)
        rulings_keep_the_version(game)
    assert Game.objects.filter(moves=181).count() == 2
    exports_are_the_same_games()
    run("verify", *Path("logs").glob("logs/*"), *GOLDEN.glob("receipt-1-played.json"))
    new_games_take_the_new_rules()
    run("verify", "--all")


{"before": before, "after": after}[sys.argv[1]]()
