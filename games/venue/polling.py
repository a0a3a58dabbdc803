"""The question that every open page asks about once a second: has this game changed?"""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.views.decorators.http import require_safe
from msgspec import json

from games.access.lookup import find_game, sees_game
from games.leagues.models import League
from games.leagues.roles import Role
from games.log import sql
from games.log.models import Game
from games.service.callers import Caller

_ANYONE = Caller(Role.VISITOR)
_GAME = """
SELECT game.version, game.moves, game.status, league.public, league.archived, league.hide_live
FROM log_game AS game JOIN leagues_league AS league ON league.id = game.league_id
WHERE game.uuid = %s AND NOT game.staged
"""


def tagged(request: HttpRequest, tag: object, body: Callable[[], bytes]) -> HttpResponse:
    """304 for a client that already has what `tag` stands for, without making the body."""
    headers = {"ETag": f'"{tag}"', "Cache-Control": "private, no-cache"}
    # A proxy that compresses the answer marks its tag as weak.
    if request.META.get("HTTP_IF_NONE_MATCH", "").removeprefix("W/") == headers["ETag"]:
        return HttpResponseNotModified(headers=headers)
    return HttpResponse(body(), content_type="application/json", headers=headers)


@require_safe
def version(request: HttpRequest, game: UUID) -> HttpResponse:
    """One query for a game that anyone may see. Only for the others is it worked out who is asking."""
    number, moves, status = _open_to_anyone(game) or _facts(find_game(request, game)[0])
    return tagged(request, number, lambda: json.encode({"version": number, "moves": moves, "status": status}))


def _open_to_anyone(game: UUID) -> tuple[int, int, str] | None:
    for number, moves, status, public, archived, hide_live in sql.fetch(_GAME, [game.hex]):
        if sees_game(_ANYONE, League(public=public, archived=archived, hide_live=hide_live), status):
            return number, moves, status
    return None


def _facts(game: Game) -> tuple[int, int, str]:
    return game.version, game.moves, game.status
