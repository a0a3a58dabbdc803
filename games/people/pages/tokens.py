from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.access import grants
from games.access.network import absolute_url, asks_for_password
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_on
from games.common.downloads import download, wants_download
from games.common.paging import page_of
from games.leagues.names import MAX_NAME
from games.leagues.roles import MEMBER_CHOICES, Role
from games.people.pages.support import ask_first
from games.people.tokens import issue_token, tokens_for


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=MAX_NAME)

    def __init__(self, request: LeagueRequest) -> None:
        super().__init__(request.POST or None)
        roles = [(value, label) for value, label in MEMBER_CHOICES if value <= request.caller.role]
        self.fields["role"] = forms.TypedChoiceField(choices=roles, coerce=lambda value: Role(int(value)))


@never_cache
@league_page(Role.PLAYER)
@asks_for_password
def tokens(request: LeagueRequest) -> HttpResponse:
    found, form = tokens_for(request.league, request.caller).order_by("-created_at"), TokenForm(request)
    if wants_download(request):
        rows = (
            (each.label, Role(each.role).word, str(each.issued_by or ""), each.created_at, each.revoked_at)
            for each in found
        )
        return download(request, "tokens", ["label", "role", "made by", "made", "revoked"], rows)
    if form.is_valid():
        with refusal_on(form):
            token, secret = issue_token(request.league, request.caller, **form.cleaned_data)
            example = absolute_url(request, reverse("api-games", args=[request.league.slug]))
            return render(request, "people/token_made.html", {"token": token, "secret": secret, "example": example})
    return render(request, "people/tokens.html", {"form": form, "page": page_of(request, found, "-created_at")})


@league_page(Role.PLAYER)
def revoke(request: LeagueRequest, token: UUID) -> HttpResponse:
    among, back = tokens_for(request.league, request.caller), reverse("tokens", args=[request.league.slug])
    if request.method != "POST":
        outcome = "It stops working for good, and so do the tokens, invitations, links and table codes made with it."
        return ask_first(request, f"Revoke {get_object_or_404(among, pk=token)}?", outcome, "Revoke", back)
    grants.revoke_one(among, token)
    messages.success(request, "Token revoked.")
    return redirect(back)
