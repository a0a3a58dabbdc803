"""Naming a Kap that was added in place by its points alone. The name is outside the log, and decides nothing."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction

from games.catalogue import kaps
from games.catalogue.models import CatalogueKap, Kind
from games.engine.log.entries import Change, Step
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.events import BasestackSlammed, TableSet
from games.engine.rules.kaps import Kap
from games.engine.rules.table import Table
from games.leagues.models import League
from games.store.log import repository, sql
from games.store.log.models import Game, Status
from games.store.projector import table_cache, tables
from games.store.projector.signals import results_changed
from games.store.service.callers import Caller


def _given(game: Game) -> dict[tuple[str, int, int], str]:
    # Through the ORM, this would be a third of a spectator's request.
    rows = sql.fetch("SELECT kap, attack, defense, name FROM catalogue_latername WHERE game_id = %s", [game.pk])
    return {(id, attack, defense): name for id, attack, defense, name in rows}


def later_names(game: Game, table: Table | None = None, version: int | None = None) -> dict[str, str]:
    """Names by Kap id, in the game as it is or was at `version`. Pass that version's last table if it is to hand."""
    if not (given := _given(game)):
        return {}
    played = (table or (tables.table_at(game, version=version) if version else table_cache.peek(game))).kaps
    nameless = [kap for id, _, _ in given if (kap := played.get(id)) and not kap.name]
    names = {kap.id: name for kap in nameless if (name := given.get((kap.id, kap.attack, kap.defense)))}
    if len(names) < len(nameless) and game.ruled_through is not None:
        by_step = later_names_by_step(game, repository.entries(game))
        for step in tables.line(game, version).steps:
            names |= {id: name for id, name in by_step.get(step.id, {}).items() if id in played}
    return {id: name for id, name in names.items() if not played[id].name}


def later_names_by_step(game: Game, entries: Iterable[Change]) -> dict[str, dict[str, str]]:
    """A name stays with the move that brought its Kap in, whatever points a ruling gives the Kap.

    The id alone would not do: after an undo it may go to another Kap.
    """
    given, by_step = _given(game), defaultdict[str, dict[str, str]](dict)
    for entry in entries if given else ():
        for step in entry.steps:
            for kap in kaps_of(step):
                if not kap.name and (name := given.get((kap.id, kap.attack, kap.defense))):
                    by_step[step.id][kap.id] = name
                elif entry.correction and entry.correction.kind == "correct":
                    by_step[step.id].pop(kap.id, None)  # the scorekeeper chose another Kap
    return by_step


def kaps_of(step: Step) -> list[Kap]:
    """Those that the move brings into the game."""
    match step.events:
        case [BasestackSlammed(flipped=flipped), *_]:
            return flipped
        case [TableSet(seats=repairs), *_]:
            return [kap for repair in repairs for kap in repair.found]
    return []


def unnamed(table: Table) -> list[Kap]:
    """The Kaps that the log has no name for."""
    return [kap for kap in table.kaps.values() if not kap.name]


def name_kaps(game: Game, caller: Caller, names: dict[str, str], to_catalogue: bool = False) -> None:
    """An empty name takes back an earlier one. With `to_catalogue`, names that are new to the league join it."""
    caller.writing_to(game.league)
    if to_catalogue and caller.for_one_game:
        raise NotAllowed("role_needed", "A scoring link cannot change the league’s catalogue.")
    nameless = {kap.id: kap for kap in unnamed(table_cache.peek(game))}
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
