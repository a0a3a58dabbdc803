from django.urls import path

from replays.audit import api, views

urlpatterns = [
    path("games/<uuid:game>/audit/", views.audit, name="audit"),
    path("games/<uuid:game>/audit/log/", views.log_file, name="log-file"),
    path("games/<uuid:game>/audit/record/", views.record_file, name="record-file"),
    path("api/v1/games/<uuid:game>/audit/", api.Audit.as_view(), name="api-audit"),
    path("api/v1/games/<uuid:game>/entries/", api.Entries.as_view(), name="api-entries"),
    path("api/v1/games/<uuid:game>/log/", api.LogFile.as_view(), name="api-log"),
]
