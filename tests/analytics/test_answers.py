"""What the dashboards open with."""

from datetime import timedelta

from msgspec import structs

from analytics.facts.tally import Observation, tally_of
from analytics.pages import panels
from analytics.pages.answers import of_player
from analytics.pages.panels import Links
from analytics.pipeline.work import catch_up
from analytics.reading.league import LeagueStats
from games.engine.analyst.findings import HABITS
from games.seasons.models import Season
from tests.analytics.review.support import made_up, mistake
from tests.analytics.support import CALLS, PAGES, START, fill, result, table
from tests.replays.disputing import short_game


def answers(club, name="", query=""):
    catch_up(club.league)
    path = f"players/{club.league.players.get(name=name).pk}/" if name else ""
    page = club.client("player").get(f"{PAGES}{path}?{query}")
    return {answer.key: answer for answer in page.context["dashboard"].answers}


def beats(club, winner, loser, day=0, circles=None):
    return result(club.league, {winner: 1, loser: 2}, day, dict(zip((winner, loser), circles or (), strict=False)))


def test_a_newcomer_is_told_what_is_not_known_yet(club):
    beats(club, "Ada", "Bo")
    own, league = answers(club, "Ada"), answers(club)
    assert [(key, answer.known) for key, answer in own.items()] == [
        *(("rating", True), ("form", True)),
        *(("skill", False), ("work-on", False), ("rival", False)),
    ]
    assert own["rating"].headline.endswith("?") and own["form"].headline == "Won the last game"
    assert (league["leader"].headline, league["improving"].known) == ("Ada", False)
    assert (league["best-game"].headline, league["best-game"].words) == ("Ada v Bo", "The last game of the night.")


def test_the_rival_is_the_one_who_wins_some_and_the_trend_is_the_forms_sum(club):
    for day, pair in enumerate(["Ada Bo"] * 5 + ["Ada Cy", "Cy Ada", "Cy Ada"]):
        beats(club, *pair.split(), day, (9, 3))
    own = answers(club, "Ada")
    assert (own["rival"].headline, own["rival"].words) == ("Cy", "After 3 games together, Cy leads 2–1.")
    assert own["form"].headline == "Won 6 of the last 8"
    last = answers(club, "Ada", f"since={START.date() + timedelta(6)}")["rating"]
    assert own["rating"].badge.startswith("▲ Up") and last.badge.startswith("▼ Down")


def test_the_league_names_who_climbed_lately_and_the_latest_nights_closest_game(club):
    for day in range(12):
        beats(club, *(("Ada", "Bo") if day < 8 else ("Bo", "Ada")), day, (9, 8))
    close = beats(club, "Cy", "Di", 12.01, (11, 9))
    beats(club, "Bo", "Ada", 12, (20, 1))
    found = answers(club)
    assert found["improving"].headline == "Bo" and found["improving"].words.endswith("climbed since 28 Dec 2025.")
    # The two pages look back over different games, so each says how many.
    assert found["improving"].badge.endswith(" in the last 4 games")
    assert answers(club, "Bo")["rating"].badge.endswith(" in the last 10 games")
    assert found["best-game"].words == "Cy won by 2 Kaps, the closest win of the night."
    assert found["best-game"].link[1] == close.get_absolute_url()
    assert answers(club, query=f"until={START.date() + timedelta(7)}")["improving"].headline == "Ada"

    season = Season.objects.create(league=club.league, name="Late", starts_on=START.date() + timedelta(8))
    leader = answers(club, query=f"season={season.pk}")["leader"]
    assert (leader.headline, leader.badge) == ("Bo", "15 points") and "Ahead of Cy on 3 and Ada on 0." in leader.words


def test_with_ranks_alone_the_best_game_is_the_upset(club):
    for day in range(4):
        beats(club, "Ada", "Bo", day)
    beats(club, "Bo", "Ada", 4)
    beats(club, "Ada", "Bo", 4.01)
    assert answers(club)["best-game"].words.startswith("Bo beat a player rated")


def test_a_comeback_is_the_best_game(club, league):
    record = next(
        each for each in club.api("player").get(f"{CALLS}records/?size=2").json() if each["record"] == "comeback"
    )
    best = answers(club, query=f"size=2&until={record['day']}")["best-game"]
    assert record["game"] in best.link[1] and "won after their chance fell to" in best.words


def test_the_best_skill_and_the_one_to_work_on_stand_against_the_league(club, league):
    player = league.players.order_by("name").first()
    own, pooled = tally_of([]), tally_of([])
    for tally, attacks_won, defenses_won in (own, 18, 4), (pooled, 10, 10):
        for kind, won in ("attack", attacks_won), ("defense", defenses_won):
            tally.note(Observation(kind, 1, 0, 1, (20, won, 20 - won, 0, 0), (0,)))
    *_, skill, work_on, _ = of_player(Links(LeagueStats(league).scope(), {}), player.pk.hex, own, pooled, {}, [])
    assert (skill.headline, skill.words) == ("Attacking", "Wins 90% of attacks. The league's average is 50%.")
    assert work_on.headline == "Defending" and work_on.words.startswith("Wins 20% of defenses.")


def test_a_habit_is_the_thing_to_work_on_as_soon_as_the_reviews_find_it(club):
    fill(club.league, [structs.replace(short_game(), played_at=START + timedelta(day)) for day in range(5)])
    assert answers(club, "Ada")["work-on"].link[0] == "Review them now"
    for game in club.league.games.all():
        made_up(game, mistake(short_game().moves[10], 11, habit="overkill"))
    work_on = answers(club, "Ada")["work-on"]
    assert (work_on.headline, work_on.link[0]) == (HABITS["overkill"].title, "See the moves")


def test_long_tables_show_their_first_rows_and_the_rest_on_request(club, league, monkeypatch):
    client, one = club.client("player"), league.players.order_by("name").first().pk
    kap = client.get(f"{CALLS}kaps/?limit=1").json()["results"][0]["id"]
    pages = {
        "ratings": "?",
        "standings": "?size=",
        "opponents": f"players/{one}/?",
        "players": f"kaps/{kap}/?",
        "insight": "insights/?measure=win_rate&by=opponent",
    }
    monkeypatch.setattr(panels, "MOST_ROWS", 2)
    for key, path in pages.items():
        some, every = (client.get(PAGES + path + more) for more in ("", "&rows=all"))
        shown, whole = ({each.key: each for each in page.context["dashboard"].panels} for page in (some, every))
        assert len(shown[key].rows) == 2 and all(row in whole[key].rows for row in shown[key].rows)
        assert 2 + shown[key].left_out == len(whole[key].rows) == len(table(client, PAGES + path, key))
        assert ("Show them all" in some.text, "Show them all" in every.text) == (True, False)
        assert all(each.left_out or each.rows == whole[name].rows for name, each in shown.items())
