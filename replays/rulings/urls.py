from django.urls import path

from replays.rulings import api
from replays.rulings.views import choosing, comparing, confirming, editing

# Below the game's disputes, so that their tab is the current one.
DRAFT = "games/<uuid:game>/disputes/ruling/"
API = "api/v1/games/<uuid:game>/"

urlpatterns = [
    path(DRAFT, choosing.new_ruling, name="new-ruling"),
    path(f"{DRAFT}move/", editing.move, name="ruling-move"),
    path(f"{DRAFT}kap/", editing.kap, name="ruling-kap"),
    path(f"{DRAFT}set-up/", editing.setup, name="ruling-setup"),
    path(f"{DRAFT}edit/", editing.press, name="ruling-edit"),
    path(f"{DRAFT}preview/", confirming.review, name="ruling-preview"),
    path(f"{DRAFT}stand/", confirming.stand, name="ruling-stand"),
    path("games/<uuid:game>/disputes/compare/", comparing.compare, name="compare"),
    path(f"{API}rulings/", api.Rulings.as_view(), name="api-rulings"),
    path(f"{API}rulings/preview/", api.Preview.as_view(), name="api-ruling-preview"),
    path(f"{API}steps/", api.Steps.as_view(), name="api-steps"),
]
