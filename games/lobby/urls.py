from django.urls import path

from games.lobby import api, views

urlpatterns = [
    path("leagues/<slug:league>/games/new/", views.new_game, name="new-game"),
    path("leagues/<slug:league>/games/new/look-up/", views.look_up, name="new-game-look-up"),
    path("games/<uuid:game>/rematch/", views.rematch, name="rematch"),
    path("api/v1/leagues/<slug:league>/games/start/", api.Start.as_view(), name="api-start"),
    path("api/v1/games/<uuid:game>/rematch/", api.Rematch.as_view(), name="api-rematch"),
]
