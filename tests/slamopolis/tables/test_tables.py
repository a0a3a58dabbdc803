import re
from collections import Counter
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from django.test import Client
from msgspec import structs

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Forfeit
from games.engine.rules.record import play_through
from games.people import merging, players
from games.people.leagues import change_league
from games.seasons.playing import Result, enter_result
from games.store.service import rulings
from games.store.service.append import Plan
from slamopolis.tables import rows
from slamopolis.tables.rows import TABLES
from tests.support.names import SURNAME, with_surnames

DOC = (Path(__file__).parents[3] / "docs/tables.md").read_text()
EVENING = datetime(2026, 7, 1, 23, 30, tzinfo=UTC)
RECORDS = [with_surnames(simulate(seed, players=2 + seed % 3, tube_size=20, played_at=EVENING)) for seed in range(5)]


@pytest.fixture
def games(club):
    return [club.store(record) for record in RECORDS]


def table(client, name, **query):
    return pd.read_csv(BytesIO(client.get(f"/api/v1/leagues/club/tables/{name}.csv", query).getvalue()))


def test_the_rows_add_up_to_the_box_scores(club, games, monkeypatch):
    monkeypatch.setattr(rows, "GAMES_AT_ONCE", 2)  # all were played at one moment, so batches part inside it
    listed, people, seats, slams, fights = (table(club.api(), name) for name in TABLES)
    assert list(listed.game_id) == [str(game.uuid) for game in games]
    wins = Counter()
    for game, record in zip(games, RECORDS, strict=True):
        end, at_game = play_through(record), f"game_id == '{game.uuid}'"
        for seat, name in enumerate(record.names):
            box, own = end.seats[seat].box, seats.query(at_game).iloc[seat]
            assert (own.player, own["rank"], own.circle) == (name, end.ranks[seat], end.circles[seat])
            assert listed.query(at_game).iloc[0][f"circle_{seat + 1}"] == end.circles[seat]
            assert own[list(box.__struct_fields__)].to_dict() == structs.asdict(box)
            for stack in ("base", "battle"):
                made = slams.query(f"{at_game} and player == @name and stack == '{stack}stack'")
                counted = [getattr(box, f"{stack}_{what}") for what in ("slams", "faced", "flipped")]
                assert [len(made), made.faced.sum(), made.flipped.sum()] == counted
            sides = {side: fights.query(f"{at_game} and {side} == {name!r}") for side in ("attacker", "defender")}
            assert sum(map(len, sides.values())) == box.confrontations
            assert sum((each.winner == side).sum() for side, each in sides.items()) == box.confrontations_won
            wins[name] += end.ranks[seat] == 1 and end.ranks.count(1) == 1
        moves = {record.moves[move - 1].__struct_config__.tag for move in fights.query(at_game).move}
        assert moves <= {"confront"}
    assert len(fights) > 20
    assert slams.chill.sum() == seats.chills.sum()
    assert dict(zip(people.player, people.wins, strict=True)) == wins
    assert list(people.games) == list(people.wins + people.draws + people.losses)


def test_they_follow_rulings_and_merges(club, games):
    api, (forfeited, voided, reopened, *_) = club.api(), games
    winner = forfeited.seats.order_by("rank").first()
    ruling = Forfeit(forfeited.player_ids[winner.position])
    rulings.override(forfeited, club.request(forfeited, "referee"), ruling, "Cheated")
    rulings.rule(voided, club.request(voided, "referee"), "void", "Wrong tubes", Plan(voided.moves, void=True))
    rulings.rule(reopened, club.request(reopened, "referee"), "go_back", "Play it again", Plan(10))
    merging.merge(club.league, winner.player_id, (kept := players.add_player(club.league, "Kept Name")).pk)

    for name in ("games", "seats", "slams", "confrontations"):
        assert set(table(api, name).game_id) == {str(game.uuid) for game in (forfeited, *games[3:])}
    row = table(api, "seats").iloc[winner.position]
    assert (row.player_id, row.player, row.result) == (str(kept.pk), "Kept Name", "loss")
    assert list(table(api, "games").ruled_on) == [1, 0, 0]
    assert str(winner.player_id) not in set(table(api, "players").player_id)


def test_names_stay_text_and_a_bare_result_has_no_moves(club):
    names = ['=HYPERLINK("x")', 'Zoë, "Z"']
    enter_result(club.league, club.caller(), Result(names, [None, None], [1, 1]))
    [game] = table(club.api(), "games").itertuples()
    assert (game.player_1, game.player_2, game.result_only) == (f"'{names[0]}", names[1], 1)
    assert pd.isna([game.winner, game.moves, game.circle_1, game.player_3]).all()
    assert table(club.api(), "seats").base_slams.isna().all()
    assert list(table(club.api(), "slams").columns) == list(TABLES["slams"].columns)


def test_times_and_days_are_the_leagues(club, games):
    change_league(club.league, time_zone="Europe/London", public=True)
    listed = table(Client(), "games", since="2026-07-02")
    assert set(listed.played_at) == {"2026-07-02 00:30:00"}
    assert set(listed.player_1) == {"Ada Q."}
    assert table(Client(), "games", until="2026-07-01").empty
    assert Client().get("/api/v1/leagues/club/tables/kaps.csv").status_code == 404


def test_nothing_is_read_before_it_is_wanted(club, games, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(rows, "GAMES_AT_ONCE", 2)
    with django_assert_max_num_queries(3):
        next(TABLES["slams"].rows(club.league, rows.finished(club.league, club.league.games.all())))


@pytest.mark.parametrize("name", TABLES)
def test_every_column_is_documented(name):
    section = DOC.split(f"## `{name}`")[1].split("\n## ")[0]
    columns = {re.sub(r"_[234]$", "_1", re.sub("^defender", "attacker", each)) for each in TABLES[name].columns}
    assert [column for column in columns if f"`{column}`" not in section] == []


def test_the_example_runs(club, games, live_server, capsys):
    change_league(club.league, public=True)
    example = DOC.split("```python\n")[1].split("```")[0]
    assert len(example.splitlines()) == 10
    exec(example.replace("http://127.0.0.1:8000", live_server.url).replace("/demo/", "/club/"), found := {})
    printed = capsys.readouterr().out
    assert "Ada Q." in printed
    assert SURNAME not in printed
    assert found["players"].flip_rate.between(0.05, 0.95).all()
