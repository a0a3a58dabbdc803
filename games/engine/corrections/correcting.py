"""A scorekeeper's correction: what could be meant in place of a Kap, what a choice would change, and its entry."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from games.engine.corrections import edits as e
from games.engine.corrections.changes import places
from games.engine.corrections.consequences import ChangedConfrontation, EditedMove, IllegalStep, consequences
from games.engine.corrections.revision import Revision, keyed
from games.engine.display.picker import KapSource, Offer, design
from games.engine.display.previews import Preview, preview
from games.engine.display.prompts import Prompt, prompt
from games.engine.display.scene import Face, Scene, faces, named_kaps, scene
from games.engine.log.entries import Correction, Step
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules import moves as m
from games.engine.rules.narration import Arithmetic, listed
from games.engine.rules.record import MAX_MOVES
from games.engine.rules.table import Table
from games.engine.storage import MovePlan, Storage

MOST_LISTED = 20


class KapChoices(Struct):
    """What may have been meant in place of `kap`.

    `offers` are Kaps that it may really be, from move `flipped_in` on, unless `refused` says why that cannot change.
    `others` lay with it before move number `move`, and may have been mixed up with it from `step` on.
    """

    kap: Face
    flipped_in: int
    offers: list[Offer]
    refused: str
    step: str
    move: int
    others: list[Face]


class CorrectionPreview(Struct):
    """`changes` are the edits in words, and `outcomes` what turns out differently. Lists hold their first 20.

    If a move becomes `illegal`, all of this stops before the first such. `scene` and `prompt` are then the table
    there, and `preview` is of the move that was tried in its place.
    """

    version: int
    changes: list[str]
    outcomes: list[str]
    edited: list[EditedMove]
    confrontations: list[ChangedConfrontation]
    illegal: IllegalStep | None
    later_moves: int  # after the illegal one
    scene: Scene
    prompt: Prompt | None
    preview: Preview | None


class Corrector:
    """`why_refused(n)` says why the moves after the first `n` cannot be changed without a referee, and
    `why_call_stands` why a call of time cannot be taken out or put off."""

    def __init__(
        self,
        storage: Storage,
        kaps: KapSource,
        why_refused: Callable[[int], Rejected | None],
        why_call_stands: Callable[[Step], Rejected | None],
    ) -> None:
        self.storage, self.kaps, self.why_refused, self.why_call_stands = storage, kaps, why_refused, why_call_stands
        table, steps = storage.stretch(0, MAX_MOVES)
        items = keyed(steps, ids := list(table.ids))
        self.recorded = Revision(
            steps=steps,
            stored=items,
            stored_table=lambda moves: storage.stretch(moves, moves)[0],
            items=items,
            ids=ids,
            names=storage.names(),
            kap_names=kaps.later_names(storage.table()),
        )

    def choices(self, kap: str, move: int | None = None) -> KapChoices:
        """Without a `move`'s number, the one in question is the latest that names the Kap."""
        recorded = self.recorded
        origin = recorded.origin(kap)
        naming = (at for at in range(len(recorded.steps) - 1, -1, -1) if kap in named_kaps(recorded.steps[at].events))
        index = next(naming, origin) if move is None else recorded.index(f"#{move}")
        start, others = lay_with(recorded, kap, origin, index)
        [face] = faces(recorded.table_before(origin + 1), [kap])
        refusal = self.why_refused(origin)
        return KapChoices(
            face,
            origin + 1,
            [] if refusal else self.kaps.offers(self.storage.table(), face.seat),
            refusal.message if refusal else "",
            f"#{start + 1}",
            index + 1,
            [] if self.why_refused(start) else others,
        )

    def revised(self, edits: Sequence[e.MoveEdit]) -> Revision:
        revision = self.recorded
        for edit in edits:
            before, revision = revision, revision.edited(edit)
            if isinstance(edit, e.DropFrom):  # as with an undo, time that has been called stays called
                calls = [item for item in before.items[len(revision.items) + 1 :] if item.move == m.CallTime()]
                revision = revision.spliced(len(revision.items), len(revision.items), *calls)
        if revision.kept == len(revision.stored):
            raise Rejected("nothing_to_correct", "That changes none of the moves that are recorded.")
        if rejection := self.why_refused(revision.kept):
            raise rejection
        if any(isinstance(move, m.Override) for _, move in revision.rewritten):
            raise NotAllowed("ruling_needed", "That move is a referee’s, so it takes a ruling.")
        call = next((step for step in revision.steps[revision.kept :] if step.calls_time), None)
        if call and (rejection := self.why_call_stands(call)) and self._puts_off(call, revision):
            raise rejection
        return revision

    def _puts_off(self, call: Step, revision: Revision) -> bool:
        """Whether the call is gone, or falls in a later turn."""
        now = revision.positions.get(call.id)
        if now is None or revision.items[now].move != m.CallTime():
            return True
        was = self.recorded.table_before(self.recorded.positions[call.id])
        return revision.table_before(now).turn.number > was.turn.number

    def plan(self, edits: Sequence[e.MoveEdit]) -> MovePlan:
        revision = self.revised(edits)
        return MovePlan(revision.kept, revision.rewritten, Correction("correct"))

    def preview(self, edits: Sequence[e.MoveEdit], move: m.Move | None = None) -> CorrectionPreview:
        revision, names = self.revised(edits), self.recorded.names
        edited, fights, _, illegal = consequences(self.recorded, revision)
        first = illegal[0] if illegal else None
        if first and first.step in self.recorded.positions:
            first.step = f"#{self.recorded.positions[first.step] + 1}"
        stop = first.number - 1 if first else len(revision.items)
        table = revision.table_before(stop)
        edited = [each for each in edited if each.how == "removed" or each.number <= stop + 1]
        fights = [each for each in fights if each.number <= stop]
        outcomes = _fights(fights, names) + ([] if first else _results(self.storage.table(), table, names))
        return CorrectionPreview(
            self.storage.state().version,
            _changes(edited),
            outcomes,
            edited[:MOST_LISTED],
            fights[:MOST_LISTED],
            first,
            max(len(revision.items) - stop - 1, 0),
            scene(table, names),
            prompt(table, names) if first else None,
            preview(table, names, move) if first and move else None,
        )


