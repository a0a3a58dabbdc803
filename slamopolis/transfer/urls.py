from django.urls import path

from slamopolis.transfer import api, views

IMPORT, EXPORT = "leagues/<slug:league>/manage/import/", "leagues/<slug:league>/manage/export/"
API = "api/v1/leagues/<slug:league>/"

urlpatterns = [
    path(IMPORT, views.start, name="import"),
    path(f"{IMPORT}templates/<slug:sheet>/", views.template, name="sheet-template"),
    path(f"{IMPORT}<uuid:job>/", views.preview, name="import-job"),
    path(f"{IMPORT}<uuid:job>/confirm/", views.confirm, name="confirm-import"),
    path(f"{IMPORT}<uuid:job>/check/", views.check_again, name="check-import"),
    path(f"{IMPORT}<uuid:job>/discard/", views.discard, name="discard-import"),
    path(f"{IMPORT}<uuid:job>/undo/", views.undo, name="undo-import"),
    path(EXPORT, views.export, name="export"),
    path(f"{EXPORT}league.zip", views.export_zip, name="export-zip"),
    path(f"{EXPORT}<slug:sheet>/", views.export_sheet, name="export-sheet"),
    path(f"{API}imports/", api.Imports.as_view(), name="api-imports"),
    path(f"{API}imports/<uuid:job>/", api.OneImport.as_view(), name="api-import"),
    path(f"{API}imports/<uuid:job>/confirm/", api.ImportConfirmation.as_view(), name="api-confirm-import"),
    path(f"{API}imports/<uuid:job>/undo/", api.ImportUndoing.as_view(), name="api-undo-import"),
    path(f"{API}export/", api.LeagueExport.as_view(), name="api-export"),
    path(f"{API}export/sheet/", api.SheetExport.as_view(), name="api-export-sheet"),
]
