from django.urls import path

from slamopolis.sharing import api, calendars, embeds, views

LEAGUE = "leagues/<slug:league>"
SHARE = f"{LEAGUE}/manage/share"
_EMBED_PARTS = [
    ("", embeds.embed, ""),
    ("picture.png", embeds.embed_picture, "-picture"),
    ("frames/", embeds.embed_frames, "-frames"),
    ("outline/", embeds.embed_outline, "-outline"),
]

urlpatterns = [
    path(f"{SHARE}/", views.share, name="share"),
    path(f"{SHARE}/one/", views.share_one, name="share-one"),
    path(f"{SHARE}/<uuid:grant>/stop/", views.stop_sharing, name="stop-sharing"),
    path(f"{SHARE}/times/", views.night_times, name="night-times"),
    path(f"{SHARE}/times/<uuid:time>/remove/", views.remove_night_time, name="remove-night-time"),
    path(f"{LEAGUE}/fixtures.ics", calendars.calendar, name="league-calendar"),
    path(f"{LEAGUE}/players/<uuid:player>/fixtures.ics", calendars.calendar, name="player-calendar"),
    *(path(f"embed/<slug:kind>/<uuid:key>/{part}", view, name=f"embed{name}") for part, view, name in _EMBED_PARTS),
    *(path(f"link/embed/<str:secret>/{part}", view, name=f"shared-embed{name}") for part, view, name in _EMBED_PARTS),
    path("link/recap/<str:secret>/", embeds.recap, name="shared-recap"),
    path("link/recap/<str:secret>/picture.png", embeds.picture_of_recap, name="shared-recap-picture"),
    path("link/calendar/<str:secret>/fixtures.ics", calendars.shared_calendar, name="shared-calendar"),
    path(f"api/v1/{LEAGUE}/shares/", api.Shares.as_view(), name="api-shares"),
    path(f"api/v1/{LEAGUE}/shares/<uuid:share>/", api.OneShare.as_view(), name="api-share"),
    path(f"api/v1/{LEAGUE}/night-times/", api.NightTimes.as_view(), name="api-night-times"),
    path(f"api/v1/{LEAGUE}/night-times/<uuid:time>/", api.OneNightTime.as_view(), name="api-night-time"),
]
