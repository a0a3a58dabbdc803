"""What a ruling would do, for the referee to see before confirming it."""

from typing import Literal

from msgspec import Struct

from games.engine.log.entries import Placed, RulingKind
from games.engine.rules.moves import Move
from games.engine.rules.narration import Arithmetic
from games.store.projector.projection import result_of
from replays.rulings.kinds import title_of
from replays.rulings.proposal import Proposal
from replays.rulings.script import Script, Told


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
    was = {told.key: told for told in recorded.told(ruled.kept)}
    now = ruled.told(ruled.kept)
    before, after = result_in(recorded), result_in(ruled)
    return RulingPreview(
        proposal.version,
        proposal.kind,
        _edited(proposal, was, now),
        [changed for told in now if (changed := _confrontation(was.get(told.key), told))],
        sum(bool(told.sums) for key, told in was.items() if key not in ruled.positions),
        _illegal(was, now, ruled),
        before,
        after,
        winner_changes=before.winners != after.winners,
        left_unfinished=recorded.line.finished and after.status == "playing",
    )


def result_in(script: Script) -> RulingResult:
    table = script.table_before(len(script.items))
    result = script.result or result_of(table)
    lines = result or [Placed(0, len(seat.circle)) for seat in table.seats]
    places = [
        RulingPlace(seat, name, line.rank if result and not script.void else None, line.circle)
        for seat, (name, line) in enumerate(zip(script.names, lines, strict=True))
    ]
    return RulingResult("void" if script.void else "finished" if result else "playing", script.setup.tube_size, places)


def _edited(proposal: Proposal, was: dict[str, Told], now: list[Told]) -> list[EditedMove]:
    staying = {told.key for told in now}
    edited = [
        EditedMove("removed", key, told.number, told.words, None) for key, told in was.items() if key not in staying
    ]
    for told in now:
        old, words = was.get(told.key), told.words or f"{title_of(told.move)}."
        changes = proposal.ruled.changes(proposal.recorded, old, told)
        if not old:
            edited.append(EditedMove("inserted", told.key, told.number, None, words, changes))
        elif old.move != told.move:
            edited.append(EditedMove("changed", told.key, told.number, old.words, words, changes))
    return sorted(edited, key=lambda each: (each.how == "removed", each.number))


def _confrontation(old: Told | None, new: Told) -> ChangedConfrontation | None:
    if not (old and old.sums and new.sums) or _figures(old.sums) == _figures(new.sums):
        return None
    return ChangedConfrontation(new.key, new.number, old.sums, new.sums, old.sums.winner != new.sums.winner)


def _figures(sums: Arithmetic) -> object:
    return sums.winner, [[(term.kind, term.kap, term.points) for term in side.terms] for side in sums.sides]


def _illegal(was: dict[str, Told], now: list[Told], ruled: Script) -> list[IllegalStep]:
    return [
        IllegalStep(told.key, told.number, told.move, words_for(told, was), refusal.code, refusal.message(ruled.names))
        for told in now
        if (refusal := told.refusal)
    ]


def words_for(told: Told, recorded: dict[str, Told]) -> str:
    """An illegal move has no events to tell, so it goes by what it was when it was recorded."""
    old = recorded.get(told.key)
    return told.words or (old.words if old and old.move == told.move else f"{title_of(told.move)}.")
