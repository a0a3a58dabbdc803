"""Proposing a correction, and answering one. The last player to agree writes it to the log."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from msgspec import Struct, json, to_builtins

from games.engine.corrections.edits import ChangeMove, MoveEdit
from games.engine.log.entries import Agreement, Correction
from games.engine.rejections import NotAllowed, Rejected, Stale
from games.engine.rules.moves import FinalScore, Override
from games.leagues.models import Player
from games.leagues.roles import Role
from games.nights.reports.reporting import Score, result_of_score
from games.store.log.models import Game, Status
from games.store.projector import reading, tables
from games.store.service import holds
from games.store.service.append import Request, append
from games.store.service.callers import Caller, require_open
from replays.agreements.models import ProposedCorrection
from replays.rulings.edits import CorrectResult, Edit, Finisher
from replays.rulings.history import rulings_of
from replays.rulings.preview import RulingPreview, preview
from replays.rulings.proposal import Proposal

OPEN_FOR = timedelta(days=7)
MAX_EDITS = 20


class NewScore(Struct, frozen=True, tag="score", tag_field="edit"):
    """By seat, so that no name is stored."""

    circles: list[int]
    gave_up: int | None = None


Change = MoveEdit | NewScore


class Waiting(NamedTuple):
    """A proposal that is still about the game as it stands."""

    row: ProposedCorrection
    proposer: Player
    awaited: list[Player]

    @property
    def preview(self) -> RulingPreview:
        return try_out(self.row.game, self.row.version, changes_of(self.row))

    def awaits(self, player: UUID | None) -> bool:
        return not self.row.declined_by_id and any(each.pk == player for each in self.awaited)


def new_score(game: Game, score: Score) -> NewScore:
    people = _people(game)
    result_of_score(people, score)
    gave_up = next((seat for seat, each in enumerate(people) if each.pk == score.gave_up), None)
    return NewScore([score.kaps[each.pk] for each in people], gave_up)


def _people(game: Game) -> list[Player]:
    return [player.person for player in reading.players(game)]


def why_refused(game: Game) -> Rejected | None:
    if game.league.archived:
        return NotAllowed("league_archived", "This league is archived, so its games cannot be corrected.")
    if game.league.corrections_need_referee:
        return NotAllowed("referee_needed", "In this league, only a referee can correct a finished game.")
    if game.status != Status.FINISHED:
        return Rejected("not_finished", "Players can agree a correction only to a finished game.")
    if timezone.now() - (game.ended_at or game.played_at) > OPEN_FOR:
        return NotAllowed("referee_needed", "This game is over a week old, so only a referee can correct it.")
    if game.disputed or any(ruling.kind != "agreed" for ruling in rulings_of(game).values()):
        return NotAllowed("referee_needed", "This game has gone to a referee, so only a referee can correct it.")
    return None


def waiting(game: Game) -> Waiting | None:
    row = ProposedCorrection.objects.filter(game=game, version=game.version).select_related("declined_by").first()
    if not row or why_refused(game):
        return None
    row.game = game
    seated, agreed = {each.pk: each.person for each in reading.players(game)}, row.agreements
    awaited = [person for pk, person in seated.items() if pk not in [each.player for each in agreed]]
    return Waiting(row, seated[agreed[0].player], awaited)


def changes_of(row: ProposedCorrection) -> list[Change]:
    return json.decode(row.edits, type=list[Change])


def try_out(game: Game, version: int, changes: Sequence[Change]) -> RulingPreview:
    """What it would do. It is refused if the players could not apply it."""
    return _checked(game, version, changes)[1]


def _checked(game: Game, version: int, changes: Sequence[Change]) -> tuple[Proposal, RulingPreview]:
    if rejection := why_refused(game):
        raise rejection
    if version != game.version:
        raise Stale(game.version)
    if len(changes) > MAX_EDITS:
        raise Rejected("too_many_edits", f"Players can agree {MAX_EDITS} edits at most. Ask the referee.")
    proposal = Proposal(game, version, [_as_edit(game, each) for each in changes])
    if proposal.changes_nothing:
        raise Rejected("nothing_to_correct", "That is what the game says already.")
    if any(isinstance(item.move, Override) for item in proposal.ruled.items):
        raise NotAllowed("referee_needed", "Only a referee can make that move.")
    seen = preview(proposal)
    if seen.illegal:
        first = seen.illegal[0]
        raise Rejected("breaks_a_move", f"Then move {first.number} breaks the rules. {first.message} Ask the referee.")
    if seen.left_unfinished:
        raise Rejected("left_unfinished", "Then the game would not be over. Ask the referee.")
    return proposal, seen


def _as_edit(game: Game, change: Change) -> Edit:
    if not isinstance(change, NewScore):
        return change
    if game.result_only:
        people = _people(game)
        gave_up = None if change.gave_up is None else people[change.gave_up].pk
        kaps = {each.pk: circle for each, circle in zip(people, change.circles, strict=True)}
        result = result_of_score(people, Score(kaps, gave_up))
        return CorrectResult([Finisher(*each) for each in zip(result.names, result.scores, result.ranks, strict=True)])
    if change.gave_up is not None:
        raise NotAllowed("referee_needed", "Ask the referee to record that someone gave up this game.")
    # The score takes the place of the move that ended the game.
    scores = dict(zip(game.player_ids, change.circles, strict=True))
    return ChangeMove(tables.line(game).steps[-1].id, FinalScore(scores))


@transaction.atomic
def propose(game: Game, caller: Caller, version: int, changes: Sequence[Change]) -> ProposedCorrection:
    """It takes the place of the player's own earlier one, or of one that was declined."""
    holds.lock(game)
    own = _agreement(game, caller)
    _checked(game, version, changes)
    earlier = waiting(game)
    if earlier and not earlier.row.declined_by and earlier.proposer.pk != caller.player:
        raise Rejected("already_proposed", f"{earlier.proposer} has asked for a change. Answer that one first.")
    ProposedCorrection.objects.filter(game=game).delete()
    edits = json.encode(changes).decode()
    return ProposedCorrection.objects.create(game=game, version=version, edits=edits, agreed=to_builtins([own]))


