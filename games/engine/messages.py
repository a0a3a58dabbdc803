"""What the entry page asks an `EntrySession`, and what it is answered."""

from typing import Annotated

from msgspec import Meta, Struct

from games.engine.corrections.correcting import CorrectionPreview, KapChoices
from games.engine.corrections.edits import MoveEdits
from games.engine.display.picker import Offer
from games.engine.display.previews import Preview
from games.engine.display.prompts import Prompt
from games.engine.display.scene import Face, Scene
from games.engine.log.entries import Aside, ZonedTime
from games.engine.rules.kaps import Id, Role
from games.engine.rules.moves import Move, Play

MOST_MOVES = 16
MOST_MEMO = 400_000

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Ask(Struct, tag_field="ask", forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """`version` is the one on the page. `memo` is whatever the latest screen carried."""

    version: Count
    memo: Annotated[str, Meta(max_length=MOST_MEMO)] = ""


class Write(Ask, kw_only=True):
    """Makes one entry. `at` is when it was entered, by the sender's own clock."""

    key: Annotated[str, Meta(min_length=1, max_length=255)]
    at: ZonedTime | None = None


class Record(Write, tag="record"):
    """With `automatic`, as always on the entry page, moves that need no decision follow by themselves."""

    moves: Annotated[list[Move], Meta(min_length=1, max_length=MOST_MOVES)]
    automatic: bool = False


class Undo(Write, tag="undo"):
    to: Count | None = None


class Redo(Write, tag="redo"):
    pass


class Correct(Write, tag="correct"):
    edits: MoveEdits


class TimeUp(Write, tag="time_up"):
    """The game's clock has run out on the phone."""


class SetAside(Write, tag="set_aside"):
    aside: Aside


class Look(Ask, tag="look"):
    pass


class Try(Ask, tag="preview"):
    move: Move


class Pick(Ask, tag="offers"):
    seat: Annotated[int, Meta(ge=0, le=3)]


class Earlier(Ask, tag="earlier"):
    """For the lines that come before move number `before`."""

    before: Count


class Inspect(Ask, tag="inspect"):
    """For what may have been meant in place of this Kap."""

    kap: Id
    move: Count | None = None


class TryCorrection(Ask, tag="try_correction"):
    """`move` is tried in place of the first move that the edits make illegal."""

    edits: MoveEdits
    move: Move | None = None


AnyWrite = Record | Undo | Redo | Correct | TimeUp | SetAside
AnyAsk = AnyWrite | Look | Try | Pick | Earlier | Inspect | TryCorrection


class Hint(Ask, tag="hint"):
    """For the analyst's move. It is no part of `AnyAsk`, so a league's game cannot be asked for one."""


PracticeAsk = AnyAsk | Hint


class Suggestion(Struct):
    """`moves` play it, and are none when it is a slam."""

    text: str
    kaps: list[Face]
    moves: list[Move]


class Coach(Struct):
    """What the practice table adds: a lesson, how the learner's next slam falls, and a bot's play if one is due."""

    seat: int  # the learner's
    hint: str
    flips: list[Offer]
    battle_flips: list[str]
    plays: dict[Role, Play]


class MoveLine(Struct):
    """A move in words. Moves are counted from 1."""

    move: int
    text: str
    kaps: list[Face]


class Screen(Struct, omit_defaults=True):
    """`news` is what happened since the version asked with. `lines` replace those of their number and later."""

    version: int
    moves: int
    ids: list[str]
    scene: Scene
    prompt: Prompt | None
    lines: list[MoveLine]
    news: list[str]
    changed: list[str]
    undo: bool
    redo: bool
    undo_call: bool = False  # the last move is the call of time, and may be taken back
    back: tuple[int, int] | None = None  # the fewest and the most moves that "Back to here" can keep
    closed: str = ""  # why nothing can be entered
    coach: Coach | None = None
    memo: str = ""


class Picker(Struct):
    offers: list[Offer]


class MoveLines(Struct):
    lines: list[MoveLine]


Answer = Screen | Preview | Picker | MoveLines | KapChoices | CorrectionPreview
