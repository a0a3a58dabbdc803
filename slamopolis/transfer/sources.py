"""The files of an import, whether given singly, in folders or in zips. What a file holds tells its kind."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from uuid import UUID

from games.engine.log.logfile import MAX_LOG_BYTES
from slamopolis.transfer import layout
from slamopolis.transfer.report import BadFile, ImportReport

MAX_ZIP_FILES = 100_000
MAX_ZIP_UNPACKED = 4 * 2**30
_WANTED = {".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}
_FORMAT = re.compile(rb'"format"\s*:\s*"(slamopolis[a-z-]*)/')
_ENTRY = re.compile(rb'\W*"(entry|hash)"\s*:')
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*\{)')
_ZIP64_END = 98  # bytes
ZIP_MAGIC = b"PK\x03\x04"
# zipfile raises RuntimeError for a password, and NotImplementedError (one too) for features that it lacks.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)


class Kind(Enum):
    LEAGUE = auto()
    LOG = auto()
    RECORD = auto()
    SHEET = auto()
    SECTION = auto()
    ATTACHMENT = auto()


_BY_FORMAT = {b"slamopolis": Kind.RECORD, b"slamopolis-league": Kind.LEAGUE, b"slamopolis-section": Kind.SECTION}


class InputPath(NamedTuple):
    """A file or folder, and what its owner calls it."""

    name: str
    path: Path


@dataclass
class Source:
    name: str
    open: Callable[[], IO[bytes]]
    size: int = 0  # where it is known beforehand

    @property
    def base(self) -> str:
        return re.split(r"[/\\]", self.name)[-1]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.base).suffix.lower()

    @property
    def game(self) -> UUID | None:
        """The game that an export named this file after."""
        named = layout.game_of(self.base)
        return named[1] if named else None

    def read(self, limit: int) -> bytes:
        """Reads one byte past the limit at most, which is enough for a reader to refuse the file."""
        with _readable(), self.open() as file:
            return file.read(limit + 1)

    def read_within(self, limit: int) -> bytes:
        """For a limit so high that a file past it must be refused unread."""
        if self.size > limit or len(content := self.read(limit)) > limit:
            raise BadFile(f"is larger than the limit of {limit // 2**20} MB")
        return content


Sources = dict[Kind, list[Source]]


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadFile(f"cannot be read: {error.strerror or error}") from None
    except BadFile:
        raise
    except (*ZIP_ERRORS, ValueError) as error:
        raise BadFile(f"cannot be unpacked: it is damaged, or has a password ({error})") from None


def gather(paths: Iterable[InputPath], report: ImportReport, closing: ExitStack) -> Sources:
    found: Sources = {kind: [] for kind in Kind}
    for each in paths:
        sources: list[Source] = []
        with reporting(each.name, report), _readable():
            sources = _within(each, report, closing)
        for source in sources:
            with reporting(source.name, report):
                found[_kind_of(source)].append(source)
    for kind in (Kind.LOG, Kind.RECORD):
        found[kind].sort(key=lambda source: (layout.game_of(source.base) or (0,))[0])
    return found


@contextmanager
def reporting(name: str, report: ImportReport) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        report.problem("unreadable", f"{name} {error}")


def _within(given: InputPath, report: ImportReport, closing: ExitStack) -> list[Source]:
    name, path = given
    if path.is_dir():
        return _wanted(name, [_on_disk(file.relative_to(path).as_posix(), file) for file in _files_below(path)], report)
    source = _on_disk(name, path)
    if not path.is_file():  # a pipe, which can be read only once
        return [Source(name, partial(io.BytesIO, source.read(MAX_LOG_BYTES)))]
    if source.suffix in _WANTED or not source.read(len(ZIP_MAGIC)).startswith(ZIP_MAGIC):
        return [source]
    archive = closing.enter_context(open_zip(closing.enter_context(_opened(path)), MAX_ZIP_FILES, MAX_ZIP_UNPACKED))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a spreadsheet is a zip too
        return [source]
    members = [each for each in archive.infolist() if not each.filename.endswith("/")]
    return _wanted(
        name, [Source(each.filename, partial(archive.open, each), each.file_size) for each in members], report
    )


def _on_disk(name: str, path: Path) -> Source:
    return Source(name, partial(_opened, path), path.stat().st_size)


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _files_below(folder: Path) -> Iterator[Path]:
    """`rglob` would pass over a folder that cannot be read, and so import only a part."""
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink() and not entry.name.startswith("."):
            yield from _files_below(entry)
        elif entry.is_file():
            yield entry


def open_zip(file: IO[bytes], most_files: int, most_bytes: int) -> zipfile.ZipFile:
    """zipfile never gives more of a member than its stated size, and inflates only as much as is asked for."""
    # zipfile reads the whole list of files before it can say how long that is. A long list's length is at the end.
    file.seek(max(0, file.seek(0, io.SEEK_END) - _ZIP64_END))
    end = file.read()
    stated = int.from_bytes(end[32:40], "little") if end.startswith(b"PK\x06\x06") else 0
    if stated > most_files or len(members := (archive := zipfile.ZipFile(file)).infolist()) > most_files:
        raise BadFile(f"holds more than the limit of {most_files:,} files")
    if sum(member.file_size for member in members) > most_bytes:
        raise BadFile(f"unpacks to more than the limit of {most_bytes // 2**20:,} MB")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise BadFile("is packed in an unusual way. Make it again as an ordinary zip")
    return archive


def _wanted(outer: str, files: list[Source], report: ImportReport) -> list[Source]:
    sources = []
    for source in sorted(files, key=lambda source: _in_natural_order(source.name)):
        inner, source.name = source.name, f"{outer.rstrip('/')}/{source.name}"
        if any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(inner).parts):
            continue
        if source.suffix in _WANTED or layout.ATTACHMENT.fullmatch(source.base):
            sources.append(source)
        else:
            report.note(f"{source.name} was left out: it is not named like a record, a log or a sheet.")
    if not sources:
        raise BadFile("holds no records, logs or sheets")
    return sources


def _in_natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())


def _kind_of(source: Source) -> Kind:
    if source.suffix not in _WANTED and layout.ATTACHMENT.fullmatch(source.base):
        return Kind.ATTACHMENT
    start = source.read(1024)
    if source.suffix not in (".json", ".jsonl") and not _JSON.match(start):
        return Kind.SHEET
    if _ENTRY.match(start):
        return Kind.LOG
    if stated := _FORMAT.search(start):
        return _BY_FORMAT.get(stated[1], Kind.LOG)
    return Kind.LOG if source.suffix == ".jsonl" else Kind.RECORD
