"""The files of an exported league, as `export` writes them and `import` knows them again."""

import re
from hashlib import sha256
from typing import Annotated, Any, Literal
from uuid import UUID

from msgspec import Meta, Raw, Struct

from games.catalogue.section import SECTION as KAPS
from games.engine.rules.options import Options
from games.leagues.names import MAX_NAME
from games.leagues.sections import Section
from games.people.leagues import time_zones
from games.seasons.section import SECTION as SEASONS
from replays.disputes.export import SECTION as DISPUTES
from replays.receipts.export import SECTION as SIGN_OFFS
from slamopolis.sharing.times import SECTION as NIGHT_TIMES

SECTIONS: dict[str, Section[Any]] = {each.name: each for each in (DISPUTES, KAPS, SEASONS, SIGN_OFFS, NIGHT_TIMES)}
LEAGUE_FILE = "league.json"
FOLDERS = ("records", "logs", "sections", "files", "sheets")
MAX_PLAYERS = 20_000
MAX_SECTION_BYTES = 256 * 2**20

_GAME_FILE = re.compile(r"(\d{6,12})-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl?")
ATTACHMENT = re.compile(r"[0-9a-f]{64}\.\w{1,8}")

Name = Annotated[str, Meta(max_length=MAX_NAME)]


class ExportedPlayer(Struct, omit_defaults=True):
    id: UUID
    name: Name
    email: Annotated[str, Meta(max_length=254, pattern=r"^[^\x00\r\n]*$")] = ""
    merged_into: UUID | None = None
    merged_through: UUID | None = None
    erased: bool = False
    short_name: Name = ""


class LeagueFile(Struct):
    format: Literal["slamopolis-league/1"]
    slug: str
    name: Name
    time_zone: str
    options: Options
    public: bool
    hide_live: bool
    simulated: bool
    games: int
    sheets: dict[str, str]  # digests by file name: an unchanged sheet only repeats what the other files hold
    players: Annotated[list[ExportedPlayer], Meta(max_length=MAX_PLAYERS)]
    corrections_need_referee: bool = False

    def __post_init__(self) -> None:
        if self.time_zone not in time_zones():
            raise ValueError("That time zone is not known here - at `$.time_zone`")


class SectionFile(Struct):
    format: Literal["slamopolis-section/1"]
    section: str
    data: Raw


def game_stem(number: int, game: UUID) -> str:
    """The number keeps games that were played at the same moment in their order."""
    return f"{number:06}-{game}"


def game_of(file_name: str) -> tuple[int, UUID] | None:
    found = _GAME_FILE.fullmatch(file_name)
    return (int(found[1]), UUID(found[2])) if found else None


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()
