"""A public league of simulated games, with something to see on every page."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from random import Random

from django.db import transaction
from django.utils import timezone
from msgspec import structs

from games.catalogue import kaps, tubes
from games.catalogue.models import CatalogueKap, Tube
from games.engine.bots.cast import CAST
from games.engine.bots.kaps import INVENTED_KAPS
from games.engine.bots.simulate import season, simulate
from games.engine.rules.moves import Confront, Penalty
from games.engine.rules.options import Options
from games.leagues.models import League
from games.leagues.roster import Roster
from games.people.first_account import adopt_unowned_leagues
from games.seasons import organising, simulating
from games.seasons.models import Format
from games.store.log.models import Game
from games.store.projector import tables
from games.store.service import drafts, rulings
from games.store.service.append import Request
from games.store.service.batch import Batch
from games.store.service.callers import COMMAND_LINE
from games.store.service.starting import store_record
from replays.disputes.disputing import open_dispute

SLUG = "demo"
GAMES = 240
TUBE = 30
ROUNDS_PLAYED = 5


@transaction.atomic
def add_demo() -> League:
    """Once only, so a demo that has been archived stays archived. The worker computes its statistics."""
    defaults = {"name": "Demo League", "public": True, "simulated": True}
    league, made = League.objects.get_or_create(slug=SLUG, defaults=defaults)
    if made:
        opening = timezone.now() - timedelta(weeks=ROUNDS_PLAYED)
        _past_games(league, opening - timedelta(days=1))
        _catalogue(league)
        _disagreements(*_round_robin(league, opening)[-2:])
        _game_in_play(league)
        adopt_unowned_leagues()
    return league


def _past_games(league: League, end: datetime) -> None:
    roster, records = Roster(league), list(season(GAMES, "demo", options=Options(), end=end))
    with Batch(roster) as batch:
        for record in records:
            batch.add(drafts.from_record(league, COMMAND_LINE, record, roster.table(record.names)))
        batch.publish()
    dates = {"starts_on": (end - timedelta(weeks=52)).date(), "ends_on": end.date()}
    organising.end_season(
        organising.create_season(league, COMMAND_LINE, {"name": "Open Ladder", **dates}), COMMAND_LINE
    )


def _catalogue(league: League) -> None:
    listed = [
        kaps.describe(
            CatalogueKap(league=league), kap.name, kap.attack, kap.defense, kap.kind or "character", kap.statement or ""
        )
        for kap in INVENTED_KAPS
    ]
    kaps.add_all(league, listed)
    rng = Random("demo tubes")
    for player in league.players.order_by("name"):
        tubes.save(Tube(player=player), "League tube", Counter(rng.choices(listed, k=TUBE)))


def _round_robin(league: League, opening: datetime) -> list[Game]:
    bots = {bot.name: bot for bot in CAST[:8]}
    games: list[Game] = []
    settings = {"name": "Slammer Cup", "format": Format.ROUND_ROBIN, "starts_on": opening.date(), "tube_size": TUBE}
    cup = organising.create_season(league, COMMAND_LINE, settings, list(bots))

    def play(names: list[str], night: date) -> Game:
        at = datetime.combine(night, time(19, len(games)), UTC)
        record = simulate(f"cup {len(games)}", players=[bots[name] for name in names], tube_size=TUBE, played_at=at)
        games.append(store_record(league, COMMAND_LINE, record))
        return games[-1]

    simulating.play_rounds(cup, COMMAND_LINE, play, ROUNDS_PLAYED)
    return games


def _disagreements(ruled: Game, disputed: Game) -> None:
    winner = max(ruled.seats.all(), key=lambda seat: seat.circle or 0)
    penalty = Penalty(ruled.player_ids[winner.position], 2)
    rulings.override(ruled, Request(COMMAND_LINE, ruled.version), penalty, "Simulated ruling: two Kaps were nudged.")
    line = tables.line(disputed)
    step = next(step for step, move in zip(line.steps, line.moves(), strict=True) if isinstance(move, Confront))
    open_dispute(disputed, COMMAND_LINE, step.id, "Simulated dispute: the wrong Kap was sent into this confrontation.")


def _game_in_play(league: League) -> None:
    record = simulate("in play", players=3, tube_size=TUBE)
    confrontations = [number for number, move in enumerate(record.moves) if isinstance(move, Confront)]
    store_record(league, COMMAND_LINE, structs.replace(record, moves=record.moves[: confrontations[5]]))
