from django.urls import path

from analytics.review import api, views

_HABITS = "leagues/<slug:league>/statistics/players/<uuid:player>/habits/"

urlpatterns = [
    path("games/<uuid:game>/review/", views.review, name="game-review"),
    path("games/<uuid:game>/review/try/<str:step>/<int:seat>/", views.try_again, name="try-again"),
    path(_HABITS, views.habits, name="player-habits"),
    path("api/v1/games/<uuid:game>/review/", api.Review.as_view(), name="api-game-review"),
    path(f"api/v1/{_HABITS}", api.PlayerHabits.as_view(), name="api-player-habits"),
]
