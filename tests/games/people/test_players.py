import random
from base64 import b64encode

import pytest
from django.test import Client

from games.engine.rejections import Rejected
from games.leagues.roster import Roster
from games.people import claims, merging, players

PAGE, API, JSON = "/leagues/club/players/", "/api/v1/leagues/club/", "application/json"


def add(club, *names):
    return [players.add_player(club.league, name) for name in names]


def state(club):
    return sorted(club.league.players.values_list("name", "email", "account", "merged_into", "merged_through"))


def test_an_email_address_reaches_organisers_alone(club):
    player = players.add_player(club.league, "Ada", "ada@example.org")
    club.league.public = True
    club.league.save()
    paths = [PAGE, f"{PAGE}?format=csv", f"{API}players/", f"{API}players/{player.pk}/"]
    for who in ("visitor", "outsider", "player", "scorekeeper", "referee", "organiser"):
        texts = [club.client(who).get(path).text for path in paths]
        assert all("Ada" in text and ("ada@example.org" in text) == (who == "organiser") for text in texts), who
    assert Client().get(f"{API}players/?search=example").json()["results"] == []


def test_a_players_id_is_not_taken_for_a_new_name(club):
    ada = club.start().seats.first().player
    with pytest.raises(Rejected, match="is a player's id"):
        Roster(club.league).player(str(ada.pk))


def test_the_list_is_sorted_searched_and_paged_whatever_the_case_or_accents(club, django_assert_max_num_queries):
    roster = Roster(club.league)
    roster.table(["zed", "Émile", "bo", *(f"Player {n:02}" for n in range(60))])
    roster.save()
    api, organiser = club.api("player"), club.client("organiser")
    first = api.get(f"{API}players/").json()
    names = [each["name"] for each in first["results"] + api.get(first["next"]).json()["results"]]
    assert names[:2] + names[-1:] == ["bo", "Émile", "zed"] and len(names) == 63
    assert [each["name"] for each in api.get(f"{API}players/?search=EMI").json()["results"]] == ["Émile"]
    with django_assert_max_num_queries(12):
        assert "Next" in organiser.get(PAGE).text
    assert organiser.get(PAGE, {"q": "\0", "cursor": b64encode(b"p=%00").decode()}).status_code < 500


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"name": " ADA "}, "name_taken"),
        ({"name": "adda"}, "name_taken"),
        ({"name": "\x01"}, "bad_name"),
        ({"name": "Cy", "email": "a\x01@example.org"}, "bad_email"),
    ],
)
def test_adding_and_renaming_refuse_alike(club, given, code):
    ada, alias, bo = add(club, "Ada", "Adda", "Bo")
    merging.merge(club.league, alias.pk, ada.pk)
    api = club.api("organiser")
    assert api.post(f"{API}players/", given, JSON).json()["code"] == code
    assert api.patch(f"{API}players/{bo.pk}/", given, JSON).json()["code"] == code


def test_a_claim_needs_an_organiser_and_shuts_out_rival_claims(club):
    game = club.start()
    ada = club.league.players.get(name="Ada")
    for who in ("referee", "player"):
        assert "is waiting" in club.client(who).post(f"{PAGE}{ada.pk}/claim/", follow=True).text
    assert not club.caller("referee").played_in(game)
    assert len(club.client("player").get(f"{API}claims/").json()["results"]) == 1
    claim = club.accounts["referee"].claims.get()
    club.client("organiser").post(f"/leagues/club/manage/claims/{claim.pk}/", {"approve": ""})
    assert club.caller("referee").played_in(game)
    assert "was refused" in club.client("player").get(PAGE).text
    bo = club.league.players.get(name="Bo")
    assert club.client("referee").post(f"{API}claims/", {"player": bo.pk}, JSON).json()["code"] == "already_a_player"
    assert club.client("player").post(f"{API}claims/", {"player": ada.pk}, JSON).json()["code"] == "already_claimed"
    club.api("organiser").delete(f"{API}players/{ada.pk}/account/")
    assert not club.caller("referee").played_in(game)


def test_two_people_cannot_be_merged(club):
    club.start(["Ada", "Bo"])
    ada, bo = club.league.players.order_by("name")
    cy, di, ed = add(club, "Cy", "Di", "Ed")
    claims.link_account(di, club.accounts["player"])
    claims.link_account(ed, club.accounts["referee"])
    merging.merge(club.league, bo.pk, cy.pk)
    for one, other, why in [(ada, cy, "same game"), (di, ed, "different accounts"), (ada, ada, "two different")]:
        with pytest.raises(Rejected, match=why):
            merging.merge(club.league, one.pk, other.pk)


def test_a_merge_is_announced_and_carries_games_account_and_address(club, listen):
    game = club.start(["Jon", "Bo"])
    jon, (john,) = club.league.players.get(name="Jon"), add(club, "John")
    claims.link_account(players.change_player(club.league, jon.pk, email="j@example.org"), club.accounts["referee"])
    heard = listen(lambda league: game.seats.first().name)
    api = club.api("organiser")
    api.post(f"{API}merges/", {"duplicate": jon.pk, "into": john.pk}, JSON)
    shown = api.get(f"{API}players/?search=jon").json()["results"][0]
    assert (shown["name"], shown["email"]) == ("John", "j@example.org")
    assert club.caller("referee").played_in(club.start(["John", "Bo"]))
    api.patch(f"{API}players/{john.pk}/", {"name": "JON"}, JSON)
    assert api.delete(f"{API}merges/{jon.pk}/").json()["code"] == "name_taken"
    api.patch(f"{API}players/{john.pk}/", {"name": "John"}, JSON)
    assert api.delete(f"{API}merges/{jon.pk}/").status_code == 204
    assert heard == ["John", "JON", "John", "Jon"]


@pytest.mark.parametrize("seed", range(12))
def test_merges_undone_in_any_order_restore_what_was(club, seed):
    dice, everyone = random.Random(seed), add(club, *"ABCDEF")
    claims.link_account(holder := dice.choice(everyone), club.accounts["player"])
    before, parents = state(club), {}

    def root(pk):
        return root(parents[pk]) if pk in parents else pk

    for step in range(30):
        free = [each.pk for each in everyone if each.pk not in parents]
        if step < 20 and len(free) > 1 and dice.random() < 0.7:
            one, other = dice.sample(free, 2)
            parents[merging.merge(club.league, one, other).pk] = other
        elif parents:
            del parents[merging.unmerge(club.league, dice.choice(list(parents))).pk]
        assert all(each.person.pk == root(each.pk) for each in club.league.players.all())
        assert players.people_of(club.league).exclude(account=None).get().pk == root(holder.pk)
    assert state(club) == before


def test_near_duplicates_are_suggested_unless_they_have_met(club):
    club.start(["Maria", "Marta"])
    add(club, "Zoë Quill", "Zoe Quill", "Player 1", "Player 2")
    assert [{one.name, other.name} for one, other in merging.suggestions(club.league)] == [{"Zoë Quill", "Zoe Quill"}]
