from django.urls import path

from games.api import games, moves, reference

urlpatterns = [
    path("games/<uuid:game>/moves/", moves.Moves.as_view(), name="api-moves"),
    path("games/<uuid:game>/", games.OneGame.as_view(), name="api-game"),
    path("games/<uuid:game>/undo/", moves.Undo.as_view(), name="api-undo"),
    path("games/<uuid:game>/redo/", moves.Redo.as_view(), name="api-redo"),
    path("games/<uuid:game>/batch/", moves.Batch.as_view(), name="api-batch"),
    path("games/<uuid:game>/record/", games.GameRecord.as_view(), name="api-record"),
    path("leagues/<slug:league>/games/", games.Games.as_view(), name="api-games"),
    path("schema/", reference.schema, name="api-schema"),
    path("docs/", reference.page, name="api-docs"),
]
