"""What spectators are shown of one game, and how the server tells whether it has changed."""

from collections.abc import Callable, Collection
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotModified
from django.views.decorators.http import require_safe
from msgspec import Raw, Struct, json

from games.access.lookup import find_game
from games.access.models import Grant
from games.access.network import absolute_url
from games.catalogue.naming import later_names
from games.engine.display.narrator import narrate
from games.engine.display.scene import Scene, scene
from games.leagues import readers
from games.leagues.models import League, Membership
from games.leagues.roles import Role
from games.store.log import repository, sql
from games.store.log.models import Game
from games.store.projector import reading, tables
from games.store.service.callers import Caller
from games.venue import clocks
from games.venue.clocks import ClockFace

LATEST_MOVES = 6

_STAMP = "SELECT CAST(stamp AS text) FROM venue_clock WHERE game_id = %s"
_STAMPS = """
SELECT CAST(game.uuid AS text), game.head, CAST(clock.stamp AS text), league.id,
    game.status, league.public, league.hide_live, league.archived, league.full_names
FROM log_game AS game JOIN leagues_league AS league ON league.id = game.league_id
LEFT JOIN venue_clock AS clock ON clock.game_id = game.id WHERE game.uuid IN ({})
"""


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
    """Differs whenever `state` would, but for a change of name."""
    stamps = [stamp[:8] for (stamp,) in sql.fetch(_STAMP, [game.pk])]
    return "-".join([f"{game.version}{'s' * readers.short_names()}", *stamps])


def state(game: Game, version: str) -> Live:
    clock = clocks.of(game) if "-" in version else None
    names, kap_names = tuple(reading.names(game)), tuple(later_names(game).items())
    play = _encoded_play(game, game.head, names, kap_names, readers.short_names())
    return Live(version, game.status, game.moves, clocks.face(game, clock), Raw(play))


@lru_cache(64)
def _encoded_play(
    game: Game, head: str, names: tuple[str, ...], kap_names: tuple[tuple[str, str], ...], for_visitors: bool
) -> bytes:
    """Made once for all who open the page between two moves. `head` keeps it current."""
    start, latest, changed = max(game.moves - LATEST_MOVES, 0), [], list[str]()
    table, steps = tables.stretch(game, start, game.moves)
    for move in narrate(table, steps, names, dict(kap_names), start):
        latest.append(move.sentence)
        changed = move.changed or changed
    return json.encode(Play(scene(table, names), changed, latest))


ANYONE = Caller(Role.VISITOR)
FOR_AUDIENCE, MEMBERS, VISITORS = "slamopolis.audience", "members", "visitors"


class GameVersion(Struct):
    version: int
    moves: int
    status: str


def tagged(request: HttpRequest, tag: object, answer: Callable[[], object]) -> HttpResponse:
    """304 for a client that already has what `tag` stands for, without making the answer. Pages can follow it."""
    headers = {"ETag": f'"{tag}"', "Cache-Control": "private, no-cache"}
    # A proxy that compresses the answer marks its tag as weak.
    if request.META.get("HTTP_IF_NONE_MATCH", "").removeprefix("W/") in (headers["ETag"], "*"):
        response: HttpResponse = HttpResponseNotModified(headers=headers)
    else:
        response = HttpResponse(json.encode(answer()), content_type="application/json", headers=headers)
    # The server pushes one follower's answer only to others of the same audience.
    response.audience = VISITORS if readers.short_names() else MEMBERS  # type: ignore[attr-defined]
    return response


class Stamp(NamedTuple):
    """`access` changes with the rules of who may see a game or a league, and `content` with what they are shown."""

    league: int
    access: object
    content: Any


def access(league: League) -> object:
    return league.public, league.hide_live, league.archived, league.full_names


def credentials(league: int) -> set[object]:
    """All that lets anyone into the league. Nobody has lost their role, link or pass while none of it has gone."""
    members = Membership.objects.filter(league=league, account__is_active=True)
    grants = Grant.objects.filter(league=league).working()
    return {*members.values_list("pk", "role", "account__password"), *grants.values_list("pk", "role")}


def stamps(games: Collection[UUID]) -> dict[UUID, Stamp]:
    """Of all the games that are being followed, in one query."""
    keys = {game.hex: game for game in games}
    found = sql.fetch(_STAMPS.format(",".join(["%s"] * len(keys))), list(keys))
    return {
        keys[uuid.replace("-", "")]: Stamp(league, rules, (head, clock)) for uuid, head, clock, league, *rules in found
    }


def clock_stamps(games: Collection[UUID]) -> dict[UUID, Stamp]:
    """A move is no news to a clock."""
    return {game: stamp._replace(content=stamp.content[1]) for game, stamp in stamps(games).items()}


def watched(request: HttpRequest, uuid: UUID, watch: bool = False) -> Game:
    """Working out who is asking costs as much as the rest. The server skips it when it fetches one answer for a whole
    audience, each of whom it has admitted. No client can say so: headers arrive as `HTTP_…`."""
    if FOR_AUDIENCE not in request.META:
        return find_game(request, uuid, watch=watch)[0]
    if not (game := repository.game(uuid)):
        raise Http404
    readers.admit(game.league, known=request.META[FOR_AUDIENCE] == MEMBERS)
    return game


def version_of(request: HttpRequest, game: Game) -> HttpResponse:
    return tagged(request, game.version, lambda: GameVersion(game.version, game.moves, game.status))


@require_safe
def version(request: HttpRequest, game: UUID) -> HttpResponse:
    return version_of(request, watched(request, game))


@require_safe
def address(request: HttpRequest) -> HttpResponse:
    """Changes when the laptop joins another network, so that a screen can show its new QR code."""
    tag = sha256(absolute_url(request, "/").encode()).hexdigest()[:16]
    return tagged(request, tag, lambda: {"version": tag})
