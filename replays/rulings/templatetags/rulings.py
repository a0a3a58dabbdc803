from typing import Any

from django import template
from django.template.context import RequestContext

from replays.rulings.history import rulings_of
from replays.rulings.models import DraftRuling
from replays.shared.actors import agreed_by, labels

register = template.Library()


@register.inclusion_tag("rulings/past.html", takes_context=True)
def past_rulings(context: RequestContext, only: int | None = None) -> dict[str, Any]:
    """The game's rulings, the latest first, or `only` the one in that entry."""
    game, caller = context["game"], context["caller"]
    rulings = [each for each in reversed(rulings_of(game).values()) if only in (None, each.entry)]
    by = labels(game, caller, [actor for each in rulings for actor in (each.actor, *each.agreed)])
    may_rule = caller.may_rule_on(game) and not game.league.archived
    return {
        "game": game,
        "rulings": [(each, agreed_by(each.agreed, by) or by[each.actor]) for each in rulings],
        "may_rule": may_rule,
        "short_names": context["short_names"],
        "drafting": may_rule and DraftRuling.objects.filter(game=game, referee=caller.account).exists(),
    }
