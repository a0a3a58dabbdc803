from django.urls import path

from replays.receipts import api, views

urlpatterns = [
    path("games/<uuid:game>/sign-off/", views.sign_offs, name="sign-offs"),
    path("games/<uuid:game>/sign-off/confirm/", views.confirm, name="confirm-result"),
    path("games/<uuid:game>/sign-off/links/<int:seat>/", views.new_link, name="new-sign-off-link"),
    path("games/<uuid:game>/sign-off/<int:entries>/<int:seat>/", views.receipt, name="receipt"),
    path("games/<uuid:game>/sign-off/<int:entries>/<int:seat>/file/", views.receipt_file, name="receipt-file"),
    path("link/sign-off/<str:secret>/", views.by_link, name="sign-off-link"),
    path("link/sign-off/<str:secret>/receipt/<int:entries>/", views.link_receipt, name="sign-off-link-receipt"),
    path("link/sign-off/<str:secret>/log/", views.link_log, name="sign-off-link-log"),
    path("api/v1/games/<uuid:game>/sign-offs/", api.SignOffs.as_view(), name="api-sign-offs"),
    path("api/v1/games/<uuid:game>/sign-off-links/", api.SignOffLinks.as_view(), name="api-sign-off-links"),
    path("api/v1/leagues/<slug:league>/signing-keys/", api.SigningKeys.as_view(), name="api-signing-keys"),
]
