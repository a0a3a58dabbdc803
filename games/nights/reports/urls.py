from django.urls import path

from games.nights.reports import api, views

_REPORTS = "leagues/<slug:league>/reports/"
_TABLE = f"{_REPORTS}<uuid:fixture>/"

urlpatterns = [
    path(_REPORTS, views.waiting, name="reports"),
    path(_TABLE, views.table_reports, name="table-reports"),
    path(f"{_TABLE}call/", views.answer_call, name="answer-call"),
    path(f"{_TABLE}<uuid:player>/", views.discard, name="discard-report"),
    path(f"api/v1/{_REPORTS}", api.Waiting.as_view(), name="api-reports"),
    path(f"api/v1/{_TABLE}", api.OneTable.as_view(), name="api-table-reports"),
    path(f"api/v1/{_TABLE}call/", api.Call.as_view(), name="api-answer-call"),
    path(f"api/v1/{_TABLE}<uuid:player>/", api.OneReport.as_view(), name="api-discard-report"),
]
