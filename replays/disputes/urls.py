from django.urls import path

from replays.disputes import api, views

ALL = "games/<uuid:game>/disputes/"
ONE = f"{ALL}<uuid:dispute>/"

urlpatterns = [
    path("leagues/<slug:league>/disputes/", views.queue, name="dispute-queue"),
    path(ALL, views.disputes, name="disputes"),
    path(f"{ALL}new/", views.new_dispute, name="new-dispute"),
    path(ONE, views.dispute, name="dispute"),
    path(f"{ONE}withdraw/", views.withdraw, name="withdraw-dispute"),
    path(f"{ONE}photos/<uuid:comment>/", views.photo, name="dispute-photo"),
    path("api/v1/leagues/<slug:league>/disputes/", api.Queue.as_view(), name="api-dispute-queue"),
    path(f"api/v1/{ALL}", api.Disputes.as_view(), name="api-disputes"),
    path(f"api/v1/{ONE}", api.OneDispute.as_view(), name="api-dispute"),
    path(f"api/v1/{ONE}withdraw/", api.Withdrawal.as_view(), name="api-withdraw-dispute"),
    path(f"api/v1/{ONE}comments/", api.Comments.as_view(), name="api-dispute-comments"),
    path(f"api/v1/{ONE}photos/<uuid:comment>/", api.Photo.as_view(), name="api-dispute-photo"),
]
