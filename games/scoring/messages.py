"""What the entry page asks and is answered. A stored game and the practice table both speak this."""

from typing import Annotated, Protocol

from msgspec import Meta, Struct

from games.catalogue.picker import Offer
from games.engine.display.previews import Preview
from games.engine.display.prompts import Prompt
from games.engine.display.scene import Scene
from games.engine.display.steps import Told
from games.engine.rules.kaps import Role
from games.engine.rules.moves import Move, Play

MOST_MOVES = 16
MOST_MEMO = 400_000
RECENT = 12

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Ask(Struct, tag_field="ask", forbid_unknown_fields=True, kw_only=True):
    """`version` is the one on the page. `memo` is whatever the latest screen carried."""

    version: Count
    memo: Annotated[str, Meta(max_length=MOST_MEMO)] = ""


class Write(Ask, kw_only=True):
    key: Annotated[str, Meta(min_length=1, max_length=255)]


class Record(Write, tag="record"):
    moves: Annotated[list[Move], Meta(min_length=1, max_length=MOST_MOVES)]


class Undo(Write, tag="undo"):
    to: Count | None = None


class Redo(Write, tag="redo"):
    pass


class Look(Ask, tag="look"):
    pass


class Try(Ask, tag="preview"):
    move: Move


class Pick(Ask, tag="offers"):
    seat: Annotated[int, Meta(ge=0, le=3)]


AnyAsk = Record | Undo | Redo | Look | Try | Pick


class Coach(Struct):
    """What the practice table adds: a hint, how the learner's next slam falls, and a bot's side of a confrontation."""

    hint: str
    flips: list[Offer]
    battle_flips: list[str]
    plays: dict[Role, Play]


class Screen(Struct, omit_defaults=True):
    """`news` is what happened since the version asked with. `lines` replace those of their number and later."""

    version: int
    moves: int
    ids: list[str]
    scene: Scene
    prompt: Prompt | None
    lines: list[Told]
    news: list[str]
    changed: list[str]
    undo: bool
    redo: bool
    closed: str = ""  # why nothing can be entered
    coach: Coach | None = None
    memo: str = ""


class Picker(Struct):
    offers: list[Offer]


class Desk(Protocol):
    def look(self, since: int) -> Screen: ...
    def record(self, ask: Record) -> Screen: ...
    def undo(self, ask: Undo) -> Screen: ...
    def redo(self, ask: Redo) -> Screen: ...
    def preview(self, move: Move) -> Preview: ...
    def picker(self, seat: int) -> Picker: ...


def answer(desk: Desk, ask: AnyAsk) -> Screen | Preview | Picker:
    match ask:
        case Record():
            return desk.record(ask)
        case Undo():
            return desk.undo(ask)
        case Redo():
            return desk.redo(ask)
        case Look():
            return desk.look(ask.version)
        case Try():
            return desk.preview(ask.move)
        case Pick():
            return desk.picker(ask.seat)