@transaction.atomic
def answer(game: Game, caller: Caller, proposal: UUID, agrees: bool) -> bool:
    """Whether it has now been applied. A no ends it, and so takes back the proposer's own."""
    holds.lock(game)
    require_open(game.league)
    own, found = _agreement(game, caller), waiting(game)
    if not found or found.row.pk != proposal or found.row.declined_by:
        raise Rejected("no_proposal", "That change is no longer waiting for an answer.")
    row = found.row
    if not agrees:
        row.declined_by_id, row.declined_by_pass = caller.player, caller.by_pass
    elif found.awaits(caller.player):
        row.agreed.append(to_builtins(own))
    if row.declined_by_id or len(row.agreed) < len(game.player_ids):
        row.save()
        return False
    plan = _checked(game, row.version, changes_of(row))[0].plan
    plan.correction = Correction("agreed", agreed=row.agreements)
    append(game, Request(replace(caller, role=Role.SCOREKEEPER), row.version), None, lambda: plan)
    holds.lift(game)
    row.delete()
    return True


@transaction.atomic
def discard(game: Game, caller: Caller) -> None:
    holds.lock(game)
    require_open(game.league)
    if not caller.may_organise:
        raise NotAllowed("role_needed", "Only an organiser can throw away a proposed correction.")
    ProposedCorrection.objects.filter(game=game).delete()


def _agreement(game: Game, caller: Caller) -> Agreement:
    for player in reading.players(game):
        if caller.actor and player.person.pk == caller.player:
            return Agreement(player.pk, caller.actor)
    raise NotAllowed("not_a_player", "Only the players of a game can agree to correct it.")
