from django.urls import path

from analytics.api import game as game_api
from analytics.api import league as api
from analytics.pages import dashboard, game, insights, kaps, league, player
from analytics.pages.plotly_js import plotly_js

_PAGES = "leagues/<slug:league>/statistics/"
_CALLS = f"api/v1/{_PAGES}"

urlpatterns = [
    path(_PAGES, league.dashboard, name="dashboard"),
    path(f"{_PAGES}players/<uuid:player>/", player.player, name="player-stats"),
    path(f"{_PAGES}compare/", player.compare, name="compare-players"),
    path(f"{_PAGES}kaps/", kaps.all_kaps, name="kaps-stats"),
    path(f"{_PAGES}kaps/<slug:kap>/", kaps.one_kap, name="kap-stats"),
    path(f"{_PAGES}insights/", insights.insights, name="insights"),
    path(f"{_PAGES}games/", insights.games, name="drilldown"),
    path(f"{_PAGES}definitions/", dashboard.definitions, name="definitions"),
    path("games/<uuid:game>/statistics/", game.game, name="game-stats"),
    path("assets/plotly-<str:version>.min.js", plotly_js, name="plotly-js"),
    path(_CALLS, api.Totals.as_view(), name="api-statistics"),
    path(f"{_CALLS}definitions/", api.Definitions.as_view(), name="api-definitions"),
    path(f"{_CALLS}records/", api.Records.as_view(), name="api-league-records"),
    path(f"{_CALLS}players/<uuid:player>/", api.OnePlayer.as_view(), name="api-player-stats"),
    path(f"{_CALLS}kaps/", api.Kaps.as_view(), name="api-kaps-stats"),
    path(f"{_CALLS}insights/", api.Insights.as_view(), name="api-insights"),
    path(f"{_CALLS}games/", api.Games.as_view(), name="api-drilldown"),
    path("api/v1/games/<uuid:game>/statistics/", game_api.Statistics.as_view(), name="api-game-stats"),
    path("api/v1/games/<uuid:game>/chances/", game_api.Chances.as_view(), name="api-game-chances"),
]
