"""What the entry page shows, for other programs that score. They record with the game API's moves, undo and redo."""

from msgspec import Struct

from games.api.endpoints import Endpoint, operation
from games.api.moves import Versioned, Written, written
from games.catalogue.picker import GameCatalogue
from games.engine.corrections.correcting import CorrectionPreview
from games.engine.corrections.edits import MoveEdits
from games.engine.display.previews import Preview
from games.engine.display.prompts import Prompt
from games.engine.display.scene import Scene, scene
from games.engine.rejections import Stale
from games.engine.rules.moves import Move
from games.engine.session import EntrySession
from games.leagues.roles import Role
from games.store.log.models import Game
from games.store.service.callers import Caller
from games.store.service.scoring import DatabaseStorage


def entry_session(game: Game, caller: Caller) -> EntrySession:
    return EntrySession(DatabaseStorage(game, caller), GameCatalogue(game))


class NextMoves(Struct):
    """`prompt` is null once nothing can be entered."""

    version: int
    scene: Scene
    prompt: Prompt | None


class PreviewRequest(Struct, forbid_unknown_fields=True):
    move: Move


class Next(Endpoint):
    @operation(Role.SCOREKEEPER, answer=NextMoves, name="game_next")
    def get(self) -> NextMoves:
        """The table as the entry page draws it, and every move that is legal now."""
        session = entry_session(self.game, self.caller)
        table = session.named_table()
        return NextMoves(self.game.version, scene(table, session.names), session.prompt(table))


class Previews(Endpoint):
    @operation(Role.SCOREKEEPER, body=PreviewRequest, answer=Preview, name="game_preview")
    def post(self, body: PreviewRequest) -> Preview:
        """What a move would do, with a confrontation's totals. An empty `pay` becomes the cheapest payment."""
        return entry_session(self.game, self.caller).preview(body.move)


class CorrectionRequest(Versioned):
    edits: MoveEdits


class Corrections(Endpoint):
    @operation(Role.SCOREKEEPER, body=CorrectionRequest, answer=Written, status=201, keyed=True, name="game_correct")
    def post(self, body: CorrectionRequest) -> Written:
        """Put recorded moves right, as far back as an undo could go. Later moves are decided again."""
        return written(entry_session(self.game, self.caller).correct(body.version, self.key, body.edits))


class CorrectionPreviews(Endpoint):
    @operation(Role.SCOREKEEPER, body=CorrectionRequest, answer=CorrectionPreview, name="game_correction_preview")
    def post(self, body: CorrectionRequest) -> CorrectionPreview:
        """What a correction would change, and the first move that it would make illegal. Nothing is written."""
        if body.version != self.game.version:
            raise Stale(self.game.version)
        return entry_session(self.game, self.caller).corrector().preview(body.edits)
