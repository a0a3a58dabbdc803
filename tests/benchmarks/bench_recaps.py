"""The same simulated night's recap, after BENCH_GAMES earlier games and after ten times as many, and what is shared."""

import os
import time
from datetime import UTC, date, datetime, timedelta
from functools import partial
from random import Random

from analytics.pipeline.work import catch_up
from games.engine.bots.simulate import simulate
from games.leagues.models import League
from games.leagues.roster import Roster
from games.seasons import counting, drawing, organising
from games.store.service import drafts
from games.store.service.batch import Batch
from games.store.service.callers import COMMAND_LINE
from games.store.service.results import placings
from slamopolis.recaps import picture
from tests.support.jobs import run_jobs
from tests.support.timing import interleaved

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
NIGHT = datetime(2025, 1, 1, 18, tzinfo=UTC)
NAMES = [f"Player {number}" for number in range(16)]
TONIGHT = [simulate(seed, tube_size=30, played_at=NIGHT + timedelta(minutes=seed)) for seed in range(16)]


def league_of(games):
    """Its open season holds every game, and a round robin is still to be played."""
    league = League.objects.create(slug=f"of-{games}", name="Simulated", public=True, simulated=True)
    chance, roster = Random(games), Roster(league)
    with Batch(roster) as batch:
        for number in range(games):
            names = chance.sample(NAMES, 2)
            result = placings(names, [chance.randrange(40) for _ in names], [None] * 2)
            when = NIGHT - timedelta(360 - 359 * number // games)
            batch.add(drafts.from_result(league, COMMAND_LINE, roster.table(names), result, when))
        for at, record in enumerate(TONIGHT):
            batch.add(drafts.from_record(league, COMMAND_LINE, record, roster.table([NAMES[at], NAMES[at - 1]])))
        batch.publish()
    ladder = organising.create_season(league, COMMAND_LINE, {"name": "Ladder", "starts_on": date(2024, 1, 1)})
    settings = {"name": "Cup", "starts_on": datetime.now(UTC).date(), "format": "round_robin"}
    drawing.draw(organising.create_season(league, COMMAND_LINE, settings, NAMES), COMMAND_LINE)
    run_jobs(counting.count_season)
    catch_up(league)
    here = f"/leagues/{league.slug}"
    return {
        "recap page": f"{here}/recaps/{NIGHT.date()}/",
        "recap picture": f"{here}/recaps/{NIGHT.date()}/picture.png",
        "list of recaps": f"{here}/recaps/",
        "embedded standings": f"/embed/standings/{ladder.pk}/",
        "league's calendar": f"{here}/fixtures.ics",
        "player's calendar": f"{here}/players/{league.players.first().pk}/fixtures.ics",
    }


def test_recaps_and_sharing(db, client, report):
    def get(path):
        picture.png.cache_clear()
        assert client.get(path).status_code == 200

    leagues = {games: league_of(games) for games in (GAMES * 9 // 10, GAMES, 10 * GAMES)}
    for name in leagues[GAMES]:
        times = interleaved({games: partial(get, each[name]) for games, each in leagues.items()}, 15, time.process_time)
        report(f"{name}: " + ", ".join(f"{each * 1e3:.0f} ms of CPU at {games:,}" for games, each in times.items()))
