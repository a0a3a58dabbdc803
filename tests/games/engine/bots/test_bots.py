from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from random import Random

import pytest
from msgspec import structs

from games.engine.bots import slams
from games.engine.bots.cast import CAST, Bot
from games.engine.bots.confronting import side_play
from games.engine.bots.kaps import INVENTED_KAPS
from games.engine.bots.players import choose
from games.engine.bots.simulate import _match_times, season, simulate
from games.engine.rules import events as e
from games.engine.rules.decide import play
from games.engine.rules.moves import DefenderPlay
from games.engine.rules.options import Options
from games.engine.rules.record import play_through
from tests.games.engine.rules.position import draw, fight, refusal, slammer
from tests.games.engine.rules.wander import steps

EXPERT = Bot("Expert", skill=1)


@pytest.fixture(scope="module")
def records():
    return list(season(400, seed=1))


def rules_used(table, event):
    match event:
        case e.BasestackSlammed():
            return {"chill": event.chill, "extra slam": table.turn.slams > 1}
        case e.AttackDeclared():
            return {"counter-attack": event.attacker != table.turn.seat}
        case e.MercenaryDeclared():
            return {"regrouping": event.stacks}
        case e.Confronted():
            outright = any(statement.winner for statement in event.statements or ())
            terms = {term.kind: True for term in event.attack + event.defense}
            return terms | {"tie": event.winner is None, "outright win": outright}
        case e.BattleEnded():
            return {"board lost": event.board_lost}
        case e.Conceded():
            return {"concession": True}
        case e.GameEnded():
            return {event.ending: True}
    return {}


def test_between_them_the_bots_use_every_rule(records):
    used = set()
    for record in records:
        table = record.new_table()
        for move in record.moves:
            used |= {rule for event in play(table, move) for rule, so in rules_used(table, event).items() if so}
    assert used == {
        *("chill", "extra slam", "counter-attack", "regrouping", "tie", "outright win", "board lost"),
        *("kap", "slam", "board", "point", "action", "slammer", "statement"),
        *("played_out", "time", "concession"),
    }


def test_a_season_varies_every_option_and_the_size_of_the_table(records):
    for name, default in structs.asdict(Options()).items():
        assert {getattr(record.options, name) for record in records} > {default}
    sizes = Counter(len(record.players) for record in records)
    assert sizes[2] > sizes[3] + sizes[4] and sizes[3] and sizes[4]


def test_most_games_have_battles_and_are_played_out(records):
    tables = [play_through(record) for record in records]
    assert all(table.finished for table in tables) and all(record.simulated for record in records)
    assert sum(any(seat.box.attacks for seat in table.seats) for table in tables) > 0.95 * len(tables)
    assert sum(table.ending == "played_out" for table in tables) > 0.85 * len(tables)


def test_skill_matters_but_luck_is_large():
    pair = [Bot("Strong", 0.9), Bot("Weak", 0.1)]
    games = [simulate(seed, players=pair[::-1] if seed % 2 else pair) for seed in range(200)]
    wins = sum(play_through(game).ranks[game.names.index("Weak")] == 2 for game in games)
    assert 0.55 < wins / len(games) < 0.85


def test_a_better_slammer_flips_more():
    rng = Random(0)
    weak, strong = (sum(slams.flips(10, skill, rng) for _ in range(2000)) for skill in (0, 1))
    assert strong > 1.2 * weak


def test_a_bot_answers_with_just_enough_to_win_or_gives_up_one_kap():
    table = fight("line p:9/0", flipped="a1 a2 d1 d2")
    answer = side_play(table, "attacker", EXPERT, Random(1), DefenderPlay(["d1", "d2"], slammer=slammer(4, "")))
    assert (answer.kaps, answer.slammer) == (["a1", "a2"], slammer(2, "p"))
    answer = side_play(table, "attacker", EXPERT, Random(1), DefenderPlay(["d1", "d2"], slammer=slammer(40, "")))
    assert len(answer.kaps) == 1 and not answer.spent


def test_a_bot_has_a_legal_move_at_tables_that_it_did_not_make():
    rng = Random(0)
    for table, *_ in steps():
        assert refusal(table, choose(table, rng.sample(CAST, 4), rng)) is None


def test_new_kaps_avoid_ids_that_people_chose():
    table, rng = draw("line k3 k5", ""), Random(0)
    assert all(refusal(table, slams.basestack_slam(table, rng)) is None for _ in range(50))


def test_names_are_distinct():
    assert len({kap.name for kap in INVENTED_KAPS}) == len(INVENTED_KAPS)
    assert len({bot.name for bot in CAST}) == len(CAST)


def test_a_seed_decides_a_season(records):
    assert list(islice(season(400, seed=1), 3)) == records[:3]
    assert next(season(200, seed=-1)).moves != records[0].moves


def test_a_season_keeps_what_it_is_told_and_is_lazy():
    options = Options(ties="defender")
    game = next(season(10**9, 1, players=3, tube_size=12, options=options))
    assert (len(game.players), game.tube_size, game.options) == (3, 12, options)


@pytest.mark.parametrize("games", [1, 7, 313, 20_000])
@pytest.mark.parametrize("hour", [9, 20, 23])
def test_games_fall_in_order_on_weekly_nights_of_the_past_year(games, hour):
    end = datetime(2026, 6, 10, hour, tzinfo=UTC)
    times = list(_match_times(games, end))
    assert len(times) == games and all(one < other for one, other in pairwise(times))
    assert end - timedelta(days=365) < times[0] and times[-1] < end
    assert len({time.weekday() for time in times}) == 1


def test_four_full_tubes_make_a_very_long_game():
    assert len(simulate(1, players=CAST[:4], tube_size=500).moves) > 5000


@pytest.mark.parametrize("table", [{"players": 1}, {"players": CAST[:5]}, {"tube_size": 9}])
def test_an_impossible_table_is_refused(table):
    with pytest.raises(ValueError, match=r"two to four|10 to 500"):
        simulate(1, **table)
