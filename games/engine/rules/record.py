"""One game as one JSON file: reading, writing and playing it through."""

import codecs
import json
import re
from datetime import datetime
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from games.engine.rules.decide import play
from games.engine.rules.kaps import Id, Shape
from games.engine.rules.moves import Move
from games.engine.rules.options import VERSIONS, Options, TubeSize
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table

MAX_BYTES = 16 * 1024 * 1024
MAX_MOVES = 50_000

T = TypeVar("T")


class Malformed(ValueError):
    """A fault of shape, as against a move that the rules refuse."""


class IllegalMove(Exception):
    def __init__(self, number: int, refusal: Refusal, names: list[str]) -> None:
        self.number, self.refusal, self.message = number, refusal, refusal.message(names)
        super().__init__(f"move {number}: {self.message}")


class RecordPlayer(Shape, frozen=True):
    id: Id
    name: Annotated[str, Meta(max_length=200)]


class Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    format: Literal["slamopolis/1"]
    rules: int = 1
    played_at: datetime | UnsetType = UNSET
    simulated: bool | UnsetType = UNSET
    void: bool | UnsetType = UNSET
    tube_size: TubeSize
    players: Annotated[list[RecordPlayer], Meta(min_length=2, max_length=4)]
    options: Options | UnsetType = UNSET
    moves: Annotated[list[Move], Meta(max_length=MAX_MOVES)]

    def __post_init__(self) -> None:
        if self.rules not in VERSIONS:
            raise ValueError(f"This program does not know rules version {self.rules} - at `$.rules`")
        if len(set(self.ids)) < len(self.players):
            raise ValueError("Two players have the same id - at `$.players`")
        if "\0" in "".join(self.ids + self.names):
            raise ValueError("A player's id or name has a NUL character - at `$.players`")
        if self.played_at and not 1900 <= self.played_at.year <= 2999:
            raise ValueError("The year must be from 1900 to 2999 - at `$.played_at`")

    @property
    def ids(self) -> list[str]:
        return [player.id for player in self.players]

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    def new_table(self) -> Table:
        return Table.new(self.ids, self.tube_size, self.options or Options(), VERSIONS[self.rules])


def decode(data: bytes, shape: type[T]) -> T:
    """Reads JSON from outside into `shape`, or says where it goes wrong."""
    if len(data) > MAX_BYTES:
        raise Malformed(f"it is larger than the limit of {MAX_BYTES // 2**20} MB")
    data = data.removeprefix(codecs.BOM_UTF8)
    _require_utf8(data)
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise Malformed(_with_move_number(str(error))) from None
    except msgspec.DecodeError as error:
        raise Malformed(_with_line_number(str(error), data)) from None
    except RecursionError:
        raise Malformed("it is nested too deeply") from None


def _require_utf8(data: bytes) -> None:
    if not data or data.isspace():
        raise Malformed("it is empty")
    if (encoding := json.detect_encoding(data)).startswith(("utf-16", "utf-32")):
        raise Malformed(f"it looks like {encoding[:6].upper()} text. Save it as UTF-8")
    try:
        data.decode()
    except UnicodeDecodeError as error:
        raise Malformed(f"line {_line_at(data, error.start)} is not UTF-8 text. Save the file as UTF-8") from None


def _line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def _with_move_number(problem: str) -> str:
    if f"<= {MAX_MOVES} - at `$.moves`" in problem:
        return f"it has more than the limit of {MAX_MOVES:,} moves"
    if len(problem) > 300:  # it quotes the file, so it can be as long as the file
        problem = f"{problem[:150]}…{problem[-150:]}"
    place = re.search(r"at `\$\.moves\[(\d+)\][^`]*`$", problem)
    return f"move {int(place[1]) + 1}: {problem}" if place else problem


def _with_line_number(problem: str, data: bytes) -> str:
    place = re.search(r"\(byte (\d+)\)", problem)
    return f"line {_line_at(data, int(place[1]) if place else len(data))}: {problem}"


def read_record(data: bytes) -> Record:
    return decode(data, Record)


def write_record(record: Record) -> bytes:
    """A move to a line, so that the file reads and diffs well."""
    head = msgspec.json.encode(msgspec.structs.replace(record, moves=[])).removesuffix(b"]}")
    return head + b",".join(b"\n " + msgspec.json.encode(move) for move in record.moves) + b"]}\n"


def play_through(record: Record) -> Table:
    table = record.new_table()
    for number, move in enumerate(record.moves, 1):
        try:
            play(table, move)
        except Refusal as refusal:
            raise IllegalMove(number, refusal, record.names) from None
    return table