def lay_with(recorded: Revision, kap: str, origin: int, index: int) -> tuple[int, list[Face]]:
    """Kaps that flip together are placed one by one, so a mix-up of those goes back to their slam."""
    start = index
    if index <= origin:
        return index, []
    table = recorded.table_before(index)
    if kap in table.seats[table.turn.seat].unplaced:
        table = recorded.table_before(start := origin + 1)
    labelled = list(places(table, recorded.names))
    where = next((label for label, place in labelled if kap in place), None)
    named = named_kaps(next(recorded.play_from(index))[0].events)
    near = [each for label, place in labelled if label == where for each in place if each not in named]
    # Only a slam at the Battlestack can flip a Kap of either owner.
    if not isinstance(recorded.items[index].move, m.BattleSlam):
        near = table.owned(table.owners.get(kap, -1), near)
    alike = [(table.owners.get(kap), design(table.kaps[kap]))] if near else []
    return start, faces(table, (id for id in near if (table.owners[id], design(table.kaps[id])) not in alike))


def _changes(edited: list[EditedMove]) -> list[str]:
    removed = [each for each in edited if each.how == "removed"]
    lines = [
        f"Move {each.number}: {words}"
        for each in edited
        if each.how != "removed"
        for words in (each.kaps if each.how == "changed" and each.kaps else [each.after])
    ][:MOST_LISTED]
    if len(removed) == 1:
        return [*lines, f"Move {removed[0].number} is taken out: {removed[0].before}"]
    return [*lines, f"{len(removed)} moves are taken out, from move {removed[0].number} on."] if removed else lines


def _fights(fights: list[ChangedConfrontation], names: Sequence[str]) -> list[str]:
    def result(sums: Arithmetic) -> str:
        attack, defense = (side.total for side in sums.sides)
        winner = next((f"{names[side.seat]} wins" for side in sums.sides if side.won), "a tie")
        return f"{winner} ({attack} to {defense})"

    turned = [each for each in fights if each.winner_changes][:MOST_LISTED]
    return [f"Move {each.number} was: {result(each.before)}. Now: {result(each.after)}." for each in turned]


def _results(before: Table, after: Table, names: Sequence[str]) -> list[str]:
    def kings(table: Table) -> list[str]:
        return [name for name, rank in zip(names, table.ranks or (), strict=False) if rank == 1]

    lines = [
        f"{name}’s Winner’s Circle goes from {was} to {now}."
        for name, was, now in zip(names, before.circles, after.circles, strict=True)
        if was != now
    ]
    if kings(before) != kings(after):
        lines.append(f"First place goes to {listed(kings(after))}." if after.finished else "The game is not over.")
    return lines
