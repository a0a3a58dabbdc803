from django.urls import path

from games.catalogue import api, views

urlpatterns = [
    path("leagues/<slug:league>/kaps/", views.catalogue, name="kaps"),
    path("leagues/<slug:league>/kaps/new/", views.edit_kap, name="new-kap"),
    path("leagues/<slug:league>/kaps/<uuid:kap>/", views.edit_kap, name="edit-kap"),
    path("leagues/<slug:league>/kaps/<uuid:kap>/remove/", views.remove_kap, name="remove-kap"),
    path("leagues/<slug:league>/kaps/<uuid:kap>/photo/", views.photo_in_catalogue, name="kap-photo"),
    path("leagues/<slug:league>/kaps/tubes/", views.list_tubes, name="tubes"),
    path("leagues/<slug:league>/kaps/tubes/new/", views.new_tube, name="new-tube"),
    path("leagues/<slug:league>/kaps/tubes/<uuid:tube>/", views.show_tube, name="tube"),
    path("leagues/<slug:league>/kaps/tubes/<uuid:tube>/remove/", views.remove_tube, name="remove-tube"),
    path("games/<uuid:game>/kaps/", views.game_kaps, name="game-kaps"),
    path("games/<uuid:game>/kaps/<uuid:kap>/photo/", views.photo_in_picker, name="picker-photo"),
    path("api/v1/leagues/<slug:league>/kaps/", api.Kaps.as_view(), name="api-kaps"),
    path("api/v1/leagues/<slug:league>/kaps/<uuid:kap>/", api.OneKap.as_view(), name="api-kap"),
    path("api/v1/leagues/<slug:league>/kaps/<uuid:kap>/photo/", api.Photo.as_view(), name="api-kap-photo"),
    path("api/v1/leagues/<slug:league>/tubes/", api.Tubes.as_view(), name="api-tubes"),
    path("api/v1/leagues/<slug:league>/tubes/<uuid:tube>/", api.OneTube.as_view(), name="api-tube"),
    path("api/v1/games/<uuid:game>/offers/", api.Offers.as_view(), name="api-offers"),
    path("api/v1/games/<uuid:game>/kaps/", api.GameKaps.as_view(), name="api-game-kaps"),
]
