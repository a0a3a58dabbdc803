"""Whatever happens to a league, and whenever the work gets done, its statistics are those of a rebuild."""

from collections import Counter, defaultdict
from datetime import timedelta
from random import Random

import pytest
from msgspec import structs

from analytics.pipeline import checking, rating, work
from analytics.pipeline.work import catch_up, step
from games.engine.bots.cast import CAST
from games.engine.bots.simulate import simulate
from games.engine.rejections import Rejected
from games.engine.rules.moves import Forfeit
from games.engine.rules.record import play_through
from games.engine.rules.summary import summary
from games.leagues.models import League
from games.store.log.models import Status
from games.store.projector import reading
from games.store.projector.signals import league_changed
from games.store.service import rulings, scoring
from tests.analytics.support import START, everything_stored, merge, rebuild, result, totals, void

BOTS = CAST[:6]


def add_game(club, rng):
    bots, when = rng.sample(BOTS, rng.choice([2, 2, 3, 4])), START + timedelta(hours=rng.randrange(0, 1200, 7))
    club.store(simulate(rng.random(), players=bots, tube_size=14, played_at=when))


def add_result(club, rng):
    scores = {bot.name: rng.randrange(3) for bot in rng.sample(BOTS, rng.choice([2, 3, 4]))}
    ranks = {name: 1 + sum(other > score for other in scores.values()) for name, score in scores.items()}
    result(club.league, ranks, rng.randrange(-20, 20), rng.choice([scores, None]))


def some_game(club, rng, **which):
    games = list(club.league.games.filter(**which).order_by("pk"))
    return rng.choice(games) if games else None


def undo(club, rng):
    if game := some_game(club, rng, moves__gt=5):
        scoring.undo(game, club.request(game), game.moves - rng.randint(1, 5))


def redo(club, rng):
    if game := some_game(club, rng, undone__gt=0):
        scoring.redo(game, club.request(game))


def forfeit(club, rng):
    if game := some_game(club, rng, status=Status.PLAYING):
        rulings.override(game, club.request(game, "referee"), Forfeit(player=rng.choice(game.player_ids)), "Left")


def toggle_void(club, rng):
    if game := some_game(club, rng):
        void(club, game, game.status != Status.VOID)


def toggle_merge(club, rng):
    players = list(club.league.players.order_by("name"))
    if alias := next((player for player in players if player.merged_into_id), None):
        merge(club.league, alias, None)
    elif len(players) > 1:
        merge(club.league, *rng.sample(players, 2))


def move_zone(club, rng):
    club.league.time_zone = rng.choice(["Pacific/Auckland", "America/Los_Angeles", "UTC"])
    club.league.save()
    league_changed.send(League, league=club.league)


def sums_of_check(league):
    sums = defaultdict(Counter)
    for game in league.games.filter(status=Status.FINISHED):
        seats = list(game.seats.all())
        firsts = [seat.rank for seat in seats].count(1)
        checked = None if game.result_only else summary(play_through(reading.record_of(game))).players
        for seat in seats:
            outcome = "losses" if seat.rank > 1 else "wins" if firsts == 1 else "draws"
            sums[seat.name].update({"games": 1, outcome: 1, "circle": seat.circle or 0})
            sums[seat.name].update(structs.asdict(checked[seat.position].box) if checked else {})
    return {name: +counts for name, counts in sums.items()}


@pytest.mark.parametrize("seed", range(5))
def test_figures_equal_a_rebuild_and_the_sums_of_check(club, seed, monkeypatch):
    monkeypatch.setattr(work.count_games, "batch", 4)
    for name, value in {"GAMES_AT_ONCE": 7, "NEAR": 2, "REACH": 2}.items():
        monkeypatch.setattr(rating, name, value)
    rng, league = Random(seed), club.league
    changes = [add_game] * 5 + [add_result] * 4 + [undo, undo, redo, forfeit, toggle_void, toggle_void] * 2
    for _ in range(3):
        for _ in range(20):
            try:
                rng.choice([*changes, toggle_merge, move_zone])(club, rng)
            except Rejected:
                continue
            for _ in range(rng.choice([0, 1, 2, 20])):
                step(league.pk)
            assert checking.totals_hold(work.state_of(league.pk))
        catch_up(league)
        kept_up = everything_stored()
        assert checking.league_differences(league.pk) == []
        rebuild(league)
        assert everything_stored() == kept_up

    counts = ("games", "wins", "draws", "losses", "circle")
    printed = {
        name: +Counter({count: getattr(player, count) for count in counts} | structs.asdict(player.box))
        for name, player in totals(league).items()
    }
    assert printed == sums_of_check(league) != {}
    assert not any(checking.differences(game.pk) for game in league.games.all())
