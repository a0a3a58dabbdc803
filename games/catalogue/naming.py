"""Naming a Kap that was added in place by its points alone. The name is outside the log, and decides nothing."""

from django.db import transaction
from msgspec import structs

from games.catalogue import kaps
from games.catalogue.models import CatalogueKap, Kind
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.kaps import Kap
from games.engine.rules.table import Table
from games.leagues.models import League
from games.store.log import sql
from games.store.log.models import Game, Status
from games.store.projector import heads
from games.store.projector.signals import results_changed
from games.store.service.callers import Caller

_NAMES = "SELECT kap, attack, defense, name FROM catalogue_latername WHERE game_id = %s"


def later_names(game: Game, table: Table | None = None) -> dict[str, str]:
    """Names by Kap id. Pass the game's latest table if it is to hand."""
    if not (rows := sql.fetch(_NAMES, [game.pk])):
        return {}
    played = (table or heads.peek(game)).kaps
    return {
        id: name
        for id, attack, defense, name in rows
        if (kap := played.get(id)) and (kap.name, kap.attack, kap.defense) == ("", attack, defense)
    }


def with_names(table: Table, names: dict[str, str]) -> Table:
    """The table with its later names filled in, to be read only: it shares the rest with `table`."""
    named = {id: structs.replace(table.kaps[id], name=name) for id, name in names.items() if id in table.kaps}
    return structs.replace(table, kaps=table.kaps | named) if named else table


def unnamed(table: Table) -> list[Kap]:
    """The Kaps that the log has no name for."""
    return [kap for kap in table.kaps.values() if not kap.name]


def name_kaps(game: Game, caller: Caller, names: dict[str, str], to_catalogue: bool = False) -> None:
    """An empty name takes back an earlier one. With `to_catalogue`, names that are new to the league join it."""
    caller.writing_to(game.league)
    if to_catalogue and caller.by_link:
        raise NotAllowed("role_needed", "A scoring link cannot change the league’s catalogue.")
    nameless = {kap.id: kap for kap in unnamed(heads.peek(game))}
    if not names.keys() <= nameless.keys():
        raise Rejected("not_unnamed", "Only a Kap that was recorded in this game with no name can be named later.")
    with transaction.atomic():
        for id, name in names.items():
            if name.strip():
                facts = {"attack": nameless[id].attack, "defense": nameless[id].defense}
                game.later_names.update_or_create(kap=id, defaults=facts | {"name": kaps.checked_name(name, "Kap")})
                if to_catalogue:
                    _catalogue(game.league, name, nameless[id])
            else:
                game.later_names.filter(kap=id).delete()
        # Read afresh under the game's lock: had it ended meanwhile, its statistics would miss these names.
        if Game.objects.select_for_update().get(pk=game.pk).status != Status.PLAYING:
            results_changed.send(Game, league=game.league, games=[game.pk])


def _catalogue(league: League, name: str, kap: Kap) -> None:
    if not kaps.find(league, name):
        facts = kap.attack, kap.defense, kap.kind or Kind.CHARACTER, kap.statement or ""
        kaps.save(kaps.describe(CatalogueKap(league=league), name, *facts))
