from collections import Counter
from itertools import count

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from games.catalogue import kaps, picker, tubes
from games.catalogue.models import CatalogueKap
from games.catalogue.naming import later_names, name_kaps
from games.catalogue.tubes import outside_tube
from games.engine.rejections import Rejected
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Concede, Slam
from games.store.projector import table_cache, tables
from games.store.projector.signals import results_changed
from games.store.service import scoring
from games.venue.starting import start_with_tubes
from tests.support.kaps import add_kap, add_tube, picture

HELD = {"Brick": 2, "Comet": 1, "Fang": 7}


@pytest.fixture
def tube(club):
    add_kap(club.league, "Zap", 1, 1, "action", "Wins ties.")
    return add_tube(club.league, "Ada", HELD)


def start(club):
    return start_with_tubes(club.league, club.caller(), ["Ada", "Bo"], 10)


def flip(club, game, *names, points=(3, 2)):
    club.play(game, Slam("p1", [Kap(f"k{number}", name, *points) for number, name in zip(count(1), names)]))


def left(game, seat=0):
    return {offer.name: offer.left for offer in picker.GameCatalogue(game).offers(table_cache.peek(game), seat)}


def flagged(game):
    return [each.kap.id for each in outside_tube(game, tables.line(game))]


def test_the_picker_follows_the_tube_through_a_slam_and_its_undo(club, tube):
    game = start(club)
    flip(club, game, "Brick", " COMET")
    assert left(game) == {"Brick": 1, "Fang": 7} and flagged(game) == []
    scoring.undo(game, club.request(game))
    assert left(game) == HELD


def test_a_player_with_no_tube_is_offered_the_catalogue_and_never_flagged(club, tube):
    game = start_with_tubes(club.league, club.caller(), ["Bo", "Ada"], 10)
    flip(club, game, "Stranger")
    assert left(game) == dict.fromkeys(["Brick", "Comet", "Fang", "Zap"]) and flagged(game) == []
    assert picker.GameCatalogue(game).offers(table_cache.peek(game), 0)[-1] == picker.Offer(
        "Zap", 1, 1, "action", "Wins ties."
    )


def test_every_flipped_kap_comes_off_the_tube_or_is_flagged(club, tube):
    @given(st.lists(st.sampled_from([*HELD, "Stranger", ""]), max_size=10))
    def check(names):
        game = start(club)
        flip(club, game, *names)
        assert left(game) == Counter(HELD) - Counter(names)
        assert Counter(names[int(id[1:]) - 1] for id in flagged(game)) == Counter(names) - Counter(HELD)

    check()


def test_a_known_name_with_other_points_is_flagged(club, tube):
    game = start(club)
    flip(club, game, "Brick", points=(9, 2))
    assert flagged(game) == ["k1"] and left(game) == HELD


def test_a_corrected_kap_is_offered_in_games_in_play_and_changes_no_game_that_is_over(club, tube):
    over, game = start(club), start(club)
    flip(club, over, "Brick")
    club.play(over, Concede("p2"))
    kaps.save(kaps.describe(kaps.find(club.league, "Brick"), "Boulder", 9, 9))
    flip(club, game, "Boulder", points=(9, 9))
    assert left(game) == {"Boulder": 1, "Comet": 1, "Fang": 7} and flagged(game) == flagged(over) == []


def test_renaming_a_kap_that_has_flipped_neither_flags_it_nor_puts_it_back_in_the_tube(club, tube):
    game = start(club)
    flip(club, game, "Comet")
    kaps.save(kaps.describe(kaps.find(club.league, "Comet"), "Comets", 3, 2))
    assert left(game) == {"Brick": 2, "Fang": 7} and flagged(game) == []


def test_removing_a_tube_or_its_kaps_changes_no_game_that_has_started(club, tube):
    game = start(club)
    tubes.remove(tube)
    kaps.remove(kaps.find(club.league, "Fang"))
    flip(club, game, "Brick")
    assert left(game) == HELD | {"Brick": 1} and flagged(game) == []


def test_offers_take_two_queries_at_most_and_are_bounded(club, tube, django_assert_max_num_queries):
    kaps.add_all(club.league, [kaps.describe(CatalogueKap(league=club.league), f"Kap {n}", 1, 1) for n in range(300)])
    game = start(club)
    left(game)
    with django_assert_max_num_queries(2):
        assert len(left(game, 1)) == picker.CATALOGUE_OFFERS
    found = club.api().get(reverse("api-offers", args=[game.uuid]), {"q": "zA"}).json()
    assert [offer["name"] for offer in found] == ["Zap"]


def test_an_offers_photo_can_be_fetched(club, tube):
    kaps.set_photo(kaps.find(club.league, "Brick"), picture())
    game = start(club)
    for seat in (0, 1):
        photo = picker.GameCatalogue(game).offers(table_cache.peek(game), seat)[0].photo
        assert club.client("scorekeeper").get(photo)["Content-Type"] == "image/jpeg"


def test_naming_a_kap_takes_it_off_the_tube_and_leaves_the_log_alone(club, tube):
    game = start(club)
    flip(club, game, "")
    head = game.head
    assert flagged(game) == ["k1"]
    name_kaps(game, club.caller(), {"k1": "Comet"})
    game.refresh_from_db()
    assert (later_names(game), flagged(game), game.head) == ({"k1": "Comet"}, [], head) and "Comet" not in left(game)
    assert "Comet" in club.client("player").get(reverse("live-state", args=[game.uuid])).text
    name_kaps(game, club.caller(), {"k1": ""})
    assert later_names(game) == {}


def test_a_name_does_not_pass_to_another_kap_with_the_same_id(club):
    game = start(club)
    flip(club, game, "")
    name_kaps(game, club.caller(), {"k1": "Comet"})
    scoring.undo(game, club.request(game))
    flip(club, game, "", points=(5, 5))
    assert later_names(game) == {}


def test_a_logged_name_cannot_be_changed(club):
    game = start(club)
    flip(club, game, "Brick", "")
    for names in ({"k2": "Fine", "k1": "Other"}, {"k9": "Nobody"}, {"k2": "x" * 201}):
        with pytest.raises(Rejected):
            name_kaps(game, club.caller(), names)
    assert later_names(game) == {}


def test_naming_a_finished_games_kap_tells_the_statistics_and_fills_the_catalogue(club):
    game, told = start(club), []
    flip(club, game, "")
    club.play(game, Concede("p2"))

    def hear(games, **_):
        told.extend(games)

    results_changed.connect(hear)
    page = club.client("scorekeeper").post(
        reverse("game-kaps", args=[game.uuid]), {"name-k1": "<Comet>", "to_catalogue": "on"}, follow=True
    )
    results_changed.disconnect(hear)
    assert told == [game.pk] and 'value="&lt;Comet&gt;"' in page.text
    assert list(club.league.kaps.values_list("name", "attack", "defense")) == [("<Comet>", 3, 2)]
