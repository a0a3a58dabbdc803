"""Records, and figures as they stood on a past day."""

from datetime import timedelta

import pytest
from msgspec import structs

from analytics.pipeline.work import catch_up
from games.engine.rules.moves import Concede, Forfeit, Penalty
from games.engine.rules.record import play_through
from games.store.service import rulings
from tests.analytics.support import CALLS, PAGES, START, result, table, totals


def held(club, query=""):
    catch_up(club.league)
    rows = table(club.client("player"), f"{PAGES}?{query}", "records")
    return {row["Record"]: (row["Holder"], float(row["Figure"])) for row in rows}


def test_the_fullest_circle_need_not_be_an_outright_winners(club):
    result(club.league, {"Ada": 1, "Bo": 2}, 0, {"Ada": 12, "Bo": 8})
    result(club.league, {"Cy": 1, "Di": 1}, 1, {"Cy": 25, "Di": 25})
    assert held(club)["Fullest Winner's Circle"] == ("Cy and Di", 25)
    ada, cy = (club.league.players.get(name=name).pk for name in ("Ada", "Cy"))
    assert held(club, f"opponent={cy}") == {"Fullest Winner's Circle": ("Di", 25)}
    assert held(club, f"opponent={ada}") == {"Fullest Winner's Circle": ("Bo", 8)}


def test_the_biggest_haul_against_a_player_may_come_from_the_game_of_their_own(club, records):
    club.store(records[3])
    holder, haul = held(club)["Biggest haul"]
    other, less = held(club, f"opponent={club.league.players.get(name=holder).pk}")["Biggest haul"]
    assert other != holder and 0 < less <= haul


@pytest.mark.parametrize("ruling", ["penalty", "forfeit"])
def test_a_win_by_a_ruling_after_the_end_is_no_comeback(club, records, ruling):
    game = club.store(records[0])
    winner, loser = game.seats.order_by("rank")
    comeback = held(club)["Biggest comeback"]

    def rule(move):
        game.refresh_from_db()
        rulings.override(game, club.request(game, "referee"), move, "A reason")

    rule(Penalty(game.player_ids[loser.position], 1))
    assert held(club)["Biggest comeback"] == comeback
    penalised = game.player_ids[winner.position]
    rule(Penalty(penalised, winner.circle) if ruling == "penalty" else Forfeit(penalised))
    assert "Biggest comeback" not in held(club) and totals(club.league)[loser.name].wins == 1


@pytest.mark.parametrize("leaving", [Concede, Forfeit])
@pytest.mark.parametrize("rank", [1, 2])
def test_a_win_as_the_other_leaves_is_a_comeback_only_for_who_was_ahead_by_then(club, records, leaving, rank):
    record = records[0]
    leaver = record.players[play_through(record).ranks.index(rank)].id
    club.store(structs.replace(record, moves=[*record.moves[:-1], leaving(leaver)]))
    assert ("Biggest comeback" in held(club)) == (rank == 2)


def test_chances_and_the_skill_spread_are_as_of_the_last_day_chosen(club):
    client = club.client("player")

    def figures(query):
        catch_up(club.league)
        ada, bo = club.league.players.filter(name__in=["Ada", "Bo"]).order_by("name").values_list("pk", flat=True)
        pages = (f"{PAGES}compare/?player={ada}&other={bo}&{query}", f"{PAGES}?{query}")
        return (
            [tile.entry[:2] + tile.entry[3:] for page in pages for tile in client.get(page).context["dashboard"].tiles],
            table(client, f"{PAGES}players/{ada}/?{query}", "opponents"),
            client.get(f"{CALLS}players/{ada}/?{query}").json()["rivals"],
            client.get(f"{CALLS}?chances=true&{query}").json()["players"],
        )

    for day in range(10):
        result(club.league, {"Ada": 1, "Bo": 2}, day)
    then = figures("")
    for day in range(10, 40):
        result(club.league, {"Ada": 2, "Bo": 1}, day)
    assert figures(f"until={START.date() + timedelta(9)}") == then
    assert then[2][0]["chance"] > 0.8 > 0.1 > figures("")[2][0]["chance"]
