"""Writes a ruling, and settles the disputes that it answers."""

from collections.abc import Sequence
from uuid import UUID

from django.db import IntegrityError, transaction

from games.engine.rejections import Rejected
from games.leagues.models import Player
from games.store.log.models import Game
from games.store.service import rulings
from games.store.service.append import Outcome, Request
from replays.disputes.disputing import settle
from replays.rulings.edits import Edit
from replays.rulings.proposal import Proposal


def make_ruling(
    game: Game, request: Request, edits: Sequence[Edit], reason: str, settles: Sequence[UUID] = ()
) -> Outcome:
    """An illegal move anywhere refuses all of it. The log cites the first of the disputes."""
    request.caller.require_referee(game)
    proposal = Proposal(game, request.version, edits)
    request.caller.require_referee(seating=proposal.ruled.players)
    with transaction.atomic():
        _save_new_players(proposal)
        outcome = rulings.rule(
            *(game, request, proposal.kind, reason, proposal.plan),
            dispute=next(iter(settles), None),
            overturns=proposal.overturns,
            asked=(edits, settles),
        )
        if not outcome.repeated:
            settle(game, settles)
    return outcome


def _save_new_players(proposal: Proposal) -> None:
    try:
        Player.objects.bulk_create(proposal.newcomers)
    except IntegrityError:
        raise Rejected("bad_names", "Someone has just added a player of that name. Send the ruling again.") from None
