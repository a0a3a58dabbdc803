import pytest
from click.testing import CliRunner

from games.engine.rules.record import play_through, read_record
from slamopolis.cli import main


def simulate(out, *options):
    return CliRunner().invoke(main, ["simulate", "--out", str(out), *options])


def contents(folder):
    return [file.read_bytes() for file in sorted(folder.iterdir())]


def test_it_writes_finished_games_oldest_first(tmp_path):
    result = simulate(tmp_path / "new" / "folder", "--games", "11", "--players", "3", "--tube-size", "12")
    records = [read_record(data) for data in contents(tmp_path / "new" / "folder")]
    assert result.exit_code == 0 and "11 simulated games" in result.stdout
    assert [(len(each.players), each.tube_size, play_through(each).finished) for each in records] == [
        (3, 12, True)
    ] * 11
    assert records == sorted(records, key=lambda record: record.played_at)


def test_the_seed_decides_the_files(tmp_path):
    for folder, seed in ("a", "5"), ("b", "5"), ("c", "6"):
        simulate(tmp_path / folder, "--games", "2", "--seed", seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


@pytest.mark.parametrize("options", [("--games", "0"), ("--players", "5"), ("--tube-size", "9")])
def test_a_value_out_of_range_is_named(tmp_path, options):
    result = simulate(tmp_path, *options)
    assert result.exit_code == 2 and options[0] in result.stderr


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = simulate(tmp_path / "file" / "games")
    assert result.exit_code == 2 and "cannot be written" in result.stderr
