from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from games.access.network import asks_for_password
from games.people import views
from games.people.pages import leagues

urlpatterns = [
    path("sign-in/", asks_for_password(LoginView.as_view(template_name="people/sign_in.html")), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/first-account/<str:secret>/", views.first_account, name="first-account"),
    path("new-league/", leagues.new_league, name="new-league"),
    path("leagues/<slug:league>/manage/", leagues.settings, name="manage"),
    path("leagues/<slug:league>/manage/archive/", leagues.archive, {"archived": True}, name="archive-league"),
    path("leagues/<slug:league>/manage/unarchive/", leagues.archive, {"archived": False}, name="unarchive-league"),
]
