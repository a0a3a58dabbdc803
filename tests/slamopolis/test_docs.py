"""The manual keeps up with the product."""

import re
from pathlib import Path

import click
import pytest

from slamopolis import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", cli.SUBCOMMANDS)
def test_every_command_and_option_is_documented(name):
    row = next(line for line in (ROOT / "docs/commands.md").read_text().splitlines() if line.startswith(f"| `{name}"))
    options = [each for each in cli.main.get_command(None, name).params if isinstance(each, click.Option)]
    assert [option.opts[0] for option in options if not option.hidden and option.opts[0] not in row] == []


def test_every_setting_is_documented():
    read = set(re.findall(r'env\.\w+\("(\w+)"', (ROOT / "slamopolis/settings.py").read_text()))
    assert [name for name in read | {"SLAMOPOLIS_DATA"} if name not in (ROOT / "docs/settings.md").read_text()] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
        assert [target for target in targets if not (page.parent / target).exists()] == [], page.name
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []
