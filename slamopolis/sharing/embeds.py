"""The read-only pages that another site may frame, with what they fetch, and a recap behind its link."""

from datetime import date
from typing import Any

import msgspec
from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.clickjacking import xframe_options_exempt

from games.access.network import absolute_url
from games.seasons.counting import count_of
from games.seasons.models import Season
from games.seasons.schedule import find_round, rounds_of
from games.seasons.standings import standings
from games.store.log.models import Game
from replays.replay.api import FramesAsked, OutlineAsked, ReplayFrames
from replays.replay.frames import WINDOW, frames, outline
from slamopolis.recaps.picture import picture_response, recap_picture
from slamopolis.recaps.recap import find_recap
from slamopolis.sharing.calendars import times_of
from slamopolis.sharing.opening import page, shared
from slamopolis.sharing.previews import preview_of
from slamopolis.sharing.things import EMBEDS, Kind, Thing


def _number(request: HttpRequest, name: str) -> int | None:
    asked = request.GET.get(name, "")[:4]
    return int(asked) if asked.isdecimal() else None


def _standings(request: HttpRequest, season: Season) -> dict[str, object]:
    return {"season": season, "table": standings(season)}


def _fixtures(request: HttpRequest, season: Season) -> dict[str, object]:
    count, asked = count_of(season), _number(request, "round")
    if not count.rounds:
        return {"season": season}
    round = find_round(season, asked if asked and asked <= len(count.rounds) else count.current.number)
    return {"season": season, "round": round, "rounds": len(count.rounds), "time": times_of(season.league)(round.night)}


def _bracket(request: HttpRequest, season: Season) -> dict[str, object]:
    knockout = season if season.is_knockout else season.playoff
    return {"season": knockout or season, "bracket": rounds_of(knockout) if knockout else []}


def _replay(request: HttpRequest, game: Game) -> dict[str, object]:
    if game.result_only:
        return {"game": game}
    [frame] = frames(game, min(_number(request, "move") or 0, game.moves), 1)
    opening = {"version": game.version, "moves": game.moves, "window": WINDOW, "frame": frame}
    return {"game": game, "frame": frame, "opening": msgspec.to_builtins(opening), "jumps": ["turn", "battle"]}


_CONTEXTS: dict[Kind, Any] = {
    Kind.STANDINGS: _standings,
    Kind.FIXTURES: _fixtures,
    Kind.BRACKET: _bracket,
    Kind.REPLAY: _replay,
}


@xframe_options_exempt
@csp_replace({"frame-ancestors": None})
@shared(EMBEDS)
def embed(request: HttpRequest, thing: Thing[Any]) -> HttpResponse:
    context = {
        "league": thing.league,
        "thing": thing,
        "preview": preview_of(thing),
        "picture_url": absolute_url(request, f"{request.path}picture.png"),
    }
    return page(f"sharing/embeds/{thing.kind}.html", context | _CONTEXTS[thing.kind](request, thing.subject))


@shared(EMBEDS)
def embed_picture(request: HttpRequest, thing: Thing[Any]) -> HttpResponse:
    return picture_response(preview_of(thing).picture)


def _asked(request: HttpRequest, game: Game, shape: Any) -> Any:
    if game.result_only:
        raise Http404
    try:
        return msgspec.convert(request.GET.dict(), shape, strict=False)
    except msgspec.ValidationError:
        raise Http404 from None


def _json(answer: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(answer), content_type="application/json")


@shared([Kind.REPLAY])
def embed_frames(request: HttpRequest, thing: Thing[Game]) -> HttpResponse:
    query = _asked(request, game := thing.subject, FramesAsked)
    window = list(frames(game, query.start, query.limit)) if query.start <= game.moves else []
    return _json(ReplayFrames(game.version, game.moves, window))


@shared([Kind.REPLAY])
def embed_outline(request: HttpRequest, thing: Thing[Game]) -> HttpResponse:
    return _json(outline(thing.subject, _asked(request, thing.subject, OutlineAsked).since))


@shared([Kind.RECAP])
def recap(request: HttpRequest, thing: Thing[date]) -> HttpResponse:
    context = {"league": thing.league, "recap": find_recap(thing.league, thing.subject)}
    return page("sharing/recap.html", context | {"picture_url": absolute_url(request, f"{request.path}picture.png")})


@shared([Kind.RECAP])
def picture_of_recap(request: HttpRequest, thing: Thing[date]) -> HttpResponse:
    return picture_response(recap_picture(find_recap(thing.league, thing.subject)))
