import re
from datetime import UTC, date, datetime

from django.urls import reverse
from django.utils import timezone

from games.engine.bots.simulate import simulate
from games.leagues.models import League
from games.people import passes
from games.people.claims import make_claim
from games.seasons.models import Format
from games.store.log.models import Game
from tests.games.seasons.organiser import Organiser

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
    assert "Tonight: start the match night" in club.client("organiser").get("/leagues/club/").text


def test_a_fixtures_entry_page_leads_back_to_the_fixtures(club):
    season = club.league.seasons.create(name="Winter", starts_on=date(2027, 3, 4), format=Format.ROUND_ROBIN)
    scheduled, friendly = club.start(), club.start()
    season.rounds.create(number=1, night=season.starts_on).fixtures.create(table=1, game=scheduled)
    pages = [club.client("scorekeeper").get(f"/games/{game.uuid}/score/").text for game in (scheduled, friendly)]
    assert [f"{season.get_absolute_url()}rounds/" in page for page in pages] == [True, False]


def test_a_new_league_keeps_its_answer_and_the_api_keeps_the_rulebook_s(club):
    client = club.client("organiser")
    for name, answer in (("a", {"battle_slams": "until_miss"}), ("b", {"battle_slams": "alternate"}), ("c", {})):
        client.post(reverse("new-league"), {"name": name, "time_zone": "UTC"} | answer)
    client.post("/api/v1/leagues/", {"name": "d"}, "application/json")
    chosen = [League.objects.get(slug=slug).options.battle_slams for slug in "abcd"]
    assert chosen == ["until_miss", "alternate", "alternate", "alternate"]


def test_the_checklist_leads_from_players_to_passes_to_tonight_and_then_goes(club):
    client = club.client("organiser")

    def next_step():
        return re.findall(r'class="button primary"[^>]*>([^<]+)', client.get("/leagues/club/").text)

    assert "Three steps" not in club.client("referee").get("/leagues/club/").text
    assert next_step() == ["Add the players"]
    for sent in ("Ada\n\n Bo \r\nada", "Bo\nCy", "Di\n" + "x" * 201, "Di\n" * 201):
        client.post(reverse("new-players", args=["club"]), {"names": sent})
    assert sorted(club.league.players.values_list("name", flat=True)) == ["Ada", "Bo", "Cy"]
    assert next_step() == ["Make the passes"]
    passes.cards(club.league, club.caller("organiser"))
    assert next_step() == ["Set up tonight"]
    organiser = Organiser(club)
    organiser.schedule("swiss", 2)
    organiser.play_round(1)
    assert "Three steps" not in client.get("/leagues/club/").text
