"""What people do to their own account, and what the installation's owner may do to anyone's."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth import authenticate, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import SetPasswordForm
from django.core.exceptions import PermissionDenied
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.access.network import asks_for_password
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.idempotency.requests import once_per_form
from games.common.paging import page_of
from games.leagues.models import MAX_EMAIL, Account
from games.leagues.names import containing
from games.leagues.roles import Role
from games.people import members
from games.people.pages.signing_in import EMAIL_HELP
from games.people.pages.support import account_of, ask_first, link_to_show
from games.people.resets import reset_path


class ConfirmedForm(forms.Form):
    """Checks the password as signing in does, so that guesses from an unattended browser are throttled too."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        kwargs["data"] = request.POST or None
        super().__init__(*args, **kwargs)
        self.request = request

    def clean_password(self) -> None:
        name, password = self.request.user.get_username(), self.cleaned_data["password"]
        if not authenticate(self.request, username=name, password=password):
            raise forms.ValidationError("That is not your password.")


class PasswordForm(ConfirmedForm, SetPasswordForm):  # type: ignore[type-arg]
    field_order = ["password"]


class EmailForm(ConfirmedForm):
    field_order = ["email"]
    email = forms.EmailField(label="E-mail", max_length=MAX_EMAIL, required=False, help_text=EMAIL_HELP)


@login_required
def account(request: HttpRequest) -> HttpResponse:
    memberships = account_of(request).memberships.select_related("league").order_by("league__name")
    return render(request, "people/account.html", {"memberships": memberships})


@login_required
@asks_for_password
def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(request, account_of(request))
    if not form.is_valid():
        return render(request, "people/change_account.html", {"form": form, "action": "Change password"})
    update_session_auth_hash(request, form.save())
    messages.success(request, "Your password is changed, and every other device is signed out.")
    return redirect("account")


@login_required
@asks_for_password
@once_per_form
def change_email(request: HttpRequest) -> HttpResponse:
    own = account_of(request)
    form = EmailForm(request, initial={"email": own.email})
    if not form.is_valid():
        return render(request, "people/change_account.html", {"form": form, "action": "Change e-mail"})
    own.email = form.cleaned_data["email"]
    own.save(update_fields=["email"])
    messages.success(request, "Your e-mail address is saved.")
    return redirect("account")


@login_required
@asks_for_password
@once_per_form
def delete_account(request: HttpRequest, account: UUID | None = None) -> HttpResponse:
    """One's own, unless `account` is given."""
    if account:
        require_owner(request)
    chosen, form = get_object_or_404(Account, pk=account or request.user.pk), ConfirmedForm(request)
    if form.is_valid():
        with refusal_on(form):
            members.delete_account(chosen)
            if not account:
                logout(request)
            messages.success(request, "The account is deleted." if account else "Your account is deleted.")
            return redirect("accounts" if account else "/")
    return render(request, "people/delete_account.html", {"form": form, "account": chosen})


@league_page(Role.PLAYER)
def leave(request: LeagueRequest) -> HttpResponse:
    if request.method == "POST":
        with refusal_as_message(request):
            members.remove_member(request.league, account_of(request).pk)
            messages.success(request, "You have left the league.")
            return redirect("account")
    outcome = (
        "Your games stay. The tokens and links that you made stop working. To come back you need a new invitation."
    )
    return ask_first(request, f"Leave {request.league}?", outcome, "Leave league", reverse("account"))


def require_owner(request: HttpRequest) -> None:
    if not account_of(request).is_superuser:
        raise PermissionDenied("This page is for the installation's owner.")


@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    require_owner(request)
    found = Account.objects.filter(username__iregex=containing(request.GET.get("q", "")))
    found = found.annotate(name=Lower("username"))
    return render(request, "people/accounts.html", {"page": page_of(request, found, "name")})


@never_cache
@login_required
@asks_for_password
@once_per_form
def make_reset_link(request: HttpRequest, account: UUID) -> HttpResponse:
    require_owner(request)
    chosen, form = get_object_or_404(Account, pk=account), ConfirmedForm(request)
    if form.is_valid():
        context = {"account": chosen, **link_to_show(request, reset_path(chosen))}
        return render(request, "people/reset_link_made.html", context)
    return render(request, "people/reset_link.html", {"form": form, "account": chosen})
