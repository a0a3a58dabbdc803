"""What a ruling would do, for the referee to see before confirming it."""

from typing import Literal

from msgspec import Struct

from games.engine.corrections.consequences import ChangedConfrontation, EditedMove, IllegalStep, consequences
from games.engine.log.entries import Placed, RulingKind
from games.store.projector.projection import result_of
from replays.rulings.proposal import Proposal
from replays.rulings.revision import GameRevision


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
    before, after = result_in(recorded), result_in(ruled)
    return RulingPreview(
        proposal.version,
        proposal.kind,
        *consequences(recorded, ruled),
        before,
        after,
        winner_changes=before.winners != after.winners,
        left_unfinished=recorded.line.finished and after.status == "playing",
    )


def result_in(revision: GameRevision) -> RulingResult:
    table = revision.table_before(len(revision.items))
    result = revision.result or result_of(table)
    lines = result or [Placed(0, circle) for circle in table.circles]
    places = [
        RulingPlace(seat, name, line.rank if result and not revision.void else None, line.circle)
        for seat, (name, line) in enumerate(zip(revision.names, lines, strict=True))
    ]
    return RulingResult(
        "void" if revision.void else "finished" if result else "playing", revision.setup.tube_size, places
    )
