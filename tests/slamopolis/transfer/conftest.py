import pytest
from msgspec import convert

from games.store.service.callers import COMMAND_LINE
from slamopolis.transfer.answers import AllAnswers
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath


@pytest.fixture
def bring(club, tmp_path):
    """Imports paths, and files given as `name_csv=content`, into the club's league."""

    def run(*paths, league=None, caller=COMMAND_LINE, dry_run=False, answers=None, **files):
        given = [InputPath(path.name, path) for path in paths]
        for name, content in files.items():
            path = tmp_path / ".".join(name.rsplit("_", 1))
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            given.append(InputPath(path.name, path))
        return run_import(
            league or club.league,
            caller,
            given,
            ImportOptions(dry_run=dry_run, answers=convert(answers or {}, AllAnswers)),
        )

    return run
