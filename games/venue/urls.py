from django.urls import path

from games.venue import link_pages, polling, rules_page

urlpatterns = [
    path("games/<uuid:game>/version/", polling.version, name="game-version"),
    path("rules/", rules_page.rules, name="rules"),
    path("leagues/<slug:league>/rules/", rules_page.league_rules, name="league-rules"),
    path("games/<uuid:game>/rules/", rules_page.game_rules, name="game-rules"),
    path("link/score/<str:secret>/", link_pages.open_link, name="scoring-link"),
]
