from django.urls import path

from games.access.models import Scope
from games.venue import api, contact, live, pages

urlpatterns = [
    path("games/<uuid:game>/version/", live.version, name="game-version"),
    path("address/", live.address, name="lan-address"),
    path("games/<uuid:game>/live/state/", pages.live_state, name="live-state"),
    path("games/<uuid:game>/live/", pages.live_game, name="live"),
    path("leagues/<slug:league>/scoreboard/", pages.league_scoreboard, name="scoreboard"),
    path("leagues/<slug:league>/scoreboard/state/", pages.scoreboard_state, name="scoreboard-state"),
    path("games/<uuid:game>/score/sync", contact.sync, name="score-sync"),
    path("games/<uuid:game>/score/contact", contact.hear, name="score-contact"),
    path("leagues/<slug:league>/out-of-touch/", contact.silent_tables, name="out-of-touch"),
    path("games/<uuid:game>/clock/", pages.clock, name="clock"),
    path("link/score/<str:secret>/", pages.open_link, {"scope": Scope.SCORING_LINK}, name="scoring-link"),
    path("games/<uuid:game>/links/", pages.game_links, name="scoring-links"),
    path("games/<uuid:game>/links/<uuid:link>/revoke/", pages.revoke_link, name="revoke-scoring-link"),
    path("link/watch/<str:secret>/", pages.open_link, {"scope": Scope.WATCH_LINK}, name="watch-link"),
    path("leagues/<slug:league>/manage/watch-links/", pages.watch_links, name="watch-links"),
    path(
        "leagues/<slug:league>/manage/watch-links/<uuid:link>/revoke/",
        pages.revoke_watch_link,
        name="revoke-watch-link",
    ),
    path("api/v1/leagues/<slug:league>/watch-links/", api.WatchLinks.as_view(), name="api-watch-links"),
    path("api/v1/leagues/<slug:league>/watch-links/<uuid:link>/", api.OneWatchLink.as_view(), name="api-watch-link"),
    path("api/v1/games/<uuid:game>/version/", api.Version.as_view(), name="api-version"),
    path("api/v1/games/<uuid:game>/clock/", api.GameClock.as_view(), name="api-clock"),
    path("api/v1/games/<uuid:game>/links/", api.ScoringLinks.as_view(), name="api-scoring-links"),
    path("api/v1/games/<uuid:game>/links/<uuid:link>/", api.OneScoringLink.as_view(), name="api-scoring-link"),
    path("api/v1/leagues/<slug:league>/scoreboard/", api.LeagueScoreboard.as_view(), name="api-scoreboard"),
    path("api/v1/rules/", api.Rules.as_view(), name="api-rules"),
]
