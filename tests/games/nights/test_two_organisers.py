"""Two organisers press buttons at the same moment, each in a request of their own."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from tests.games.nights.evening import Evening
from tests.games.nights.test_phones import ACT, code
from tests.games.seasons.organiser import NAMES, Organiser

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(club, *posts, who="organiser"):
    barrier, clients = Barrier(len(posts)), [club.client(who) for _ in posts]

    def send(client, post):
        barrier.wait()
        try:
            return client.post(*post).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(posts)) as pool:
        return sorted(pool.map(send, clients, posts))


def evening(club, format):
    night = Evening(Organiser(club), format, 8, tables=2, minutes=20)
    night.come(*NAMES[:8])
    return night


def slip(night, name):
    match = night.table(name).match
    scores = {each.person.pk.hex: 5 + at for at, each in enumerate(match.present)}
    return reverse("tonight-slip", args=["club", match.fixture.pk]), scores


def seated_once(night):
    tables = night.state().tables
    return Counter(seat.name for each in tables for seat in each.players) == Counter(NAMES[:8])


@pytest.mark.parametrize("format", ["swiss", "knockout", "round_robin", "casual"])
def test_a_round_is_drawn_once(club, format):
    night = evening(club, format)
    press = ACT, {"pair" if format == "casual" else "call_round": 1}

    assert at_once(club, press, press) == [302, 302]

    assert seated_once(night) and list(night.seating()) == [1, 2] and night.state().round == 1
    assert night.night.season.rounds.count() == {"knockout": 3, "round_robin": 7}.get(format, 1)


def test_a_table_that_comes_free_is_given_to_one_pair(club):
    night = evening(club, "swiss")
    night.next()
    first, second = (slip(night, pair[0]) for pair in night.seating().values())

    assert at_once(club, first, first, second) == [200, 302, 302]

    states = Counter(each.state for each in night.state().tables)
    assert states == {"finished": 2, "not_started": 2} and sorted(night.seating()) == [1, 2]
    assert club.league.games.count() == 2


def test_a_newcomer_and_the_playoff_are_made_once(club):
    night = evening(club, "swiss")
    newcomer, playoff = (ACT, {"name": "Zed"}), (ACT, {"playoff": "", "size": 4, "lots": "on"})
    assert at_once(club, newcomer, newcomer) == [302, 302]
    assert [each.name for each in night.state().players if each.here].count("Zed") == 1
    night.next()
    night.play_round()

    assert at_once(club, playoff, playoff) == [302, 302]

    assert club.league.seasons.count() == 2 and len(night.seating()) == 2


def test_one_of_two_phones_gets_a_code(club):
    night = evening(club, "swiss")
    scan = (code(club),)
    assert at_once(club, scan, scan, who="visitor") == [302, 404] and night.state().phones == 1
