"""Who wrote an entry or issued a link, in words."""

from collections.abc import Iterable, Mapping
from uuid import UUID

from django.db.models import Q

from games.access.models import Scope
from games.engine.log.entries import Actor
from games.engine.rules.narration import listed
from games.leagues.models import Account
from games.store.log.models import Game
from games.store.service.callers import Caller

_KINDS = {
    "account": "Account",
    "token": "API token",
    "link": "Scoring link",
    "pass": "Pass",
    "import": "Import",
    "clock": "The clock",
}


def labels(game: Game, caller: Caller, actors: Iterable[Actor]) -> dict[Actor, str]:
    """Only members are told accounts' names. Where there is no name, the start of an id tells actors apart."""
    distinct = set(actors)
    names = _names(game, [actor.id for actor in distinct if actor.id][:500]) if caller.is_member else {}
    if holders := [actor.id for actor in distinct if actor.id and actor.kind == "pass"][:500]:
        players = game.league.players.filter(pk__in=holders).select_related("merged_into")
        names |= {Actor("pass", player.pk): f"{player.person}’s pass" for player in players}
    return {actor: names.get(actor) or _nameless(actor) for actor in distinct}


def agreed_by(actors: Iterable[Actor], names: Mapping[Actor, str]) -> str:
    agreed = [names[actor] for actor in actors]
    return f"Agreed by {listed(agreed)}" if agreed else ""


def _nameless(actor: Actor) -> str:
    return f"{_KINDS[actor.kind]} {actor.id.hex[:4]}" if actor.id else _KINDS[actor.kind]


def _names(game: Game, ids: list[UUID]) -> dict[Actor, str]:
    accounts = Account.objects.filter(pk__in=ids).exclude(erasures__league=game.league)
    if game.imported_signer:  # a log from outside can cite any id, and must not learn other leagues' people's names
        accounts = accounts.filter(memberships__league=game.league)
    tokens = game.league.grants.of(Scope.TOKEN).filter(pk__in=ids).exclude(label="")
    links = game.league.grants.filter(Q(game=game, scope=Scope.SCORING_LINK) | Q(scope=Scope.TONIGHT_LINK), pk__in=ids)
    return {
        **{Actor("account", account.pk): account.username for account in accounts},
        **{Actor("token", token.pk): f"API token “{token.label}”" for token in tokens},
        **{Actor("link", link.pk): f"Link: {link}" for link in links},
    }
