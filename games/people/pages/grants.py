"""Invitations and API tokens."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.access import grants
from games.access.models import Grant, Grants, Scope
from games.access.network import absolute_url, asks_for_password
from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import download, wants_download
from games.common.paging import page_of
from games.leagues.models import League, Membership
from games.leagues.names import MAX_NAME
from games.leagues.readers import as_member
from games.leagues.roles import MEMBER_CHOICES, Role
from games.people.choices import PlayerChoice
from games.people.invitations import CLOSED_TO_YOU, MAX_DAYS, MAX_USES, USUAL_DAYS, accept, invitations_of, invite
from games.people.pages.signing_in import SignUpForm, sign_in_as, spent_link
from games.people.pages.support import account_of, ask_first, link_to_show, role_field
from games.people.players import people_of
from games.people.tokens import issue_token, tokens_for


class InvitationForm(forms.Form):
    role = role_field()
    max_uses = forms.IntegerField(label="People who can use it", min_value=1, max_value=MAX_USES, initial=1)
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=MAX_DAYS, initial=USUAL_DAYS)
    label = forms.CharField(label="Note (optional)", max_length=MAX_NAME, required=False)

    def __init__(self, league: League, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["player"] = PlayerChoice(
            league,
            people_of(league).filter(account=None),
            label="Player record (optional)",
            required=False,
            nobody="None",
            help_text="Whoever accepts becomes this player, with no claim to approve.",
        )


@league_page(Role.ORGANISER)
def invitations(request: LeagueRequest) -> HttpResponse:
    found = invitations_of(request.league).order_by("-created_at")
    if wants_download(request):
        rows = (
            (each.label, Role(each.role).word, each.state, each.uses, each.max_uses, each.expires_at) for each in found
        )
        return download(request, "invitations", ["note", "role", "state", "uses", "limit", "expires"], rows)
    return render(request, "people/invitations.html", {"page": page_of(request, found, "-created_at")})


@never_cache
@league_page(Role.ORGANISER)
def new_invitation(request: LeagueRequest) -> HttpResponse:
    form = InvitationForm(request.league, request.POST or None, initial={"player": request.GET.get("player")})
    if form.is_valid():
        with refusal_on(form):
            player = form.cleaned_data.pop("player")
            made, path = invite(request.league, request.caller, player=player and player.pk, **form.cleaned_data)
            return render(request, "people/invitation_made.html", {"invitation": made, **link_to_show(request, path)})
    return render(request, "people/new_invitation.html", {"form": form})


@league_page(Role.ORGANISER)
def revoke_invitation(request: LeagueRequest, invitation: UUID) -> HttpResponse:
    outcome = "Its link stops working for good. Anyone who has already joined stays a member."
    return _revoke(request, invitations_of(request.league), invitation, outcome, "invitations")


@never_cache
@as_member()
def open_invitation(request: HttpRequest, secret: str) -> HttpResponseBase:
    """Opening it changes nothing, so a chat app that previews the link does not use it up."""
    if not (invitation := grants.find(Scope.INVITATION, secret)):
        return spent_link(request, "The invitation is too old, has been used or was switched off. Ask for a new one.")
    if not request.user.is_authenticated:
        return _sign_up(request, invitation)
    if invitation.closed_to.contains(account_of(request)):
        return spent_link(request, CLOSED_TO_YOU)
    if request.method != "POST":
        return render(request, "people/invitation.html", {"invitation": invitation})
    with refusal_as_message(request):
        return _welcome(request, accept(invitation, account_of(request)))
    return redirect("/")


@asks_for_password
def _sign_up(request: HttpRequest, invitation: Grant) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            with transaction.atomic():
                member = accept(invitation, form.create())
            sign_in_as(request, member.account)
            return _welcome(request, member)
    return render(request, "people/invitation.html", {"invitation": invitation, "form": form})


def _welcome(request: HttpRequest, member: Membership) -> HttpResponse:
    player = people_of(member.league).filter(account=member.account).first()
    record = f"You play as {player}." if player else "If you have played here, claim your record under Players."
    messages.success(request, f"Welcome. You have the {Role(member.role).word} role. {record}")
    return redirect(member.league)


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
def revoke_token(request: LeagueRequest, token: UUID) -> HttpResponse:
    outcome = "It stops for good, and so do the tokens, invitations, links, table codes and passes made with it."
    return _revoke(request, tokens_for(request.league, request.caller), token, outcome, "tokens")


def _revoke(request: LeagueRequest, among: Grants, grant: UUID, outcome: str, list_page: str) -> HttpResponse:
    back = reverse(list_page, args=[request.league.slug])
    if request.method != "POST":
        return ask_first(request, f"Switch off {get_object_or_404(among, pk=grant)}?", outcome, "Switch off", back)
    messages.success(request, f"{grants.revoke_one(among, grant)} no longer works.")
    return redirect(back)
