from django.urls import path

from games.catalogue import game_api, game_page, kap_api, kap_pages, tube_api, tube_pages

urlpatterns = [
    path("leagues/<slug:league>/kaps/", kap_pages.catalogue, name="kaps"),
    path("leagues/<slug:league>/kaps/new/", kap_pages.edit, name="new-kap"),
    path("leagues/<slug:league>/kaps/<uuid:kap>/", kap_pages.edit, name="edit-kap"),
    path("leagues/<slug:league>/kaps/<uuid:kap>/remove/", kap_pages.remove, name="remove-kap"),
    path("leagues/<slug:league>/kaps/<uuid:kap>/photo/", kap_pages.photo, name="kap-photo"),
    path("leagues/<slug:league>/kaps/tubes/", tube_pages.registered, name="tubes"),
    path("leagues/<slug:league>/kaps/tubes/new/", tube_pages.new, name="new-tube"),
    path("leagues/<slug:league>/kaps/tubes/<uuid:tube>/", tube_pages.one, name="tube"),
    path("leagues/<slug:league>/kaps/tubes/<uuid:tube>/remove/", tube_pages.remove, name="remove-tube"),
    path("games/<uuid:game>/kaps/", game_page.game_kaps, name="game-kaps"),
    path("games/<uuid:game>/kaps/<uuid:kap>/photo/", kap_pages.photo_in_picker, name="picker-photo"),
    path("api/v1/leagues/<slug:league>/kaps/", kap_api.Kaps.as_view(), name="api-kaps"),
    path("api/v1/leagues/<slug:league>/kaps/<uuid:kap>/", kap_api.OneKap.as_view(), name="api-kap"),
    path("api/v1/leagues/<slug:league>/kaps/<uuid:kap>/photo/", kap_api.Photo.as_view(), name="api-kap-photo"),
    path("api/v1/leagues/<slug:league>/tubes/", tube_api.Tubes.as_view(), name="api-tubes"),
    path("api/v1/leagues/<slug:league>/tubes/<uuid:tube>/", tube_api.OneTube.as_view(), name="api-tube"),
    path("api/v1/games/<uuid:game>/offers/", game_api.Offers.as_view(), name="api-offers"),
    path("api/v1/games/<uuid:game>/kaps/", game_api.GameKaps.as_view(), name="api-game-kaps"),
]
