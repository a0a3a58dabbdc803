import gzip
import os
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from games.scoring import runtime

ROOT = Path(__file__).parents[2]
PACKAGES = ("slamopolis", "games", "replays", "analytics")


def test_the_wheel_holds_every_file_of_the_packages(tmp_path, fetched_runtime):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    source = {
        path.relative_to(ROOT).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == source
    assert runtime.path_of("pyodide.asm.wasm").relative_to(ROOT).as_posix() in source


def test_a_wheel_is_built_without_npm_and_says_what_it_lacks(tmp_path):
    scripts = ["games/scoring/runtime.py", "games/scoring/compile_stdlib.mjs"]
    for name in ("pyproject.toml", "README.md", "hatch_build.py", *scripts):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    built = subprocess.run(build, cwd=tmp_path, env={"PATH": ""}, check=True, capture_output=True, text=True)
    assert "npm is not installed" in built.stderr and list(tmp_path.glob("dist/*.whl"))


def test_what_pyodide_loads_at_its_start_comes_compiled(fetched_runtime):
    with gzip.open(runtime.path_of("python_stdlib.zip")) as packed, ZipFile(BytesIO(packed.read())) as stdlib:
        names = set(stdlib.namelist())
    assert {"typing.pyc", "pyodide/webloop.pyc", "uuid.pyc", "csv.py"} <= names and "typing.py" not in names


def test_a_node_that_cannot_run_pyodide_leaves_the_library_as_it_was(tmp_path):
    files = {"pyodide.mjs": b"throw new Error('too old');", "python_stdlib.zip": b"plain"}
    assert runtime._compiled_stdlib(files, tmp_path) == b"plain"


@pytest.mark.parametrize(
    ("script", "error"), [("echo other > pyodide.tgz", runtime.WrongHash), ("exit 1", runtime.Unavailable)]
)
def test_nothing_is_kept_of_a_failed_or_altered_download(tmp_path, monkeypatch, script, error):
    (tmp_path / "npm").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "npm").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(error):
        runtime.fetch(tmp_path / "pyodide")
    assert not (tmp_path / "pyodide").exists()
