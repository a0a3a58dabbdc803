"""Disputes over the API."""

from datetime import datetime
from io import BytesIO
from typing import Annotated, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, Paged, Paging, matching, operation, shaped
from games.common import pictures
from games.leagues.roles import Role
from replays.disputes import disputing
from replays.disputes.disputing import Party
from replays.disputes.models import MAX_TEXT, Comment, Dispute


class DisputeFilters(Paging):
    state: Literal["open", "ruled", "withdrawn"] | None = None


class DisputeRequest(Struct, forbid_unknown_fields=True):
    """`step` is the move's step id. Leave it out to dispute the result of a game that has no moves."""

    claim: Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
    step: Annotated[str, Meta(max_length=32)] = ""


class CommentRequest(Struct, forbid_unknown_fields=True):
    """Text, a photo in base64, or both."""

    text: Annotated[str, Meta(max_length=MAX_TEXT)] = ""
    photo: bytes | None = None


class DisputeShown(Struct):
    """`by` and `claim` are null unless the caller is a party or a referee. `ruling` is an entry's number."""

    id: UUID
    game: UUID
    step: str | None
    move: int | None
    state: str
    at: datetime
    version: int
    head: str
    closed_at: datetime | None
    ruling: int | None
    by: str | None
    claim: str | None


class CommentShown(Struct):
    id: UUID
    at: datetime
    version: int
    head: str
    by: str
    text: str
    photo: str | None


class CommentPhoto(Struct):
    """A JPEG, in base64."""

    photo: bytes


def shown(dispute: Dispute, readable: bool = True) -> DisputeShown:
    by, claim = (dispute.by, dispute.text) if readable else (None, None)
    return shaped(DisputeShown, dispute, game=dispute.game.uuid, step=dispute.step or None, by=by, claim=claim)


def _filtered(disputes: QuerySet[Dispute], query: DisputeFilters) -> QuerySet[Dispute]:
    return matching(disputes.select_related("game", "player__merged_into"), state=query.state)


class Queue(Endpoint):
    @operation(Role.REFEREE, query=DisputeFilters, answer=Paged[DisputeShown], name="league_disputes")
    def get(self, query: DisputeFilters) -> Paged[DisputeShown]:
        """The league's disputes, the oldest first."""
        return self.paged(_filtered(self.league.disputes.all(), query), query, shown, "at", "id")


class InGame(Endpoint):
    @property
    def party(self) -> Party:
        return Party(self.caller, self.game)


class Disputes(InGame):
    @operation(query=DisputeFilters, answer=Paged[DisputeShown], name="disputes_list")
    def get(self, query: DisputeFilters) -> Paged[DisputeShown]:
        """The game's disputes, the oldest first."""
        party, disputes = self.party, _filtered(self.game.disputes.all(), query)
        return self.paged(disputes, query, lambda dispute: shown(dispute, party.reads(dispute)), "at", "id")

    @operation(Role.PLAYER, body=DisputeRequest, answer=DisputeShown, status=201, name="disputes_open")
    def post(self, body: DisputeRequest) -> DisputeShown:
        """Open a dispute, as someone who played in the game or as a scorekeeper."""
        return shown(disputing.open_dispute(self.game, self.caller, body.step, body.claim))


class OneDispute(InGame):
    @operation(Role.PLAYER, answer=DisputeShown, name="dispute_read")
    def get(self, dispute: UUID) -> DisputeShown:
        """One dispute, for its parties and referees."""
        return shown(self.party.dispute(dispute))


class Withdrawal(InGame):
    @operation(Role.PLAYER, answer=DisputeShown, name="dispute_withdraw")
    def post(self, dispute: UUID) -> DisputeShown:
        """Withdraw a dispute that you opened."""
        found = self.party.dispute(dispute)
        disputing.withdraw(found, self.caller)
        return shown(found)


class Comments(InGame):
    @operation(Role.PLAYER, query=Paging, answer=Paged[CommentShown], name="dispute_comments")
    def get(self, dispute: UUID, query: Paging) -> Paged[CommentShown]:
        """A dispute's comments, the oldest first, for its parties and referees."""
        comments = self.party.dispute(dispute).comments.select_related("player__merged_into")
        return self.paged(comments, query, self._shown, "at", "id")

    @operation(Role.PLAYER, body=CommentRequest, answer=CommentShown, status=201, name="dispute_comment")
    def post(self, dispute: UUID, body: CommentRequest) -> CommentShown:
        """Add a comment to an open dispute."""
        found = self.party.dispute(dispute)
        photo = pictures.cleaned(BytesIO(body.photo)) if body.photo else None
        return self._shown(disputing.comment(found, self.caller, body.text, photo))

    def _shown(self, comment: Comment) -> CommentShown:
        photo = reverse("api-dispute-photo", args=[self.game.uuid, comment.dispute_id, comment.id])
        return shaped(CommentShown, comment, photo=photo if comment.photo else None)


class Photo(InGame):
    @operation(Role.PLAYER, answer=CommentPhoto, name="dispute_photo")
    def get(self, dispute: UUID, comment: UUID) -> CommentPhoto:
        """A comment's photo."""
        return CommentPhoto(pictures.read_or_404(self.party.photo(dispute, comment)))
