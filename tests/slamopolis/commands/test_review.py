import json
import subprocess
import sys

import msgspec
from click.testing import CliRunner
from msgspec.structs import replace

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import EndTurn, Move
from games.engine.rules.record import play_through, read_record, write_record
from slamopolis.cli import main

GAME = read_record(write_record(simulate(2, tube_size=14)).replace(b'"p1"', b'"red"'))
WITHOUT_DJANGO = "import sys; sys.modules['django'] = None; from slamopolis.cli import main; main()"


def written(folder, *records):
    files = [folder / f"game{number}.json" for number in range(len(records))]
    for file, record in zip(files, records, strict=True):
        file.write_bytes(record if isinstance(record, bytes) else write_record(record))
    return [*map(str, files)]


def test_json_has_the_records_ids_and_legal_moves_and_is_the_same_in_every_process(tmp_path):
    arguments = ["review", *written(tmp_path, GAME), "--json"]
    printed = subprocess.run([sys.executable, "-c", WITHOUT_DJANGO, *arguments], capture_output=True, check=True).stdout
    assert CliRunner().invoke(main, arguments).stdout_bytes == printed
    found = json.loads(printed)
    assert [player["id"] for player in found["players"]] == ["red", "p2"]
    assert found["mistakes"] and all(-1 < player["luck"] < 1 and player["loss"] >= 0 for player in found["players"])
    for mistake in found["mistakes"]:
        assert mistake["player"] in GAME.ids and 0 < mistake["loss"] <= 1 and "{" not in mistake["why"]
        play_through(
            replace(GAME, moves=[*GAME.moves[: mistake["move"] - 1], msgspec.convert(mistake["better"], Move)])
        )


def test_the_text_names_the_players_and_what_was_better(tmp_path):
    result = CliRunner().invoke(main, ["review", *written(tmp_path, GAME, replace(GAME, moves=[]))])
    assert result.exit_code == 0
    assert f"  {GAME.names[0]}: start 50, own slams" in result.stdout and "  Better: " in result.stdout
    assert result.stdout.endswith("No mistake found.\n")


def test_a_bad_file_keeps_its_line_and_sets_the_status(tmp_path):
    files = written(tmp_path, replace(GAME, moves=[EndTurn("red")]), replace(GAME, moves=[]), b"{")
    result = CliRunner().invoke(main, ["review", "--json", *files])
    illegal, empty, malformed = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, illegal["move"], empty["mistakes"], malformed["legal"]) == (2, 1, [], False)
    assert "is not a game record" in result.stderr
    assert CliRunner().invoke(main, ["review", files[0]]).exit_code == 1
