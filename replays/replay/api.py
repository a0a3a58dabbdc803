from typing import Annotated

from django.http import Http404
from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, operation
from games.engine.rejections import Rejected
from games.engine.rules.kaps import Id
from games.store.log.models import Game
from replays.replay.frames import WINDOW, Journey, ReplayFrame, ReplayOutline, frames, journey, outline


class FramesAsked(Struct):
    start: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=2 * WINDOW)] = WINDOW


class ReplayFrames(Struct):
    """`frames` is empty where `start` is past the last move."""

    version: int
    moves: int
    frames: list[ReplayFrame]


class OutlineAsked(Struct):
    since: Annotated[int, Meta(ge=0)] = 0


class JourneyAsked(Struct):
    kap: Id


def _with_moves(game: Game) -> Game:
    if game.result_only:
        raise Rejected("result_only", "Only this game's result was entered, so it has no replay.")
    return game


class Frames(Endpoint):
    @operation(query=FramesAsked, answer=ReplayFrames, name="game_frames")
    def get(self, query: FramesAsked) -> ReplayFrames:
        """The table after each move from `start` on, with the move in words and a confrontation's arithmetic."""
        game = _with_moves(self.game)
        window = list(frames(game, query.start, query.limit)) if query.start <= game.moves else []
        return ReplayFrames(game.version, game.moves, window)


class Outline(Endpoint):
    @operation(query=OutlineAsked, answer=ReplayOutline, name="game_outline")
    def get(self, query: OutlineAsked) -> ReplayOutline:
        """Every move in words, with the Winner's Circles after it. With `since`, only what followed that version."""
        return outline(_with_moves(self.game), query.since)


class KapJourney(Endpoint):
    @operation(query=JourneyAsked, answer=Journey, name="game_journey")
    def get(self, query: JourneyAsked) -> Journey:
        """Each move at which one Kap changed place."""
        if found := journey(_with_moves(self.game), query.kap):
            return found
        raise Http404
