import random

import pytest
from django.test import Client
from django.urls import reverse

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.rejections import NotAllowed
from games.engine.rules.moves import Concede
from games.leagues.roles import Role
from games.people import members, tokens
from games.store.service.callers import Caller
from tests.games.people.test_members import API, JSON, at_once, holding
from tests.games.seasons.organiser import Organiser
from tests.games.venue.test_links import record


def holder_of(grant):
    return Caller(Role(grant.role), grant.actor, grant.issued_by_id)


@pytest.mark.parametrize("end", ["token revoked", "issuer demoted", "issuer removed"])
def test_every_kind_ends_with_the_token_that_it_came_from(club, end):
    token, secret = tokens.issue_token(club.league, club.caller("organiser"), Role.ORGANISER)
    api = holding(holding(secret).post(f"{API}tokens/", {"role": "organiser"}, JSON).json()["token"])
    game, ended = club.start(), club.start()
    club.play(ended, Concede("p1"))
    season = Organiser(club).schedule("round_robin", ["Cy", "Di"])

    def make(client, path, **body):
        return client.post(path, body, JSON).json()

    phone, other_phone = Client(), Client()
    sign_off = reverse("api-sign-off-links", args=[ended.uuid])
    other_phone.get(make(api, f"/api/v1/games/{ended.uuid}/links/")["url"])
    make(api, reverse("api-night", args=["club"]))
    urls = [
        make(api, reverse("api-night-phones", args=["club"]))["url"],
        make(api, f"{API}shares/", kind="standings", key=str(season.pk))["url"],
        make(api, f"/api/v1/games/{game.uuid}/links/")["url"],
        make(api, f"{API}watch-links/")["url"],
        make(api, f"{API}invitations/", role="referee")["link"],
        make(api, sign_off, seat=0)["url"],
        make(other_phone, sign_off, seat=1)["url"],
        make(api, f"{API}passes/")[0]["url"],
        make(api, f"{API}seasons/{season.pk}/rounds/1/codes/")[0]["url"],
    ]
    assert [phone.get(url).status_code for url in urls] == [200, 200, 302, 302, 200, 200, 200, 302, 200]
    table = phone.post(urls[-1]).url
    assert phone.get(table).status_code == 200

    members.set_role(club.league, club.accounts["referee"].pk, Role.ORGANISER)
    organiser, issuer = club.client("referee"), f"{API}members/{token.issued_by_id}/"
    if end == "issuer demoted":
        organiser.patch(issuer, {"role": "referee"}, JSON)
    else:
        organiser.delete(issuer if end == "issuer removed" else f"{API}tokens/{token.pk}/")
    assert [Client().get(url).status_code for url in urls] == [404] * 9
    assert (record(phone, game).status_code, phone.get(table).status_code, api.get(API).status_code) == (401, 302, 401)
    assert set(Grant.objects.values_list("scope", flat=True)) == set(Scope) and not Grant.objects.working()


@pytest.mark.parametrize("seed", range(3))
def test_revoking_ends_exactly_what_descends_from_the_grant(club, seed):
    rng, ancestors, revoked = random.Random(seed), {None: set()}, set()
    for _ in range(40):
        chosen = rng.choice(list(ancestors))
        if chosen and rng.random() < 0.2:
            grants.revoke_one(club.league.grants.all(), chosen.pk)
            revoked.add(chosen)
            continue
        new = Grant(scope=Scope.TOKEN, league=club.league, role=Role.PLAYER)
        caller = holder_of(chosen) if chosen else club.caller("player")
        if ancestors[chosen] & revoked:
            with pytest.raises(NotAllowed):
                grants.issue(new, caller)
        else:
            grants.issue(new, caller)
            ancestors[new] = ancestors[chosen] | {new}
    assert set(Grant.objects.working()) == {each for each, line in ancestors.items() if each and not line & revoked}


def test_a_secret_opens_only_its_own_scope(club):
    for scope in Scope:
        secret = grants.issue(Grant(scope=scope, league=club.league), club.caller("organiser"))
        assert [each for each in Scope if grants.find(each, secret)] == [scope]


def test_a_sign_off_link_outlasts_the_scoring_link_that_made_it(club):
    link = Grant(scope=Scope.SCORING_LINK, league=club.league, role=Role.SCOREKEEPER)
    grants.issue(link, club.caller("organiser"))
    secret = grants.issue(Grant(scope=Scope.SIGN_OFF_LINK, league=club.league), holder_of(link))
    Grant.objects.scoring_links().update(expires_at=grants.in_hours(-1))
    assert grants.find(Scope.SIGN_OFF_LINK, secret)
    grants.revoke(Grant.objects.scoring_links())
    assert not grants.find(Scope.SIGN_OFF_LINK, secret)


@pytest.mark.database
def test_nothing_slips_out_while_its_issuer_is_being_removed(transactional_db, club):
    referee = club.caller("referee")
    token, _ = tokens.issue_token(club.league, referee, Role.REFEREE)

    def keep_issuing(caller):
        for _ in range(20):
            grants.issue(Grant(scope=Scope.SIGN_OFF_LINK, league=club.league), caller)

    jobs = [lambda caller=caller: keep_issuing(caller) for caller in (referee, holder_of(token))]
    at_once(*jobs, lambda: members.remove_member(club.league, referee.account))
    assert not Grant.objects.working()
