from django.contrib.auth import login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.access.network import asks_for_password
from games.leagues.founding import adopt_unowned_leagues
from games.people.first_account import opens_first_account
from games.people.forms import SignUpForm


@asks_for_password
@transaction.atomic
def first_account(request: HttpRequest, secret: str) -> HttpResponse:
    if not opens_first_account(secret):
        raise Http404
    form = SignUpForm(request.POST or None)
    if not form.is_valid():
        return render(request, "people/first_account.html", {"form": form})
    form.instance.is_superuser = True
    login(request, form.save())
    adopt_unowned_leagues()
    return redirect("home")
