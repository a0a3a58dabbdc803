from django.urls import path

from slamopolis.inbox import api, views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/count/", views.count, name="inbox-count"),
    path("inbox/read/", views.mark_read, name="inbox-read"),
    path("inbox/mail/", views.choose_mail, name="inbox-mail"),
    path("link/unsubscribe/<str:secret>/", views.unsubscribe, name="unsubscribe"),
    path("api/v1/inbox/", api.Inbox.as_view(), name="api-inbox"),
    path("api/v1/inbox/<slug:item>/", api.OneItem.as_view(), name="api-inbox-item"),
]
