"""Ways to fill a league, change it, and read back all that is stored about it."""

import csv
import io
from datetime import UTC, datetime, timedelta

from django.db import transaction

from analytics.models import Appearance, Counted, RatedDay, RatedGame, RatedSkill, Rollup, StatsState
from analytics.pipeline.work import catch_up, start_afresh
from analytics.reading.league import LeagueStats, Scope
from analytics.reading.players import league_totals
from games.engine.log.entries import Placed
from games.leagues.models import League
from games.leagues.roster import Roster
from games.store.projector.signals import league_changed
from games.store.service import drafts, rulings, starting
from games.store.service.append import Plan
from games.store.service.batch import Batch
from games.store.service.callers import COMMAND_LINE

START = datetime(2025, 12, 20, 19, tzinfo=UTC)
PAGES = "/leagues/club/statistics/"
CALLS = f"/api/v1{PAGES}"


def table(client, address, key):
    """One table of a page, as it is downloaded."""
    answer = client.get(f"{address}&format=csv&table={key}")
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def fill(league, records):
    roster = Roster(league)
    with Batch(roster) as batch:
        for record in records:
            batch.add(drafts.from_record(league, COMMAND_LINE, record, roster.table(record.names)))
        batch.publish()


def result(league, ranks, days=0.0, circles=None):
    """`ranks` is by name, in seat order."""
    placed = [Placed(rank, (circles or {}).get(name)) for name, rank in ranks.items()]
    return starting.store_result(league, COMMAND_LINE, list(ranks), placed, START + timedelta(days))


def void(club, game, void=True):
    rulings.rule(game, club.request(game, "referee"), "void", "A reason", Plan(game.moves, void=void))


def merge(league, alias, person):
    """With no `person`, it undoes the merge."""
    with transaction.atomic():
        league.players.filter(pk=alias.pk).update(merged_into=person)
        league_changed.send(League, league=league)


def totals(league, chances=False, **filters):
    catch_up(league)
    return {player.name: player for player in league_totals(Scope(LeagueStats(league), **filters), chances).players}


def rebuild(league):
    start_afresh(league, repair=True)
    catch_up(league)


def everything_stored():
    """But for what only says how it came to be."""

    def rows(model):
        names = [field.attname for field in model._meta.concrete_fields if field.name != "generation"]
        return sorted(model.objects.values_list(*names))

    stored = {model.__name__: rows(model) for model in (Rollup, Counted, Appearance, RatedDay, RatedSkill, RatedGame)}
    return stored | {"progress": list(StatsState.objects.order_by("pk").values_list("progress", flat=True))}
