"""Getting in: the first account, signing in, and setting a forgotten password."""

from axes.utils import reset as forget_failures
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.access.network import asks_for_password, client_address
from games.access.refusals import refusal_on
from games.common.idempotency.requests import once_per_form
from games.engine.rejections import Rejected
from games.leagues.models import MAX_EMAIL, Account
from games.people.first_account import adopt_unowned_leagues, opens_first_account
from games.people.resets import account_to_reset, ask_by_mail
from games.people.throttling import disguised

EMAIL_HELP = "Used only to send you a link if you forget your password. Nobody else sees it."

sign_in = asks_for_password(LoginView.as_view(template_name="people/sign_in.html"))


class SignUpForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta(BaseUserCreationForm.Meta):
        model = Account
        fields = ("username", "email")
        labels = {"email": "E-mail (optional)"}
        help_texts = {"username": "Letters, digits and @ . + - _ only.", "email": EMAIL_HELP}

    def create(self) -> Account:
        try:
            with transaction.atomic():
                account: Account = self.save()
        except IntegrityError:
            raise Rejected("name_taken", "A user with that username already exists.", field="username") from None
        return account


class ForgottenForm(forms.Form):
    email = forms.EmailField(label="E-mail", max_length=MAX_EMAIL)


def sign_in_as(request: HttpRequest, account: Account) -> None:
    login(request, account, "django.contrib.auth.backends.ModelBackend")


@asks_for_password
def first_account(request: HttpRequest, secret: str) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    with transaction.atomic():
        if not opens_first_account(secret):
            raise Http404
        if form.is_valid():
            with refusal_on(form):
                form.instance.is_superuser = True
                sign_in_as(request, form.create())
                adopt_unowned_leagues()
                return redirect("/")
    return render(request, "people/first_account.html", {"form": form})


@asks_for_password
@once_per_form
def forgotten(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_MAIL:
        return render(request, "people/no_mail.html")
    form = ForgottenForm(request.POST or None)
    if not form.is_valid():
        return render(request, "people/forgotten.html", {"form": form})
    with refusal_on(form):
        ask_by_mail(form.cleaned_data["email"], client_address(request))
        messages.info(request, "If an account has that address, a link is on its way. It works for 24 hours.")
        return redirect("sign-in")
    return render(request, "people/forgotten.html", {"form": form}, status=429)


@never_cache
@asks_for_password
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    if not (account := account_to_reset(secret)):
        return spent_link(request, "A password link works once, within 24 hours. Ask for a new one.")
    form = SetPasswordForm(account, request.POST or None)
    if not form.is_valid():
        return render(request, "people/reset_password.html", {"form": form})
    sign_in_as(request, form.save())
    forget_failures(username=disguised(account.username))
    messages.success(request, "Your password is set, and every other device is signed out.")
    return redirect("/")


def spent_link(request: HttpRequest, explanation: str) -> HttpResponse:
    return render(
        request, "error.html", {"heading": "This link no longer works", "explanation": explanation}, status=404
    )
