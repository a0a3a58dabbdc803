from django.urls import path

from games.seasons.api import playoffs as playoff_calls
from games.seasons.api import rounds as round_calls
from games.seasons.api import seasons as season_calls
from games.seasons.views import playoffs, rounds, seasons

LEAGUE = "leagues/<slug:league>"
SEASON = f"{LEAGUE}/seasons/<uuid:season>"
ROUND = f"{SEASON}/rounds/<int:number>"
FIXTURE = f"{LEAGUE}/fixtures/<uuid:fixture>"

pages = [
    path(f"{LEAGUE}/games/result/", rounds.new_result, name="new-result"),
    path(f"{LEAGUE}/seasons/", seasons.seasons, name="seasons"),
    path(f"{LEAGUE}/seasons/new/", seasons.new_season, name="new-season"),
    path(f"{SEASON}/", seasons.season, name="season"),
    path(f"{SEASON}/settings/", seasons.settings, name="season-settings"),
    path(f"{SEASON}/end/", seasons.end, name="season-end"),
    path(f"{SEASON}/delete/", seasons.delete, name="season-delete"),
    path(f"{SEASON}/players/", seasons.players, name="season-players"),
    path(f"{SEASON}/players/enter/", seasons.enter, name="season-enter"),
    path(f"{SEASON}/players/change/", seasons.change_players, name="season-players-change"),
    path(f"{SEASON}/players/<uuid:player>/drop-out/", seasons.drop_out, name="season-drop-out"),
    path(f"{SEASON}/playoff/", playoffs.playoff, name="season-playoff"),
    path(f"{SEASON}/playoff/again/", playoffs.draw_again, name="season-playoff-again"),
    path(f"{SEASON}/rounds/", rounds.rounds, name="season-rounds"),
    path(f"{ROUND}/", rounds.rounds, name="season-round"),
    path(f"{ROUND}/draw/", rounds.draw, name="round-draw"),
    path(f"{ROUND}/change/", rounds.change_round, name="round-change"),
    path(f"{ROUND}/take-back/", rounds.take_back, name="round-take-back"),
    path(f"{ROUND}/revoke/", rounds.revoke, name="round-revoke"),
    path(f"{ROUND}/sheet/", rounds.sheet, name="round-sheet"),
    path(f"{LEAGUE}/seasons/fixtures/<uuid:fixture>/", rounds.fixture, name="fixture"),
    path(f"{LEAGUE}/seasons/fixtures/<uuid:fixture>/start/", rounds.start, name="fixture-start"),
    path(f"{LEAGUE}/seasons/fixtures/<uuid:fixture>/result/", rounds.result, name="fixture-result"),
    path(f"{LEAGUE}/seasons/fixtures/<uuid:fixture>/change/", rounds.change_fixture, name="fixture-change"),
    path("link/table/<str:secret>/", rounds.table_code, name="table-code"),
]

calls = [
    (f"{LEAGUE}/results/", round_calls.Results, "results"),
    (f"{LEAGUE}/seasons/", season_calls.Seasons, "seasons"),
    (f"{SEASON}/", season_calls.OneSeason, "season"),
    (f"{SEASON}/end/", season_calls.SeasonEnd, "season-end"),
    (f"{SEASON}/copy/", season_calls.SeasonCopies, "season-copy"),
    (f"{SEASON}/playoff/", playoff_calls.Playoff, "playoff"),
    (f"{SEASON}/standings/", season_calls.StandingsCall, "standings"),
    (f"{SEASON}/standings/history/", season_calls.StandingsHistory, "standings-history"),
    (f"{SEASON}/entrants/", season_calls.Entrants, "entrants"),
    (f"{SEASON}/entrants/<uuid:player>/", season_calls.OneEntrant, "entrant"),
    (f"{SEASON}/rounds/", round_calls.Rounds, "rounds"),
    (f"{ROUND}/", round_calls.OneRound, "round"),
    (f"{ROUND}/swap/", round_calls.RoundSwap, "round-swap"),
    (f"{ROUND}/codes/", round_calls.RoundCodes, "round-codes"),
    (f"{SEASON}/fixtures/", round_calls.Fixtures, "fixtures"),
    (f"{FIXTURE}/", round_calls.OneFixture, "fixture"),
    (f"{FIXTURE}/start/", round_calls.FixtureStart, "fixture-start"),
    (f"{FIXTURE}/result/", round_calls.FixtureResult, "fixture-result"),
    (f"{FIXTURE}/game/", round_calls.FixtureGame, "fixture-game"),
]

urlpatterns = pages + [path(f"api/v1/{route}", call.as_view(), name=f"api-{name}") for route, call, name in calls]
