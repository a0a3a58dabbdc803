from django.urls import path

from analytics import api
from analytics.pages import views

urlpatterns = [
    path("leagues/<slug:league>/statistics/", views.dashboard, name="dashboard"),
    path("leagues/<slug:league>/statistics/players/<uuid:player>/", views.player, name="player-stats"),
    path("api/v1/games/<uuid:game>/chances/", api.Chances.as_view(), name="api-game-chances"),
]
