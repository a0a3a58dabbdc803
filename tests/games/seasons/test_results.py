"""Games that nobody scored live."""

from datetime import timedelta
from itertools import permutations, product

import pytest
from django.urls import reverse
from django.utils import timezone

from games.engine.rules.ending import game_ended
from games.store.log.models import Game
from games.store.service.results import BadResult, placings

NONE = [None] * 3


@pytest.mark.parametrize(
    ("scores", "ranks", "places"),
    [
        ([5, 9, 0], NONE, [2, 1, 3]),
        ([9, 9, 0], NONE, [1, 1, 3]),
        (NONE, [1, 1, 2], [1, 1, 3]),
        ([9, 9, 0], [2, 1, 3], [2, 1, 3]),
        ([5, 9, 0], [1, 2, 3], [1, 2, 3]),
        ([5, 5, 9], [1, 1, 2], [1, 1, 3]),
    ],
)
def test_scores_ranks_or_both_make_a_result(scores, ranks, places):
    placed = placings("ABC", scores, ranks)
    assert ([each.rank for each in placed], [each.circle for each in placed]) == (places, scores)


def test_every_ending_that_the_rules_allow_is_accepted():
    for circles in product(range(3), repeat=4):
        for out in (list(each) for count in range(4) for each in permutations(range(4), count)):
            ranks = list(game_ended("ruling", list(circles), out).ranks)
            assert [each.rank for each in placings("ABCD", circles, ranks)] == ranks


@pytest.mark.parametrize(
    ("scores", "ranks", "cause"),
    [
        (NONE, NONE, "needs each player"),
        ([5, None, 0], NONE, "B has no score"),
        ([5, -1, 0], NONE, "B’s score must be from 0"),
        (NONE, [1, 2, 4], "C’s rank must be from 1 to 3"),
        (NONE, [2, 2, 3], "Nobody has rank 1"),
        ([5, 9, 9], [1, 2, 2], "B has more Kaps than A .9 to 5. but is ranked below"),
        ([5, 9, 0], [1, 1, 3], "ranked level with"),
    ],
)
def test_a_contradiction_is_refused_with_its_cause(scores, ranks, cause):
    with pytest.raises(BadResult, match=cause):
        placings("ABC", scores, ranks)


FORM = {"name0": "Ada", "score0": 12, "name2": "Bo", "score2": 20, "day": "2025-03-04", "csrfmiddlewaretoken": "one"}


def submit(club, **changes):
    return club.client("scorekeeper").post(reverse("new-result", args=["club"]), FORM | changes)


def test_the_form_stores_one_game_on_the_leagues_day_however_often_it_is_sent(club):
    club.league.time_zone = "Pacific/Kiritimati"
    club.league.save()
    assert submit(club)["Location"] == submit(club)["Location"]
    game = Game.objects.get()
    assert game.result_only
    assert game.played_at.astimezone(club.league.zone).day == 4
    assert [(seat.name, seat.rank, seat.circle) for seat in game.seats.all()] == [("Ada", 2, 12), ("Bo", 1, 20)]

    submit(club, csrfmiddlewaretoken="another page")
    assert Game.objects.count() == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name2": " ada "}, "are the same player"),
        ({"name2": "", "score2": ""}, "2 to 4 players"),
        ({"score1": 3}, "a result but no name"),
        ({"day": "0001-01-01"}, "from 1900 to today"),
        ({"day": (timezone.now() + timedelta(2)).date()}, "from 1900 to today"),
    ],
)
def test_the_form_names_the_fault_and_keeps_what_was_typed(club, changes, cause):
    page = submit(club, **changes).text
    assert cause in page
    assert 'value="12"' in page
    assert not club.league.players.exists()


def test_a_fixtures_result_is_stored_once_and_a_second_opinion_is_refused(organiser):
    organiser.schedule("round_robin", 2)
    client, url = (
        organiser.club.client("scorekeeper"),
        reverse("fixture-result", args=["club", organiser.match("Ada", "Bo").fixture.pk]),
    )
    form = {"name0": "Ada", "rank0": 2, "name1": "Bo", "rank1": 1, "day": "2025-03-04", "csrfmiddlewaretoken": "one"}
    assert client.post(url, form)["Location"] == client.post(url, form)["Location"]
    assert "has a result already" in client.post(url, form | {"rank0": 1}).text
    assert (Game.objects.count(), organiser.points()) == (1, [("Bo", 3), ("Ada", 0)])
