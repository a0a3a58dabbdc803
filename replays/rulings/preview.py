"""What a ruling would do, for the referee to see before confirming it."""

from typing import Literal

from msgspec import Struct

from games.engine.log.entries import Placed, RulingKind
from games.engine.rules.moves import Move
from games.engine.rules.narration import Arithmetic
from games.store.projector.projection import result_of
from replays.rulings.changes import Changes, DecidedMove
from replays.rulings.kinds import title_of
from replays.rulings.proposal import Proposal
from replays.rulings.revision import Revision


class RulingPlace(Struct):
    seat: int
    name: str
    rank: int | None
    circle: int | None


class RulingResult(Struct):
    status: Literal["playing", "finished", "void"]
    tube_size: int | None
    places: list[RulingPlace]

    @property
    def winners(self) -> list[str]:
        return sorted(place.name for place in self.places if place.rank == 1)


class EditedMove(Struct):
    """`number` counts as ruled, or as recorded for a move that is removed. `kaps` says each value that changes."""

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


class RulingPreview(Struct):
    """Each illegal move is judged as if those before it were removed, and `after` as if all of them were."""

    version: int
    kind: RulingKind
    edited: list[EditedMove]
    confrontations: list[ChangedConfrontation]
    confrontations_removed: int
    illegal: list[IllegalStep]
    before: RulingResult
    after: RulingResult
    winner_changes: bool
    left_unfinished: bool


def preview(proposal: Proposal) -> RulingPreview:
    recorded, ruled = proposal.recorded, proposal.ruled
    was = {decided.key: decided for decided in recorded.decided(ruled.kept)}
    now = ruled.decided(ruled.kept)
    before, after = result_in(recorded), result_in(ruled)
    return RulingPreview(
        proposal.version,
        proposal.kind,
        _edited(ruled.changes_from(recorded), was, now),
        [changed for decided in now if (changed := _confrontation(was.get(decided.key), decided))],
        sum(bool(decided.sums) for key, decided in was.items() if key not in ruled.positions),
        _illegal(was, now, ruled),
        before,
        after,
        winner_changes=before.winners != after.winners,
        left_unfinished=recorded.line.finished and after.status == "playing",
    )


def result_in(revision: Revision) -> RulingResult:
    table = revision.table_before(len(revision.items))
    result = revision.result or result_of(table)
    lines = result or [Placed(0, len(seat.circle)) for seat in table.seats]
    places = [
        RulingPlace(seat, name, line.rank if result and not revision.void else None, line.circle)
        for seat, (name, line) in enumerate(zip(revision.names, lines, strict=True))
    ]
    return RulingResult(
        "void" if revision.void else "finished" if result else "playing", revision.setup.tube_size, places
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


def _illegal(was: dict[str, DecidedMove], now: list[DecidedMove], ruled: Revision) -> list[IllegalStep]:
    return [
        IllegalStep(
            decided.key,
            decided.number,
            decided.move,
            words_for(decided, was),
            refusal.code,
            refusal.message(ruled.names),
        )
        for decided in now
        if (refusal := decided.refusal)
    ]


def words_for(decided: DecidedMove, recorded: dict[str, DecidedMove]) -> str:
    """An illegal move has no events to tell, so it goes by what it was when it was recorded."""
    old = recorded.get(decided.key)
    return decided.words or (old.words if old and old.move == decided.move else f"{title_of(decided.move)}.")
