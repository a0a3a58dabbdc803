"""Tonight on the organiser's phone, which has no password to send."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.leagues.roles import Role
from games.nights import hall, phones, running
from games.people.members import set_role
from tests.addresses.test_every_address import turned_away
from tests.addresses.test_isolation import ask
from tests.addresses.walk import address, all_rules, each_address
from tests.games.nights.evening import Evening
from tests.games.seasons.organiser import Organiser
from tests.replays.disputing import seat
from tests.support.passes import Phone

TONIGHT, ACT = "/leagues/club/tonight/", "/leagues/club/tonight/act/"
OPENS = {"tonight", "tonight-version", "tonight-act", "tonight-end", "tonight-slip"}
AT_A_TABLE = {"table-reports", "answer-call", "discard-report"}


def code(club):
    return club.client("organiser").post(reverse("tonight-phone", args=["club"])).context["url"]


def scanned(club):
    phone = Client(REMOTE_ADDR="192.168.1.20")
    assert phone.post(code(club)).url == TONIGHT
    return phone


@pytest.fixture
def night(club):
    night = Evening(Organiser(club), "round_robin", 4, minutes=20)
    night.come("Ada", "Bo", "Cy")
    return night


def test_it_runs_the_night_and_the_history_says_so(club, night):
    phone = scanned(club)
    for sent in {"here": night.player("Di").pk}, {"call_round": 1}, {"start_clock": ""}:
        phone.post(ACT, sent)
    match = night.table("Ada").match
    scores = {each.person.pk.hex: 5 + at for at, each in enumerate(match.present)}
    phone.post(reverse("tonight-slip", args=["club", match.fixture.pk]), scores)

    page = phone.get(TONIGHT).text
    assert "1 game to go" in page and "Manage" not in page and night.state().clock.running
    game = night.table("Ada").match.game
    assert "Organiser’s phone" in club.client("referee").get(reverse("audit", args=[game.uuid])).text
    assert "The night has ended" in phone.post(reverse("tonight-end", args=["club"]), follow=True).text


def test_a_code_works_once_and_not_for_long(club, night, monkeypatch):
    replaced, url = code(club), code(club)
    assert [Client().get(each).status_code for each in (replaced, url, url)] == [404, 200, 200]
    assert [Client().post(url).status_code for _ in "12"] == [302, 404] and night.state().phones == 1
    url, later = code(club), timezone.now() + timedelta(minutes=phones.CODE_MINUTES, seconds=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert Client().post(url).status_code == 404


@pytest.mark.parametrize("how", ["stopped", "stopped by a call", "the next night", "demoted"])
def test_it_stops(club, night, how):
    phone, unused = scanned(club), code(club)
    if how == "stopped":
        club.client("organiser").post(reverse("tonight-phone", args=["club"]), {"stop": ""})
    elif how == "stopped by a call":
        club.api("organiser").delete(reverse("api-night-phones", args=["club"]))
    elif how == "demoted":
        set_role(club.league, club.accounts["referee"].pk, Role.ORGANISER)
        set_role(club.league, club.accounts["organiser"].pk, Role.REFEREE)
    else:
        running.close(night.night, night.caller)
        running.open_night(club.league, night.caller, None)
    assert "Use my phone" in phone.get(TONIGHT, follow=True).text and phone.get(TONIGHT).status_code == 302
    assert Client().post(unused).status_code == 404


def test_it_reaches_no_other_round_and_cannot_settle_its_organisers_game(club, night):
    night.come("Di")
    night.next()
    phone, match = scanned(club), night.table("Ada").match
    later = night.night.season.rounds.get(number=2).fixtures.first()
    assert phone.get(reverse("tonight-slip", args=["club", later.pk])).status_code == 302
    seat(club, "organiser", "Ada")
    Phone(club, "Ada").report(match.fixture, **{each.person.name: 3 for each in match.present})
    scores = {each.person.pk.hex: 5 for each in match.present}
    assert "cannot rule on it" in phone.post(reverse("table-reports", args=["club", match.fixture.pk]), scores).text


def test_everywhere_else_it_is_a_visitor(world):
    rules = all_rules()
    address("tonight", rules["tonight"], world)
    phone, opened = scanned(world.club), set()
    others = {name: rule for name, rule in rules.items() if name not in OPENS | AT_A_TABLE}
    for name, rule, url in each_address(world, others):
        closed = [method for method, lowest in rule.methods.items() if lowest != "visitor"]
        opened |= {(name, method) for method in closed if not turned_away(ask(phone, name, method, url))}
    assert not opened and hall.current(world.league) and phone.get(TONIGHT).status_code == 200
