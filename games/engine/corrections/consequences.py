"""What follows from a revision's edits, once every later move is decided again."""

from typing import Literal, NamedTuple

from msgspec import Struct

from games.engine.corrections.changes import Changes, DecidedMove
from games.engine.corrections.kinds import title_of
from games.engine.corrections.revision import Revision
from games.engine.rules.moves import Move
from games.engine.rules.narration import Arithmetic


class EditedMove(Struct):
    """`number` counts as edited, or as recorded for a move that is removed. `kaps` says each value that changes."""

    how: Literal["changed", "inserted", "removed"]
    step: str
    number: int
    before: str | None
    after: str | None
    kaps: list[str] = []


class ChangedConfrontation(Struct):
    step: str
    number: int
    before: Arithmetic
    after: Arithmetic
    winner_changes: bool


class IllegalStep(Struct):
    step: str
    number: int
    move: Move
    words: str
    code: str
    message: str


class Consequences(NamedTuple):
    """Each illegal move is judged as if those before it were removed."""

    edited: list[EditedMove]
    confrontations: list[ChangedConfrontation]
    confrontations_removed: int
    illegal: list[IllegalStep]


def consequences(recorded: Revision, revised: Revision) -> Consequences:
    was = {decided.key: decided for decided in recorded.decided(revised.kept)}
    now = revised.decided(revised.kept)
    return Consequences(
        _edited(revised.changes_from(recorded), was, now),
        [changed for decided in now if (changed := _confrontation(was.get(decided.key), decided))],
        sum(bool(decided.sums) for key, decided in was.items() if key not in revised.positions),
        _illegal(was, now, revised),
    )


def _edited(changes: Changes, was: dict[str, DecidedMove], now: list[DecidedMove]) -> list[EditedMove]:
    staying = {decided.key for decided in now}
    edited = [
        EditedMove("removed", key, decided.number, decided.words, None)
        for key, decided in was.items()
        if key not in staying
    ]
    for new in now:
        if not (old := was.get(new.key)) or old.move != new.move:
            words = old.words if old else None, words_for(new, was)
            edited.append(
                EditedMove("changed" if old else "inserted", new.key, new.number, *words, changes.between(old, new))
            )
    return sorted(edited, key=lambda each: (each.how == "removed", each.number))


def _confrontation(old: DecidedMove | None, new: DecidedMove) -> ChangedConfrontation | None:
    if not (old and old.sums and new.sums) or _figures(old.sums) == _figures(new.sums):
        return None
    return ChangedConfrontation(new.key, new.number, old.sums, new.sums, old.sums.winner != new.sums.winner)


def _figures(sums: Arithmetic) -> object:
    return sums.winner, [[(term.kind, term.kap, term.points) for term in side.terms] for side in sums.sides]


def _illegal(was: dict[str, DecidedMove], now: list[DecidedMove], revised: Revision) -> list[IllegalStep]:
    return [
        IllegalStep(
            decided.key,
            decided.number,
            decided.move,
            words_for(decided, was),
            refusal.code,
            refusal.message(revised.names),
        )
        for decided in now
        if (refusal := decided.refusal)
    ]


def words_for(decided: DecidedMove, recorded: dict[str, DecidedMove]) -> str:
    """An illegal move has no events to tell, so it goes by what it was when it was recorded."""
    old = recorded.get(decided.key)
    return decided.words or (old.words if old and old.move == decided.move else f"{title_of(decided.move)}.")
