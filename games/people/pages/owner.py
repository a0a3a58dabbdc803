"""The installation's accounts. Only its owner has any power over them."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from games.access.network import asks_for_password
from games.access.refusals import refusal_on
from games.common.paging import page_of
from games.leagues.models import Account
from games.leagues.names import containing
from games.people import members
from games.people.pages.account import ConfirmedForm
from games.people.pages.support import account_of, link_to_show
from games.people.resets import reset_path


def _require_owner(request: HttpRequest) -> None:
    if not account_of(request).is_superuser:
        raise PermissionDenied("This page is for the installation's owner.")


@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    _require_owner(request)
    found = Account.objects.filter(username__iregex=containing(request.GET.get("q", "")))
    found = found.annotate(name=Lower("username"))
    return render(request, "people/accounts.html", {"page": page_of(request, found, "name")})


@never_cache
@login_required
@asks_for_password
def make_reset_link(request: HttpRequest, account: UUID) -> HttpResponse:
    _require_owner(request)
    chosen, form = get_object_or_404(Account, pk=account), ConfirmedForm(request)
    if form.is_valid():
        context = {"account": chosen, **link_to_show(request, reset_path(chosen))}
        return render(request, "people/reset_link_made.html", context)
    return render(request, "people/reset_link.html", {"form": form, "account": chosen})


@login_required
@asks_for_password
def delete_account(request: HttpRequest, account: UUID) -> HttpResponse:
    _require_owner(request)
    chosen, form = get_object_or_404(Account, pk=account), ConfirmedForm(request)
    if form.is_valid():
        with refusal_on(form):
            members.delete_account(chosen)
            messages.success(request, "The account is deleted.")
            return redirect("accounts")
    return render(request, "people/delete_account.html", {"form": form, "account": chosen})
