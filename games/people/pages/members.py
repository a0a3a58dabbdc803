from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message, refusal_on
from games.common.downloads import download, wants_download
from games.common.paging import page_of
from games.leagues.roles import Role
from games.people.claims import claims_for, decide_claim
from games.people.invitations import invitations_of
from games.people.members import members_of, remove_member, set_role
from games.people.pages.support import ask_first, role_field


class RoleForm(forms.Form):
    role = role_field()


@league_page(Role.ORGANISER)
def members(request: LeagueRequest) -> HttpResponse:
    found = members_of(request.league, request.GET.get("q", "")).order_by("name")
    if wants_download(request):
        rows = ((each.account.username, Role(each.role).word, each.player_name) for each in found)
        return download(request, "members", ["user name", "role", "player"], rows)
    claims = claims_for(request.league, request.caller).filter(refused=False).order_by("created_at")[:50]
    return render(request, "people/members.html", {"page": page_of(request, found, "name"), "claims": claims})


@league_page(Role.ORGANISER)
def member(request: LeagueRequest, account: UUID) -> HttpResponse:
    chosen = get_object_or_404(members_of(request.league), account=account)
    form = RoleForm(request.POST or None, initial={"role": chosen.role})
    if form.is_valid():
        with refusal_on(form):
            role = form.cleaned_data["role"]
            set_role(request.league, account, role)
            messages.success(request, f"{chosen.account.username} now has the {role.word} role.")
            stepped_down = account == request.caller.account and role < Role.ORGANISER
            return redirect(request.league) if stepped_down else redirect("members", request.league.slug)
    return render(request, "people/member.html", {"form": form, "member": chosen})


@league_page(Role.ORGANISER)
def remove(request: LeagueRequest, account: UUID) -> HttpResponse:
    if request.method != "POST":
        name = get_object_or_404(members_of(request.league), account=account).account
        outcome = "They lose their role, and the tokens, invitations, links, table codes and passes that they made "
        outcome += "stop working. Their account and their games stay. To come back they need a new invitation."
        if invitations_of(request.league).working().exclude(issued_by=account).exists():
            outcome += " An open invitation would still let them join under another name: switch theirs off."
        back = reverse("member", args=[request.league.slug, account])
        return ask_first(request, f"Remove {name} from {request.league}?", outcome, "Remove from league", back)
    with refusal_as_message(request):
        remove_member(request.league, account)
        messages.success(request, "Removed from the league. The tokens and links that they made no longer work.")
        if account == request.caller.account:
            return redirect("/")
    return redirect("members", request.league.slug)


@league_page(Role.ORGANISER)
@require_POST
def decide(request: LeagueRequest, claim: UUID) -> HttpResponse:
    with refusal_as_message(request):
        decided = decide_claim(request.league, claim, approve="approve" in request.POST)
        messages.success(request, "Claim refused." if decided.refused else "Claim approved.")
    return redirect("members", request.league.slug)
