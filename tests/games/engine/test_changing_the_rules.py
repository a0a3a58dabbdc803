"""The recipe in docs/architecture.md, applied to a copy of the source and run on games that were stored before it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]


def apply_recipe(source):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    recipe = page.partition("## Changing the rules")[2].partition("\n## ")[0]
    hunks = re.findall(r"^--- (\S+)\n((?:(?!--- )[-+ ].*\n)+)", recipe, re.MULTILINE)
    assert len(hunks) == 7
    for name, hunk in hunks:
        old, new = ("\n".join(line[1:] for line in hunk.splitlines() if line[0] != other) for other in "+-")
        text = (source / name).read_text("utf-8")
        assert text.count(old) == 1, f"the recipe no longer fits {name}"
        (source / name).write_text(text.replace(old, new), "utf-8")


def run(stage, source, folder):
    env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    env |= {"PYTHONPATH": str(source), "SLAMOPOLIS_DATA": str(folder / "data")}
    env |= {"DJANGO_SETTINGS_MODULE": "slamopolis.settings"}
    script = Path(__file__).with_name("around_a_change.py")
    done = subprocess.run([sys.executable, "-P", script, stage], env=env, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_old_games_outlive_a_new_option_a_corrected_rule_and_a_new_field(tmp_path):
    changed = tmp_path / "source"
    for package in "slamopolis", "games", "replays", "analytics":
        shutil.copytree(ROOT / package, changed / package)
    apply_recipe(changed)
    run("before", ROOT, tmp_path)
    run("after", changed, tmp_path)
