"""What spectators are shown of one game."""

from functools import lru_cache

from msgspec import Raw, Struct, json

from games.catalogue.naming import later_names
from games.engine.display.narrator import narrate
from games.engine.display.scene import Scene, scene
from games.store.log import sql
from games.store.log.models import Game
from games.store.projector import reading, tables
from games.venue import clocks
from games.venue.clocks import ClockFace
from games.venue.models import Clock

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
    clock: Clock | None = clocks.of(game) if "-" in version else None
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
