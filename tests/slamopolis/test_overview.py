from datetime import UTC, date, datetime

from django.utils import timezone

from games.engine.bots.simulate import simulate
from games.leagues.models import League
from games.people.claims import make_claim
from games.seasons.models import Format
from games.store.log.models import Game

STATISTICS, PRACTICE = "Who is best", "Learn the game"


def test_the_overview_leads_to_the_latest_replay_the_statistics_and_the_practice_table(club):
    client = club.client("player")
    empty = client.get("/leagues/club/").text
    assert PRACTICE in empty and STATISTICS not in empty and "Replay the latest" not in empty

    _, latest = (club.store(simulate(seed, tube_size=20)) for seed in (1, 2))
    club.start()
    full = client.get("/leagues/club/").text
    assert f'href="{latest.get_absolute_url()}?move=0"' in full and PRACTICE in full and STATISTICS in full


def test_claims_and_disputes_are_shown_to_those_who_decide_them(club):
    club.start()
    make_claim(club.league, club.caller("player"), club.league.players.first().pk)
    Game.objects.update(disputed=True)
    pages = [club.client(who).get("/leagues/club/").text for who in ("scorekeeper", "referee", "organiser")]
    assert ["1 disputed game to rule on" in page for page in pages] == [False, True, True]
    assert ["1 claim to approve" in page for page in pages] == [False, False, True]


def test_match_night_leads_to_the_fixtures_by_the_leagues_clock(club, monkeypatch):
    now = datetime(2027, 3, 5, 2, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: now)
    season = club.league.seasons.create(name="Winter", starts_on=date(2027, 3, 4), format=Format.ROUND_ROBIN)
    for number in (1, 2):
        season.rounds.create(number=number, night=date(2027, 3, 4))

    def links():
        pages = (club.client("scorekeeper").get(f"/leagues/club/{path}").text for path in ("", "games/new/"))
        return [page.count(f"{season.get_absolute_url()}rounds/") for page in pages]

    assert links() == [0, 0]
    League.objects.update(time_zone="America/Chicago")
    assert links() == [1, 1]


def test_a_fixtures_entry_page_leads_back_to_the_fixtures(club):
    season = club.league.seasons.create(name="Winter", starts_on=date(2027, 3, 4), format=Format.ROUND_ROBIN)
    scheduled, friendly = club.start(), club.start()
    season.rounds.create(number=1, night=season.starts_on).fixtures.create(table=1, game=scheduled)
    pages = [club.client("scorekeeper").get(f"/games/{game.uuid}/score/").text for game in (scheduled, friendly)]
    assert [f"{season.get_absolute_url()}rounds/" in page for page in pages] == [True, False]
