from datetime import date

from django.urls import path, register_converter

from slamopolis.recaps import api, views


class Day:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)
    to_url = staticmethod(str)


register_converter(Day, "day")

RECAPS = "leagues/<slug:league>/recaps"
RECAP = f"{RECAPS}/<day:day>"

urlpatterns = [
    path(f"{RECAPS}/", views.recaps, name="recaps"),
    path(f"{RECAPS}/latest/", views.latest, name="latest-recap"),
    path(f"{RECAP}/", views.recap, name="recap"),
    path(f"{RECAP}/post/", views.post, name="recap-post"),
    path(f"{RECAP}/sheet/", views.sheet, name="recap-sheet"),
    path(f"{RECAP}/picture.png", views.picture, name="recap-picture"),
    path(f"api/v1/{RECAPS}/", api.Recaps.as_view(), name="api-recaps"),
    path(f"api/v1/{RECAP}/", api.OneRecap.as_view(), name="api-recap"),
    path(f"api/v1/{RECAP}/text/", api.Text.as_view(), name="api-recap-text"),
    path(f"api/v1/{RECAP}/picture/", api.Picture.as_view(), name="api-recap-picture"),
]
