from django.urls import path

from games.scoring import api, delivery, rules_page, views

urlpatterns = [
    path("games/<uuid:game>/score/desk", views.score_session, name="score-session"),
    path("games/<uuid:game>/score/", views.score, name="score"),
    path("on-this-phone/", views.on_this_phone, name="on-this-phone"),
    path("engine/<slug:version>/<str:name>", delivery.engine_file, name="engine-file"),
    path("service-worker.js", delivery.service_worker, name="service-worker"),
    path("app.webmanifest", delivery.manifest, name="web-manifest"),
    path("practice/", views.practice, name="practice"),
    path("practice/table/", views.practice_table, name="practice-table"),
    path("practice/desk", views.practice_session, name="practice-session"),
    path("rules/", rules_page.rules, name="rules"),
    path("leagues/<slug:league>/rules/", rules_page.league_rules, name="league-rules"),
    path("games/<uuid:game>/rules/", rules_page.game_rules, name="game-rules"),
    path("api/v1/games/<uuid:game>/next/", api.Next.as_view(), name="api-game-next"),
    path("api/v1/games/<uuid:game>/preview/", api.Previews.as_view(), name="api-game-preview"),
    path("api/v1/games/<uuid:game>/corrections/", api.Corrections.as_view(), name="api-corrections"),
    path(
        "api/v1/games/<uuid:game>/corrections/preview/", api.CorrectionPreviews.as_view(), name="api-correction-preview"
    ),
]
