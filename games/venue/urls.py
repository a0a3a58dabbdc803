from django.urls import path

from games.venue import api, clock_page, link_pages, live_pages, polling, rules_page

urlpatterns = [
    path("games/<uuid:game>/version/", polling.version, name="game-version"),
    path("games/<uuid:game>/live/state/", live_pages.game_state, name="live-state"),
    path("games/<uuid:game>/live/", live_pages.game, name="live"),
    path("leagues/<slug:league>/scoreboard/", live_pages.board, name="scoreboard"),
    path("games/<uuid:game>/clock/", clock_page.clock, name="clock"),
    path("rules/", rules_page.rules, name="rules"),
    path("leagues/<slug:league>/rules/", rules_page.league_rules, name="league-rules"),
    path("games/<uuid:game>/rules/", rules_page.game_rules, name="game-rules"),
    path("link/score/<str:secret>/", link_pages.open_link, name="scoring-link"),
    path("games/<uuid:game>/links/", link_pages.game_links, name="scoring-links"),
    path("games/<uuid:game>/links/<uuid:link>/revoke/", link_pages.revoke_link, name="revoke-scoring-link"),
    path("api/v1/games/<uuid:game>/version/", api.Version.as_view(), name="api-version"),
    path("api/v1/games/<uuid:game>/clock/", api.GameClock.as_view(), name="api-clock"),
    path("api/v1/games/<uuid:game>/links/", api.ScoringLinks.as_view(), name="api-scoring-links"),
    path("api/v1/games/<uuid:game>/links/<uuid:link>/", api.OneScoringLink.as_view(), name="api-scoring-link"),
    path("api/v1/leagues/<slug:league>/scoreboard/", api.LeagueScoreboard.as_view(), name="api-scoreboard"),
    path("api/v1/rules/", api.Rules.as_view(), name="api-rules"),
]
