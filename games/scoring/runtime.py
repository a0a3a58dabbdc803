"""Fetches the Python runtime that phones run the engine on: Pyodide from npm, and msgspec's build for it from PyPI.

The build hook runs this file before anything is installed, so it uses the standard library alone.
"""

import gzip
import shutil
import subprocess
import sys
import tarfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

PYODIDE = "pyodide@314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
MSGSPEC = ("msgspec==0.23.0", "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
MSGSPEC_SHA256 = "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"

FILES = (*PYODIDE_FILES, "msgspec.whl")
COMPILER = Path(__file__).with_name("compile_stdlib.mjs")
VERSION = sha256(f"{PYODIDE_SHA256} {MSGSPEC_SHA256} {COMPILER.read_text()}".encode()).hexdigest()[:12]
FOLDER = Path(__file__).with_name("pyodide")
PATIENCE = 300  # seconds for each download


class Unavailable(Exception):
    """A client is missing, or could not reach its registry."""


class WrongHash(Exception):
    pass


def path_of(name: str, folder: Path = FOLDER) -> Path:
    """Files are kept as they are sent, compressed."""
    return folder / VERSION / f"{name}.gz"


def is_fetched(folder: Path = FOLDER) -> bool:
    return all(path_of(name, folder).is_file() for name in FILES)


def fetch(folder: Path = FOLDER) -> None:
    """Leaves `folder` as it was unless both parts arrive and match their hashes."""
    if is_fetched(folder):
        return
    if not (npm := shutil.which("npm")):
        raise Unavailable("npm is not installed")
    pyodide = [npm, "pack", "--ignore-scripts", "--fetch-retries=1", PYODIDE]
    msgspec = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:", *MSGSPEC]
    with TemporaryDirectory() as scratch:
        with tarfile.open(_download("npm", pyodide, Path(scratch, "npm"), PYODIDE_SHA256)) as package:
            files = {name: package.extractfile(f"package/{name}").read() for name in PYODIDE_FILES}  # type: ignore[union-attr]
        files["python_stdlib.zip"] = _compiled_stdlib(files, Path(scratch))
        files["msgspec.whl"] = _download("pip", msgspec, Path(scratch, "pip"), MSGSPEC_SHA256).read_bytes()
    shutil.rmtree(folder, ignore_errors=True)
    draft = folder / "draft"
    draft.mkdir(parents=True)
    for name, content in files.items():
        (draft / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))
    draft.rename(folder / VERSION)


def _compiled_stdlib(files: dict[str, bytes], folder: Path) -> bytes:
    """It halves the time that a phone takes to start. A Node that is too old for Pyodide leaves it as it was."""
    for name, content in files.items():
        (folder / name).write_bytes(content)
    try:
        subprocess.run(["node", COMPILER], cwd=folder, check=True, capture_output=True, timeout=PATIENCE)
    except (OSError, subprocess.SubprocessError):
        return files["python_stdlib.zip"]
    return (folder / "python_stdlib.zip").read_bytes()


def _download(client: str, command: list[str], folder: Path, pinned: str) -> Path:
    folder.mkdir()
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"{client} failed: {' '.join(error.stderr.split())[:300]}") from None
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{client} took more than {PATIENCE} seconds") from None
    [file] = folder.iterdir()
    if sha256(file.read_bytes()).hexdigest() != pinned:
        raise WrongHash(f"{file.name} is not the file that this release was made with: its hash differs.")
    return file
