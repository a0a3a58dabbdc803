from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.defaults import page_not_found

from slamopolis import overview


def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"code": "not_found", "message": "There is no such call."}, status=404)
    return page_not_found(request, exception)


handler404 = not_found
urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", overview.home, name="home"),
    path("leagues/<slug:league>/", overview.league, name="league"),
    path("leagues/<slug:league>/games/", overview.games, name="games"),
    path("api/v1/", include("games.api.urls")),
    path("", include("games.scoring.urls")),
    path("", include("games.venue.urls")),
    path("", include("games.lobby.urls")),
    path("", include("games.people.urls")),
    path("", include("games.catalogue.urls")),
    path("", include("games.seasons.urls")),
    path("", include("games.nights.urls")),
    path("", include("games.nights.reports.urls")),
    path("", include("slamopolis.mynight.urls")),
    path("", include("slamopolis.transfer.urls")),
    path("", include("slamopolis.recaps.urls")),
    path("", include("slamopolis.sharing.urls")),
    path("", include("slamopolis.tables.api")),
    path("", include("slamopolis.erasure.views")),
    path("", include("slamopolis.backups.views")),
    path("", include("slamopolis.feed.api")),
    path("", include("slamopolis.inbox.urls")),
    path("", include("slamopolis.posts.views")),
    path("", include("replays.urls")),
    path("", include("analytics.urls")),
    path("", include("analytics.review.urls")),
]
