import codecs
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import CallTime, EndTurn
from games.engine.rules.record import MAX_BYTES, MAX_MOVES, play_through, write_record
from slamopolis.cli import main

GAME = simulate(1, tube_size=15)
LEGAL = write_record(GAME)
ILLEGAL = write_record(replace(GAME, moves=[EndTurn("p1")]))


@pytest.fixture
def check(tmp_path):
    def run(*contents, flags=("--json",)):
        files = [tmp_path / f"game{number}.json" for number in range(len(contents))]
        for file, data in zip(files, contents, strict=True):
            if data is not None:
                file.write_bytes(data)
        return CliRunner().invoke(main, ["check", *flags, *map(str, files)], catch_exceptions=False)

    return run


def test_a_legal_record_gives_the_final_table(check):
    result, table = check(LEGAL), play_through(GAME)
    verdict = json.loads(result.stdout)
    assert (result.exit_code, verdict["legal"], verdict["finished"], verdict["in_play"]) == (0, True, True, 0)
    assert [(each["rank"], each["circle"]) for each in verdict["players"]] == [
        (rank, len(seat.circle)) for rank, seat in zip(table.ranks, table.seats, strict=True)
    ]


def test_an_unfinished_record_is_legal_and_has_no_ranks(check):
    verdict = json.loads(check(write_record(replace(GAME, moves=GAME.moves[:5]))).stdout)
    assert verdict["legal"] and not verdict["finished"]
    assert [each["rank"] for each in verdict["players"]] == [None, None]


def test_an_illegal_move_is_numbered_coded_and_explained(check):
    verdict = json.loads(check(ILLEGAL).stdout)
    assert (verdict["legal"], verdict["move"], verdict["code"], verdict["rule"]) == (False, 1, "slam_due", "2.1")
    assert "game0.json" in verdict["message"] and GAME.names[0] in verdict["message"]


@pytest.mark.parametrize(
    "saved", [codecs.BOM_UTF8 + LEGAL, LEGAL.replace(b"\n", b"\r\n")], ids=["byte-order mark", "CRLF"]
)
def test_a_record_saved_on_windows_reads_the_same(check, saved):
    assert check(saved).stdout == check(LEGAL).stdout


NOT_RECORDS = {
    "UTF-16": (lambda: LEGAL.decode().encode("utf-16"), "UTF-16"),
    "UTF-16 without a mark": (lambda: LEGAL.decode().encode("utf-16-be"), "UTF-16"),
    "oversize": (lambda: LEGAL + b" " * MAX_BYTES, "16 MB"),
    "too long": (lambda: write_record(replace(GAME, moves=[CallTime()] * (MAX_MOVES + 1))), "50,000 moves"),
    "deep": (lambda: b'{"moves": [{"x": ' + b"[" * 100_000, "nested too deeply"),
    "cut short": (lambda: LEGAL[:200], "truncated"),
    "bad shape after an illegal move": (lambda: ILLEGAL.replace(b"}]}", b'},{"move":"x"}]}'), "move 2"),
    "missing": (lambda: None, "No such file"),
}


@pytest.mark.parametrize(("make", "cause"), NOT_RECORDS.values(), ids=NOT_RECORDS)
def test_what_is_not_a_record_is_named_with_the_cause(check, make, cause):
    result = check(make())
    verdict = json.loads(result.stdout)
    assert (result.exit_code, verdict["legal"], "move" in verdict) == (2, False, False)
    assert "game0.json" in verdict["message"] and cause in verdict["message"]


@pytest.mark.parametrize(
    ("files", "status"), [((LEGAL, LEGAL), 0), ((ILLEGAL, LEGAL), 1), ((b"[]", ILLEGAL, LEGAL), 2)], ids=["0", "1", "2"]
)
def test_each_file_gets_a_line_and_the_worst_sets_the_exit_status(check, files, status):
    result = check(*files)
    assert result.exit_code == status
    assert [json.loads(line)["legal"] for line in result.stdout.splitlines()] == [data == LEGAL for data in files]


def test_without_json_faults_go_to_standard_error(check):
    result = check(LEGAL, ILLEGAL, flags=())
    assert "game0.json: legal, finished" in result.stdout and "game1.json, move 1" in result.stderr


def test_checking_never_loads_django(tmp_path):
    (tmp_path / "game.json").write_bytes(LEGAL)
    script = "import sys; sys.modules['django'] = None; from slamopolis.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", script, "check", tmp_path / "game.json"], capture_output=True)
    assert result.returncode == 0, result.stderr
