"""Writes a referee's ruling: any plan at all, with a reason."""

from dataclasses import replace
from uuid import UUID

from django.db import transaction

from games.engine.log.entries import Correction, RulingKind
from games.engine.rejections import Rejected
from games.engine.rules.moves import AwardScore, Forfeit, Override, Penalty, SetTable
from games.store.log.models import Game, Seal
from games.store.service import holds
from games.store.service.append import Outcome, Plan, Request, append

MAX_REASON = 2000
OVERRIDE_KINDS: dict[type, RulingKind] = {
    Penalty: "penalty",
    Forfeit: "forfeit",
    SetTable: "set_table",
    AwardScore: "award_score",
}


def rule(
    game: Game,
    request: Request,
    kind: RulingKind,
    reason: str,
    plan: Plan,
    *,
    dispute: UUID | None = None,
    overturns: int | None = None,
    asked: object = None,
) -> Outcome:
    """`asked` stands for the plan when a retry is compared, as a plan made again from a changed game may differ."""

    def reasoned() -> Plan:
        request.caller.require_referee(game)
        if not reason.strip() or len(reason) > MAX_REASON or "\0" in reason:
            raise Rejected("reason_needed", f"A ruling needs a reason, in plain text of up to {MAX_REASON} characters.")
        seal = Seal.over(reason.strip())
        return replace(plan, correction=Correction(kind, seal.digest, dispute, overturns), seals=[*plan.seals, seal])

    with transaction.atomic():
        outcome = append(game, request, (kind, reason, asked), reasoned)
        if not outcome.repeated:
            holds.lift(game)
    return outcome


def override(game: Game, request: Request, move: Override, reason: str) -> Outcome:
    return rule(game, request, OVERRIDE_KINDS[type(move)], reason, Plan(game.moves, [(None, move)]), asked=move)
