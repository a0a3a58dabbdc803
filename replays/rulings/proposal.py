"""Applies a ruling's edits to one version of a game in memory, and then writes them."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.db import IntegrityError, transaction
from msgspec import structs

from games.engine.log.entries import RulingKind
from games.engine.rejections import Rejected, Stale
from games.engine.rules.record import MAX_MOVES
from games.engine.rules.table import SEAT_IDS
from games.leagues.models import Player
from games.leagues.roster import Roster
from games.store.log.models import Game
from games.store.service import drafts, rulings
from games.store.service.append import Outcome, Plan, Request
from games.store.service.results import placings
from games.store.service.rulings import OVERRIDE_KINDS
from replays.disputes.disputing import settle
from replays.rulings import edits as e
from replays.rulings.edits import Edit
from replays.rulings.overturning import overturned
from replays.rulings.revision import GameRevision, revision_of


class Proposal:
    """The game `recorded` at a version, and as it would be `ruled`. Its moves may be illegal: the preview says."""

    def __init__(self, game: Game, version: int, edits: Sequence[e.Edit]) -> None:
        if not 1 <= version <= game.version:
            raise Stale(game.version)
        if len(edits) > e.MAX_EDITS:
            raise Rejected("too_many_edits", f"One ruling holds {e.MAX_EDITS} edits at most.")
        if any(isinstance(edit, e.Overturn) for edit in edits[1:]):
            raise Rejected("overturn_first", "Overturning starts a ruling. Finish or discard the other edits first.")
        self.game, self.version, self.edits = game, version, edits
        self.roster = Roster(game.league)
        self.recorded = self.ruled = revision_of(game, version)
        for edit in edits:
            self.ruled = self._edited(self.ruled, edit)
        if len({player.person for player in self.ruled.players}) < len(self.ruled.players):
            raise Rejected("bad_names", "Two of the players that it would seat have since been merged into one.")
        if len(self.ruled.items) > MAX_MOVES:
            raise Rejected("game_too_long", f"A game holds {MAX_MOVES:,} moves at most.")

    @property
    def overturns(self) -> int | None:
        return next((edit.entry for edit in self.edits if isinstance(edit, e.Overturn)), None)

    @property
    def newcomers(self) -> list[Player]:
        """Those whom it seats and the league does not know yet."""
        return [player for player in self.roster.new if player in self.ruled.players]

    @property
    def changes_nothing(self) -> bool:
        return self.plan == Plan(len(self.recorded.items), [])

    @property
    def kind(self) -> RulingKind:
        """Named for the weightiest thing that it does."""
        was, now = self.recorded, self.ruled
        if self.overturns:
            return "overturn"
        if now.void != was.void:
            return "void"
        if now.set_up_anew or now.result != was.result:
            return "set_up"
        if now.kept == len(now.items):
            return "stand" if now.kept == len(was.items) else "go_back"
        unchanged = all(was.items[was.index(key)].move == move for key, move in now.items if key in was.positions)
        added = {OVERRIDE_KINDS.get(type(item.move), "amend") for item in now.items if not item.step}
        return added.pop() if unchanged and len(added) == 1 else "amend"

    @property
    def plan(self) -> Plan:
        was, now = self.recorded, self.ruled
        return Plan(
            now.kept,
            now.rewritten,
            setup=now.setup if now.set_up_anew else None,
            result=now.result if now.set_up_anew or now.result != was.result else None,
            void=now.void if now.void != was.void else None,
            seals=now.seals,
        )

    def _edited(self, revision: GameRevision, edit: e.Edit) -> GameRevision:
        match edit:
            case e.Overturn():
                return overturned(self.game, self.version, revision, edit.entry)
            case e.VoidGame() if revision.void:
                raise Rejected("game_void", "This game is void already.")
            case e.VoidGame():
                return replace(revision, void=True)
            case e.CorrectResult() if not self.game.result_only:
                raise Rejected("has_moves", "This game's result comes from its moves, so correct those.")
            case e.CorrectResult():
                revision = self._reseated(revision, [each.name for each in edit.players], SEAT_IDS, None)
                scores, ranks = [each.score for each in edit.players], [each.rank for each in edit.players]
                return replace(revision, result=placings(revision.names, scores, ranks))
            case _ if self.game.result_only:
                raise Rejected("result_only", "Only this game's result was entered, so it has no moves or tubes.")
            case e.CorrectSetup():
                names, ids = [each.name for each in edit.players], [each.id for each in edit.players]
                return self._reseated(revision, names, ids, edit.tube_size)
            case _:
                return revision.edited(edit)

    def _reseated(
        self, revision: GameRevision, names: list[str], ids: Sequence[str], tube_size: int | None
    ) -> GameRevision:
        ids, was = list(ids[: len(names)]), self.recorded
        if len(set(ids)) < len(ids) or "\0" in "".join(ids):
            raise Rejected("bad_ids", "Each player needs an id of their own, with no NUL character.")
        people = self.roster.table(names)
        # Someone who stays keeps the row that the log cites, so that undoing a merge still finds their games.
        cited = {player.person: player for player in was.players}
        players = [cited.get(person, person) for person in people]
        seats, seals = (
            (was.setup.players, []) if (players, ids) == (was.players, was.ids) else drafts.seated(players, ids)
        )
        setup = structs.replace(revision.setup, players=seats, tube_size=tube_size)
        return replace(revision, setup=setup, ids=ids, players=players, seals=seals)


def make_ruling(
    game: Game, request: Request, edits: Sequence[Edit], reason: str, settles: Sequence[UUID] = ()
) -> Outcome:
    """An illegal move anywhere refuses all of it. The log cites the first of the disputes."""
    request.caller.require_referee(game)
    proposal = Proposal(game, request.version, edits)
    request.caller.require_referee(seating=proposal.ruled.players)
    with transaction.atomic():
        try:
            Player.objects.bulk_create(proposal.newcomers)
        except IntegrityError:
            raise Rejected(
                "bad_names", "Someone has just added a player of that name. Send the ruling again."
            ) from None
        outcome = rulings.rule(
            *(game, request, proposal.kind, reason, proposal.plan),
            dispute=next(iter(settles), None),
            overturns=proposal.overturns,
            asked=(edits, settles),
        )
        if not outcome.repeated:
            settle(game, settles)
    return outcome
