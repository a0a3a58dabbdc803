"""What spectators are shown of one game, and how their pages ask, once or twice a second, whether it has changed."""

from collections.abc import Callable
from functools import lru_cache
from time import monotonic
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotModified
from django.views.decorators.http import require_safe
from msgspec import Raw, Struct, json

from games.access.lookup import find_game, sees_game
from games.catalogue.naming import later_names
from games.engine.display.narrator import narrate
from games.engine.display.scene import Scene, scene
from games.leagues import readers
from games.leagues.roles import Role
from games.store.log import repository, sql
from games.store.log.models import Game
from games.store.projector import reading, tables
from games.store.service.callers import Caller
from games.venue import clocks
from games.venue.clocks import ClockFace

LATEST_MOVES = 6

_STAMP = "SELECT CAST(stamp AS text) FROM venue_clock WHERE game_id = %s"


class Play(Struct):
    """`latest` is the last few moves in words, oldest first."""

    scene: Scene
    changed: list[str]
    latest: list[str]


class Live(Struct):
    version: str
    status: str
    moves: int
    clock: ClockFace | None
    play: Raw


def tag(game: Game) -> str:
    """Differs whenever `state` would, but for names."""
    stamps = [stamp[:8] for (stamp,) in sql.fetch(_STAMP, [game.pk])]
    return "-".join([str(game.version), *stamps])


def state(game: Game, version: str) -> Live:
    clock = clocks.of(game) if "-" in version else None
    play = _encoded_play(game, game.head, tuple(reading.names(game)), tuple(later_names(game).items()))
    return Live(version, game.status, game.moves, clocks.face(game, clock), Raw(play))


@lru_cache(64)
def _encoded_play(game: Game, head: str, names: tuple[str, ...], kap_names: tuple[tuple[str, str], ...]) -> bytes:
    """Every spectator asks within the same second, so it is made once for all of them. `head` keeps it current."""
    start, latest, changed = max(game.moves - LATEST_MOVES, 0), [], list[str]()
    table, steps = tables.stretch(game, start, game.moves)
    for move in narrate(table, steps, names, dict(kap_names), start):
        latest.append(move.sentence)
        changed = move.changed or changed
    return json.encode(Play(scene(table, names), changed, latest))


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
    readers.admit(league, known=False)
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
