from django.urls import include, path

urlpatterns = [
    path("", include("replays.replay.urls")),
    path("", include("replays.receipts.urls")),
    path("", include("replays.audit.urls")),
    path("", include("replays.disputes.urls")),
    path("", include("replays.rulings.urls")),
]
