"""Giving a fixture its game, by a scorekeeper and from a table's code."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.access import grants
from games.access.models import Grant
from games.catalogue import tubes
from games.catalogue.models import Tube
from games.engine.rejections import Rejected
from games.engine.rules.moves import Concede, FinalScore
from games.leagues.roles import Role
from games.people.members import set_role
from games.seasons import codes, playing
from games.seasons.schedule import State, find_fixture
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector.reading import names


@pytest.fixture
def fixture(organiser):
    organiser.schedule("swiss", 4, tube_size=20)
    return organiser.match("Ada", "Cy").fixture


def test_one_tap_starts_the_game_with_the_toss_winner_first_and_a_second_tap_opens_it(organiser, fixture):
    client, url = organiser.club.client("scorekeeper"), reverse("fixture-start", args=["club", fixture.pk])
    first = client.post(url, {"first": organiser.id("Cy")})
    assert client.post(url, {"first": organiser.id("Ada")}).url == first.url
    game = Game.objects.get()
    assert (names(game), game.tube_size) == (["Cy", "Ada"], 20)
    with pytest.raises(Rejected, match="still in play"):
        organiser.end()

    organiser.club.play(game, Concede(player="p1"))
    assert organiser.points()[0] == ("Ada", 3)


def test_a_game_that_is_finished_with_the_score_alone_counts_in_the_standings(organiser, fixture):
    url = reverse("fixture-start", args=["club", fixture.pk])
    organiser.club.client("scorekeeper").post(url, {"first": organiser.id("Cy")})
    organiser.club.play(Game.objects.get(), FinalScore({"p1": 12, "p2": 9}))
    assert organiser.points()[0] == ("Cy", 3)


def test_a_fixtures_players_bring_their_registered_tubes(organiser, fixture):
    brick = organiser.league.kaps.create(name="Brick", attack=3, defense=2)
    tubes.save(Tube(player_id=organiser.id("Ada")), "Lucky", {brick: 20})
    game = playing.start(fixture, organiser.caller)
    assert [each.name for each in game.tubes.all()] == ["Lucky"]


@pytest.mark.django_db(transaction=True)
def test_phones_that_tap_at_once_get_the_same_game(organiser, fixture):
    together = Barrier(4)

    def tap(_):
        try:
            mine = find_fixture(organiser.league, fixture.pk)
            together.wait()
            return playing.start(mine, organiser.caller).uuid
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(tap, range(4))) == {Game.objects.get().uuid}


def test_a_void_game_frees_its_fixture(organiser, fixture):
    game = playing.start(fixture, organiser.caller)
    organiser.void(game)
    assert organiser.match("Ada", "Cy").state == State.READY
    assert playing.start(fixture, organiser.caller) != game


def test_an_existing_game_counts_for_one_fixture_between_its_own_players(organiser, fixture):
    game, other = organiser.friendly(Cy=9, Ada=5), organiser.friendly(Cy=9, Bo=5)
    assert playing.candidates(organiser.match("Ada", "Cy")) == [game]
    with pytest.raises(Rejected, match="not between"):
        playing.attach(fixture, organiser.caller, other)
    playing.attach(fixture, organiser.caller, game)
    assert organiser.points()[0] == ("Cy", 3)

    organiser.schedule("swiss", 4, name="Autumn")
    with pytest.raises(Rejected, match="another match"):
        playing.attach(organiser.match("Ada", "Cy").fixture, organiser.caller, game)
    with pytest.raises(Rejected, match="organiser role"):
        playing.detach(fixture, organiser.club.caller("referee"))
    playing.detach(fixture, organiser.caller)
    playing.attach(organiser.match("Ada", "Cy").fixture, organiser.caller, game)
    assert organiser.points()[0] == ("Cy", 3)


def test_a_hidden_live_game_is_not_given_away_by_its_fixture(organiser, fixture):
    organiser.league.hide_live = True
    organiser.league.save()
    game = playing.start(fixture, organiser.caller)
    pages = [reverse(name, args=["club", fixture.pk]) for name in ("fixture", "api-fixture")]
    for url in [*pages, reverse("season-rounds", args=["club", organiser.season.pk])]:
        assert str(game.uuid) not in organiser.club.client("player").get(url).text
        assert str(game.uuid) in organiser.club.client("scorekeeper").get(url).text


@pytest.fixture
def path(organiser, fixture):
    return codes.issue(organiser.season, organiser.caller, 1)[0].path


def can_score(phone, game):
    game.refresh_from_db()
    body, key = {"version": game.version, "move": {"move": "call_time"}}, {"Idempotency-Key": str(game.version)}
    answer = phone.post(reverse("api-moves", args=[game.uuid]), body, content_type="application/json", headers=key)
    return answer.status_code in (201, 422)


def test_a_table_code_starts_and_scores_that_game_and_nothing_else(organiser, path):
    phone, second = Client(), Client()
    assert "Who won the toss?" in phone.get(path).text
    assert not Game.objects.exists()
    assert phone.post(path, {"first": organiser.id("Cy")}).url == second.post(path).url
    game = Game.objects.get()
    assert can_score(phone, game)
    assert can_score(second, game)
    assert repository.entries(game, 1, 1)[0].actor.id == game.grants.scoring_links().get().pk
    assert path.split("/")[-2] not in str(list(Grant.objects.values()))

    assert not can_score(phone, playing.start(organiser.match("Bo", "Di").fixture, organiser.caller))
    assert phone.get(organiser.season.get_absolute_url()).status_code == 302


def test_revoking_a_rounds_codes_shuts_out_the_phones_that_used_them(organiser, path):
    phone = Client()
    phone.post(path)
    codes.revoke(organiser.season, organiser.caller, 1)
    assert not can_score(phone, Game.objects.get())
    assert phone.get(path).status_code == 404


def test_a_code_does_not_renew_a_scoring_link_that_was_revoked(organiser, path):
    Client().post(path)
    grants.revoke(Game.objects.get().grants.scoring_links())
    assert Client().post(path).status_code == 404


@pytest.mark.parametrize("cause", ["expiry", "archive", "demotion"])
def test_a_code_stops_working(organiser, path, cause):
    assert Client().get(path).status_code == 200
    if cause == "expiry":
        Grant.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif cause == "archive":
        organiser.league.archived = True
        organiser.league.save()
    else:
        organiser.league.memberships.update(role=Role.ORGANISER)
        set_role(organiser.league, organiser.caller.account, Role.REFEREE)
    assert Client().post(path).status_code == 404
    assert not Game.objects.exists()
