from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from games.people import views

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="people/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/first-account/<str:secret>/", views.first_account, name="first-account"),
]
