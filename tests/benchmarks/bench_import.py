"""Import and export from file to file, as the commands run them."""

import os
import time
from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction

from games.common.downloads import as_csv, as_xlsx
from games.engine.bots.simulate import season
from games.engine.log.entries import Actor
from games.engine.rules.moves import Concede
from games.engine.rules.record import Record, RecordPlayer, write_record
from games.leagues.models import League
from games.store.service.callers import COMMAND_LINE
from replays.receipts import signing_off
from slamopolis.transfer.export import Export, write_folder
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
from tests.support.timing import transactions

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
pytestmark = pytest.mark.django_db(transaction=True)


def timed_import(league, path):
    start = time.perf_counter()
    with transactions() as times:
        assert not run_import(league, COMMAND_LINE, [InputPath(path.name, path)], ImportOptions()).problems
    return f"{time.perf_counter() - start:.2f} s (longest transaction {max(times):.2f} s)"


def test_records_and_logs(club, tmp_path, report):
    (records := tmp_path / "records").mkdir()
    for number, record in enumerate(season(GAMES, "import")):
        (records / f"{number}.json").write_bytes(write_record(record))
    report(f"{GAMES:,} records: {timed_import(club.league, records)}; again: {timed_import(club.league, records)}")
    start = time.perf_counter()
    write_folder(Export(club.league), tmp_path / "out", lambda share: None)
    report(f"export: {time.perf_counter() - start:.2f} s")
    report(f"verifying that export and knowing it again: {timed_import(club.league, tmp_path / 'out')}")


def test_publishing_many_records(club, tmp_path, report):
    """The last transaction's work goes by games and seats, not by moves, so short games stand for long ones."""
    (records := tmp_path / "records").mkdir()
    for number in range(games := 10 * GAMES):
        players = [RecordPlayer(f"p{seat}", f"Player {(number + seat) % 99}") for seat in (1, 2, 3, 4)]
        moves = [Concede(player.id) for player in players[1:]]
        played_at = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=number)
        record = Record(format="slamopolis/1", played_at=played_at, tube_size=10, players=players, moves=moves)
        (records / f"{number}.json").write_bytes(write_record(record))
    report(f"{games:,} short records: {timed_import(club.league, records)}")


def test_publishing_a_league_whose_games_are_all_signed_off(club, tmp_path, report):
    with transaction.atomic():
        for record in season(GAMES, "signed"):
            game = club.store(record)
            for status in signing_off.seat_statuses(game):
                signing_off._sign_off(game, status, game.version, Actor("account"), by_link=True)
        write_folder(Export(club.league), tmp_path / "out", lambda share: None)
        transaction.set_rollback(True)
    report(f"{GAMES:,} games with their receipts: {timed_import(club.league, tmp_path / 'out')}")


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_results_sheet(tmp_path, report, write):
    league, games = League.objects.create(slug="sheets", name="Sheets"), 10 * GAMES
    rows = [
        [game, "2025-01-02", f"Player {(game + seat) % 99}", seat] for game in range(games) for seat in (1, 2, 3, 4)
    ]
    (sheet := tmp_path / "results").write_bytes(write(["game", "date", "player", "rank"], rows))
    report(f"{games:,} results: {timed_import(league, sheet)}; again: {timed_import(league, sheet)}")
