"""Rulings over the API: the same edits, preview and checks as the referee's pages."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.api.moves import Versioned
from games.engine.log.entries import RulingKind
from games.engine.rejections import Stale
from games.engine.rules.moves import Move
from games.leagues.roles import Role
from games.store.service.append import Request
from replays.disputes.disputing import MAX_DISPUTES
from replays.rulings.edits import MAX_EDITS, Edit
from replays.rulings.history import rulings_of
from replays.rulings.preview import RulingPreview, RulingResult, preview, result_in
from replays.rulings.proposal import Proposal, make_ruling
from replays.rulings.revision import revision_of
from replays.shared.responses import paged_list


class RulingEdits(Versioned):
    """With no edits, the game stands as it is."""

    edits: Annotated[list[Edit], Meta(max_length=MAX_EDITS)]


class RulingRequest(RulingEdits):
    reason: str
    settles: Annotated[list[UUID], Meta(max_length=MAX_DISPUTES)] = []


class RulingMade(Struct):
    """`version` is also the number of the ruling's entry."""

    version: int
    result: RulingResult


class RulingFilters(Paging):
    kind: RulingKind | None = None


class RulingShown(Struct):
    entry: int
    kind: str
    at: datetime
    reason: str
    dispute: UUID | None
    overturns: int | None
    overturned_by: int | None


class StepFilters(Paging):
    start: Annotated[int, Meta(ge=1)] = 1
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200


class StepShown(Struct):
    step: str
    number: int
    move: Move


class StepsShown(Paged[StepShown]):
    """A correction can renumber the moves, so pages belong together only if they have the same `version`."""

    version: int


class Rulings(Endpoint):
    @operation(query=RulingFilters, answer=Paged[RulingShown], name="rulings_list")
    def get(self, query: RulingFilters) -> Paged[RulingShown]:
        """The game's rulings, the earliest first."""
        rulings = [
            RulingShown(each.entry, each.kind, each.at, each.reason, each.dispute, each.overturns, each.overturned_by)
            for each in rulings_of(self.game).values()
            if query.kind in (None, each.kind)
        ]
        return paged_list(self.request, rulings, query)

    @operation(Role.REFEREE, body=RulingRequest, answer=RulingMade, status=201, keyed=True, name="rulings_make")
    def post(self, body: RulingRequest) -> RulingMade:
        """Make a ruling, as one entry. It is refused while any move would be illegal."""
        request = Request(self.caller, body.version, self.key)
        version = make_ruling(self.game, request, body.edits, body.reason, body.settles).version
        return RulingMade(version, result_in(revision_of(self.game, version)))


class Preview(Endpoint):
    @operation(Role.REFEREE, body=RulingEdits, answer=RulingPreview, name="rulings_preview")
    def post(self, body: RulingEdits) -> RulingPreview:
        """What a ruling would change. Nothing is written."""
        self.caller.require_referee(self.game)
        if body.version != self.game.version:
            raise Stale(self.game.version)
        return preview(Proposal(self.game, body.version, body.edits))


class Steps(Endpoint):
    @operation(query=StepFilters, answer=StepsShown, name="game_steps")
    def get(self, query: StepFilters) -> StepsShown:
        """The moves from number `start` on, with the step ids by which disputes and rulings name them."""
        steps = [StepShown(key, number, move) for number, (key, move) in enumerate(revision_of(self.game).items, 1)]
        page = paged_list(self.request, steps[query.start - 1 :], query)
        return StepsShown(page.results, page.next, page.previous, self.game.version)
