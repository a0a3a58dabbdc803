"""The question that every open page asks once or twice a second: has this changed?"""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.views.decorators.http import require_safe
from msgspec import Struct, json

from games.access.lookup import find_game, sees_game
from games.leagues.roles import Role
from games.log import store
from games.log.models import Game
from games.service.callers import Caller

ANYONE = Caller(Role.VISITOR)


class GameVersion(Struct):
    version: int
    moves: int
    status: str


def tagged(request: HttpRequest, tag: object, answer: Callable[[], object]) -> HttpResponse:
    """304 for a client that already has what `tag` stands for, without making the answer."""
    headers = {"ETag": f'"{tag}"', "Cache-Control": "private, no-cache"}
    # A proxy that compresses the answer marks its tag as weak.
    if request.META.get("HTTP_IF_NONE_MATCH", "").removeprefix("W/") == headers["ETag"]:
        return HttpResponseNotModified(headers=headers)
    return HttpResponse(json.encode(answer()), content_type="application/json", headers=headers)


def watched(request: HttpRequest, uuid: UUID) -> Game:
    """One query for a game that anyone may see. Only for the others is it worked out who is asking."""
    game = store.game(uuid)
    return game if game and sees_game(ANYONE, game.league, game.status) else find_game(request, uuid)[0]


def version_of(request: HttpRequest, game: Game) -> HttpResponse:
    return tagged(request, game.version, lambda: GameVersion(game.version, game.moves, game.status))


@require_safe
def version(request: HttpRequest, game: UUID) -> HttpResponse:
    return version_of(request, watched(request, game))
