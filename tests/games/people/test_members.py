import re
from datetime import timedelta
from threading import Barrier, Thread

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from games.access.models import Grant
from games.engine.rejections import Rejected
from games.leagues.models import Account
from games.leagues.roles import Role
from games.people import invitations, members, tokens
from games.venue import links
from tests.support.cast import PASSWORD, new_token

API, JSON = "/api/v1/leagues/club/", "application/json"
NEWCOMER = {"username": "Zoë", "password1": PASSWORD, "password2": PASSWORD}


def invite(club, role=Role.PLAYER, **terms):
    return invitations.invite(club.league, club.caller("organiser"), role, **terms)


def role_of(club, name):
    return club.league.memberships.filter(account__username=name).values_list("role", flat=True).first()


def holding(secret):
    return Client(headers={"Authorization": f"Token {secret}"})


def at_once(*jobs):
    start, refusals = Barrier(len(jobs)), []

    def run(job):
        start.wait()
        try:
            job()
        except Rejected as refusal:
            refusals.append(refusal.code)
        finally:
            connection.close()

    threads = [Thread(target=run, args=[job]) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return refusals


def test_the_only_organiser_cannot_go_by_any_door(club):
    me, organiser = club.accounts["organiser"].pk, club.client("organiser")
    answers = [
        organiser.post(f"/leagues/club/manage/members/{me}/", {"role": 1}),
        organiser.post(f"/leagues/club/manage/members/{me}/remove/", follow=True),
        organiser.post("/leagues/club/leave/"),
        organiser.post("/account/delete/", {"password": PASSWORD}),
        organiser.patch(f"{API}members/{me}/", {"role": "player"}, JSON),
        organiser.delete(f"{API}members/{me}/"),
    ]
    assert all("only organiser" in answer.text for answer in answers)
    members.set_role(club.league, club.accounts["referee"].pk, Role.ORGANISER)
    organiser.post("/leagues/club/leave/")
    assert role_of(club, "organiser") is None


@pytest.mark.parametrize(
    "button", ["Remove from league", "Unlink account", "Switch off token", "Switch off invitation"]
)
def test_what_cannot_be_undone_says_what_will_happen_and_asks(club, button):
    organiser, account = club.client("organiser"), club.accounts["player"]
    player = club.league.players.create(name="Ada", account=account)
    token, _ = tokens.issue_token(club.league, club.caller("referee"), Role.PLAYER, "Script")
    invitation, _ = invite(club, label="Chat")
    page, named, unchanged = {
        "Remove from league": (f"manage/members/{account.pk}", "Remove player from", account.memberships),
        "Unlink account": (f"players/{player.pk}/edit", "Unlink Ada", account.players),
        "Switch off token": ("manage/tokens", "Switch off Script", Grant.objects.working().filter(pk=token.pk)),
        "Switch off invitation": (
            "manage/invitations",
            "Switch off Chat",
            Grant.objects.working().filter(pk=invitation.pk),
        ),
    }[button]
    [path] = re.findall(rf'href="([^"]*)">{button.split()[0]}', organiser.get(f"/leagues/club/{page}/").text)
    asked = organiser.get(path).text
    assert named in asked and f'href="/leagues/club/{page}/">Cancel' in asked and unchanged.exists()
    organiser.post(path)
    assert not unchanged.exists()


def test_two_organisers_who_remove_each_other_leave_one(transactional_db, club):
    members.set_role(club.league, club.accounts["referee"].pk, Role.ORGANISER)
    jobs = [
        lambda who=who: members.remove_member(club.league, club.accounts[who].pk) for who in ("referee", "organiser")
    ]
    assert at_once(*jobs) == ["last_organiser"]


@pytest.mark.parametrize("step", [lambda *args: members.set_role(*args, Role.REFEREE), members.remove_member])
def test_stepping_down_ends_what_was_handed_out(club, step):
    caller = club.caller("organiser")
    (_, path), (_, secret) = invite(club, Role.ORGANISER), tokens.issue_token(club.league, caller, Role.ORGANISER)
    child = holding(secret).post(f"{API}tokens/", {"role": "player"}, JSON).json()["token"]
    game = club.start()
    link, _ = links.issue(game.league, game, caller)
    others = tokens.issue_token(club.league, club.caller("referee"), Role.PLAYER)[1]
    members.set_role(club.league, club.accounts["referee"].pk, Role.ORGANISER)
    step(club.league, caller.account)
    link.refresh_from_db()
    assert [holding(each).get(API).status_code for each in (secret, child, others)] == [401, 401, 200]
    assert Client().get(path).status_code == 404 and not link.works
    with pytest.raises(Rejected, match="above your own"):
        invite(club)


def test_a_token_is_shown_once_stored_hashed_and_no_higher_than_its_issuer(club):
    page, scorekeeper = "/leagues/club/manage/tokens/", club.client("scorekeeper")
    assert "valid choice" in scorekeeper.post(page, {"label": "x", "role": 3}).text
    assert scorekeeper.post(f"{API}tokens/", {"role": "referee"}, JSON).status_code == 403
    secret = scorekeeper.post(page, {"label": "Hall display", "role": 2}).context["secret"]
    assert holding(secret).get(API).json()["role"] == "scorekeeper"
    assert secret not in scorekeeper.get(page).text + str(list(Grant.objects.values()))
    assert "Hall display" not in club.client("referee").get(page).text
    club.client("organiser").post(f"{page}{Grant.objects.get().pk}/revoke/")
    assert holding(secret).get(API).status_code == 401


def test_what_a_token_made_ends_with_it_and_a_lesser_token_cannot_reach_its_siblings(club):
    parent, secret = tokens.issue_token(club.league, club.caller("organiser"), Role.ORGANISER)
    child = holding(holding(secret).post(f"{API}tokens/", {"role": "player"}, JSON).json()["token"])
    link = holding(secret).post(f"{API}invitations/", {"role": "organiser"}, JSON).json()["link"]
    assert len(child.get(f"{API}tokens/").json()["results"]) == 1
    assert child.delete(f"{API}tokens/{parent.pk}/").status_code == 404
    assert holding(secret).delete(f"{API}tokens/{parent.pk}/").status_code == 204
    assert (child.get(API).status_code, Client().get(link).status_code) == (401, 404)


def test_a_newcomer_signs_up_through_an_invitation_and_gets_the_named_record(club, client):
    player = club.league.players.create(name="Zoë Quill")
    invitation, path = invite(club, Role.SCOREKEEPER, player=player.pk)
    assert path.split("/")[-2] not in str(list(Grant.objects.values()))
    assert "as Zoë Quill" in client.get(path).text
    assert "You play as Zoë Quill" in client.post(path, NEWCOMER, follow=True).text
    assert role_of(club, "Zoë") == Role.SCOREKEEPER
    assert Client().post(path, NEWCOMER | {"username": "second"}).status_code == 404
    assert club.api("organiser").get(f"{API}invitations/?working=false").json()["results"][0]["id"] == str(
        invitation.pk
    )


def test_an_invitation_raises_a_role_and_never_lowers_one(club):
    invitation, path = invite(club, Role.SCOREKEEPER, max_uses=5)
    for who in ("referee", "player", "outsider", "outsider"):
        club.client(who).post(path)
    invitation.refresh_from_db()
    assert [role_of(club, who) for who in ("referee", "player", "outsider")] == [3, 2, 2]
    assert invitation.uses == 2


@pytest.mark.parametrize("left_with", [Role.PLAYER, None])
def test_an_earlier_invitation_gives_no_lost_role_back(club, left_with):
    (invitation, joined_by), (_, unused) = (invite(club, Role.REFEREE, max_uses=10) for _ in range(2))
    outsider, account = club.client("outsider"), club.accounts["outsider"].pk
    outsider.post(joined_by)
    members.set_role(club.league, account, left_with) if left_with else members.remove_member(club.league, account)
    for path in (joined_by, unused):
        assert "Ask an organiser for a new one" in outsider.get(path).text
        assert "Ask an organiser for a new one" in outsider.post(path, follow=True).text
    with pytest.raises(Rejected, match="role in this league changed"):
        invitations.accept(invitation, club.accounts["outsider"])
    invitation.refresh_from_db()
    assert (role_of(club, "outsider"), invitation.uses) == (left_with, 1)
    club.client("player").post(joined_by)
    outsider.post(invite(club, Role.SCOREKEEPER)[1])
    assert (role_of(club, "player"), role_of(club, "outsider")) == (Role.REFEREE, Role.SCOREKEEPER)


@pytest.mark.parametrize("how", ["expired", "revoked", "archived"])
def test_a_closed_invitation_tells_nothing_and_makes_no_account(club, client, how):
    invitation, path = invite(club)
    if how == "expired":
        Grant.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    else:
        action = f"invitations/{invitation.pk}/revoke" if how == "revoked" else "archive"
        club.client("organiser").post(f"/leagues/club/manage/{action}/")
    answer = client.post(path, NEWCOMER)
    assert answer.status_code == 404 and club.league.name not in answer.text
    assert not Account.objects.filter(username="Zoë")


def test_the_last_use_goes_to_one_person(transactional_db, club):
    invitation, _ = invite(club)
    accounts = [Account.objects.create_user(name) for name in "abc"]
    jobs = [lambda each=each: invitations.accept(invitation, each) for each in accounts]
    assert at_once(*jobs) == ["invitation_closed"] * 2


def test_leagues_by_api(club):
    def slugs(client):
        return [each["slug"] for each in client.get("/api/v1/leagues/").json()["results"]]

    askers = (Client(), club.client("referee"), club.api("organiser"), club.client("outsider"))
    assert [each.post("/api/v1/leagues/", {"name": "New"}, JSON).status_code for each in askers] == [401, 403, 403, 201]
    assert [slugs(each) for each in askers] == [[], ["club"], ["club"], ["elsewhere", "new"]]
    changed = askers[2].patch(API, {"public": True, "options": {"ties": "defender"}}, JSON).json()
    assert (changed["name"], changed["options"]["ties"], slugs(Client())) == ("Milk Cap Club", "defender", ["club"])
    assert askers[2].patch(API, {"time_zone": "Mars"}, JSON).json()["code"] == "bad_time_zone"


@pytest.mark.parametrize("table", ["members", "invitations", "tokens"])
def test_each_list_downloads(club, table):
    invite(club, label="referee")
    new_token(club.league, Role.REFEREE)
    assert "referee" in club.client("organiser").get(f"/leagues/club/manage/{table}/?format=csv").text


@pytest.mark.parametrize(("search", "found"), [("émile", True), (" ÉMILE.Z", True), ("e.z", True), ("ém.", False)])
def test_members_are_found_whatever_the_case(club, search, found):
    club.league.memberships.create(account=Account.objects.create_user("Émile.Z"), role=Role.PLAYER)
    assert members.members_of(club.league, search).exists() is found
