from django.http import HttpResponse
from django.utils.http import content_disposition_header

from games.store.log.models import Game
from games.store.log.stored import export_log


def download(game: Game, suffix: str, content: bytes | str, content_type: str = "application/json") -> HttpResponse:
    """A game's files share the start of their names, so that they sort together in a folder."""
    disposition = content_disposition_header(True, f"game-{game.uuid.hex[:8]}-{suffix}")
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def log_download(game: Game) -> HttpResponse:
    return download(game, "log.jsonl", export_log(game), "application/jsonl")
