from django.urls import path
from django.views.decorators.gzip import gzip_page

from replays.replay import api, views

# One frame is much like the next, so a window shrinks many times over. None of these answers holds a secret.
urlpatterns = [
    path("games/<uuid:game>/", views.replay, name="game"),
    path("api/v1/games/<uuid:game>/frames/", gzip_page(api.Frames.as_view()), name="api-frames"),
    path("api/v1/games/<uuid:game>/outline/", gzip_page(api.Outline.as_view()), name="api-outline"),
    path("api/v1/games/<uuid:game>/journey/", api.KapJourney.as_view(), name="api-journey"),
]
