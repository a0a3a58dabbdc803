"""The question that every open page asks once or twice a second: has this changed?"""

from collections.abc import Callable
from time import monotonic
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotModified
from django.views.decorators.http import require_safe
from msgspec import Struct, json

from games.access.lookup import find_game, sees_game
from games.leagues.roles import Role
from games.store.log import repository
from games.store.log.models import Game
from games.store.service.callers import Caller

ANYONE = Caller(Role.VISITOR)
ADMITTED_FOR = 5  # seconds
MOST_WATCHERS = 10_000

_admitted_until: dict[object, float] = {}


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


def watched(request: HttpRequest, uuid: UUID, watch: bool = False) -> Game:
    """Working out who is asking costs three times the rest of a poll. It is not done for a game that anyone may see,
    and otherwise only every few seconds, or at once when the game ends or the league's settings change."""
    if not (game := repository.game(uuid)):
        raise Http404
    league, now = game.league, monotonic()
    if sees_game(ANYONE, league, game.status):
        return game
    watcher = request.session.session_key, uuid, watch, game.status, league.hide_live, league.archived
    if request.session.session_key and _admitted_until.get(watcher, 0) > now:
        return game
    game, _ = find_game(request, uuid, watch=watch)
    if len(_admitted_until) >= MOST_WATCHERS:
        _admitted_until.clear()
    _admitted_until[watcher] = now + ADMITTED_FOR
    return game


def version_of(request: HttpRequest, game: Game) -> HttpResponse:
    return tagged(request, game.version, lambda: GameVersion(game.version, game.moves, game.status))


@require_safe
def version(request: HttpRequest, game: UUID) -> HttpResponse:
    return version_of(request, watched(request, game))
