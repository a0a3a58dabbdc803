from django.http import HttpRequest, HttpResponse
from django.urls import include, path


def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/v1/", include("games.api.urls")),
    path("", include("games.scoring.urls")),
    path("", include("games.venue.urls")),
    path("", include("games.lobby.urls")),
    path("", include("games.people.urls")),
    path("", include("games.catalogue.urls")),
    path("", include("games.seasons.urls")),
    path("", include("games.transfer.urls")),
    path("", include("replays.urls")),
    path("", include("analytics.urls")),
]
