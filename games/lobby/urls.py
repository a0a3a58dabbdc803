from django.urls import path

from games.lobby import views

urlpatterns = [
    path("", views.home, name="home"),
    path("leagues/<slug:league>/", views.league, name="league"),
    path("leagues/<slug:league>/games/", views.games, name="games"),
    path("leagues/<slug:league>/games/new/", views.new_game, name="new-game"),
]
