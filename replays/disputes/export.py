"""Disputes, their comments and their photos in a whole league's export. Accounts are left out, so names go in."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db.models import Prefetch
from msgspec import Meta, Struct

from games.common import pictures
from games.leagues import sections
from games.leagues.models import League
from games.leagues.names import MAX_NAME
from games.leagues.sections import FilesIn, FilesOut, Unloadable
from games.store.log.models import Game
from games.store.projector import tables
from replays.disputes.disputing import MAX_COMMENTS, hold_moves
from replays.disputes.models import MAX_TEXT, Comment, Dispute, Remark

NO_NUL = r"^[^\x00]*$"
Count = Annotated[int, Meta(ge=1, le=2**31 - 1)]
ZonedTime = Annotated[datetime, Meta(tz=True)]


class RemarkData(Struct, kw_only=True):
    id: UUID
    player: UUID | None
    name: Annotated[str, Meta(max_length=MAX_NAME, pattern=NO_NUL)]
    text: Annotated[str, Meta(max_length=10 * MAX_TEXT, pattern=NO_NUL)]  # erasing a short name lengthens a text
    at: ZonedTime
    version: Count
    head: Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]

    def __post_init__(self) -> None:
        _check_year(self.at)


class CommentData(RemarkData):
    photo: str | None


class DisputeData(RemarkData):
    game: UUID
    step: Annotated[str, Meta(max_length=32, pattern=NO_NUL)]
    state: Literal["open", "ruled", "withdrawn"]
    closed_at: ZonedTime | None
    ruling: Count | None
    comments: Annotated[list[CommentData], Meta(max_length=MAX_COMMENTS)]

    def __post_init__(self) -> None:
        _check_year(self.at)
        _check_year(self.closed_at or self.at)


def _check_year(at: datetime) -> None:
    if not 1900 <= at.year <= 2999:
        raise ValueError("The year must be from 1900 to 2999")


def dump(league: League, files: FilesOut) -> list[DisputeData]:
    def comment(each: Comment) -> CommentData:
        picture = pictures.read(each.photo)
        return CommentData(files.add(picture, ".jpg") if picture else None, **_dumped(each))

    comments = Prefetch("comments", Comment.objects.order_by("at", "id"))
    return [
        DisputeData(
            *(each.game.uuid, each.step, each.state, each.closed_at, each.ruling),  # type: ignore[arg-type]
            [comment(said) for said in each.comments.all()],
            **_dumped(each),
        )
        for each in league.disputes.select_related("game").prefetch_related(comments).order_by("at", "id")
    ]


def load(league: League, data: list[DisputeData], files: FilesIn) -> None:
    players = set(league.players.values_list("id", flat=True))
    for each in data:
        game = league.games.filter(uuid=each.game).first()
        if not game:
            raise Unloadable(f"A dispute is about game {each.game}, which this league does not have.")
        dispute = game.disputes.filter(id=each.id).first() or _new_dispute(game, each, players)
        known = set(dispute.comments.values_list("id", flat=True))
        for comment in each.comments:
            if comment.id not in known:
                photo = files.picture(comment.photo) if comment.photo else ""
                dispute.comments.create(photo=photo, **_loaded(comment, players))


def _new_dispute(game: Game, data: DisputeData, players: set[UUID]) -> Dispute:
    steps = [step.id for step in tables.line(game, min(data.version, game.version)).steps]
    if max(data.version, data.ruling or 0) > game.version or (data.step not in steps if data.step else steps):
        raise Unloadable(f"A dispute cites a move or a ruling that game {game.uuid} does not have.")
    dispute = game.disputes.create(
        **_loaded(data, players),
        league=game.league,
        step=data.step,
        move=steps.index(data.step) + 1 if data.step else None,
        state=data.state,
        closed_at=data.closed_at,
        ruling=data.ruling,
    )
    hold_moves(game)
    return dispute


_COPIED = ("id", "name", "text", "at", "version", "head")


def _dumped(remark: Remark) -> dict[str, Any]:
    return {field: getattr(remark, field) for field in _COPIED} | {"player": remark.player_id}


def _loaded(data: RemarkData, players: set[UUID]) -> dict[str, Any]:
    player = data.player if data.player in players else None
    return {field: getattr(data, field) for field in _COPIED} | {"player_id": player}


SECTION = sections.Section("disputes", list[DisputeData], dump, sections.in_one_step(load))
