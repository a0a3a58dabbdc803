from django.urls import path

from games.nights import api, pages, views

_TONIGHT = "leagues/<slug:league>/tonight/"
_NIGHT = "api/v1/leagues/<slug:league>/night/"

urlpatterns = [
    path(_TONIGHT, views.tonight, name="tonight"),
    path(f"{_TONIGHT}version/", views.version, name="tonight-version"),
    path(f"{_TONIGHT}act/", views.act, name="tonight-act"),
    path(f"{_TONIGHT}end/", views.close, name="tonight-end"),
    path(f"{_TONIGHT}slips/<uuid:fixture>/", views.slip, name="tonight-slip"),
    path(f"{_TONIGHT}phone/", pages.add_phone, name="tonight-phone"),
    path("link/tonight/<str:secret>/", pages.open_code, name="tonight-link"),
    path("leagues/<slug:league>/scoreboard/night/", views.screen_state, name="scoreboard-night"),
    path(_NIGHT, api.OneNight.as_view(), name="api-night"),
    path(f"{_NIGHT}players/", api.Newcomers.as_view(), name="api-night-players"),
    path(f"{_NIGHT}players/<uuid:player>/", api.CheckIn.as_view(), name="api-night-player"),
    path(f"{_NIGHT}rounds/", api.Rounds.as_view(), name="api-night-rounds"),
    path(f"{_NIGHT}rounds/<int:number>/", api.OneRound.as_view(), name="api-night-round"),
    path(f"{_NIGHT}pairings/", api.Pairings.as_view(), name="api-night-pairings"),
    path(f"{_NIGHT}clock/", api.RoundClock.as_view(), name="api-night-clock"),
    path(f"{_NIGHT}playoff/", api.Playoff.as_view(), name="api-night-playoff"),
    path(f"{_NIGHT}phones/", api.Phones.as_view(), name="api-night-phones"),
    path(f"{_NIGHT}screen/", api.BigScreen.as_view(), name="api-night-screen"),
]
