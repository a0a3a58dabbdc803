import pytest
from bs4 import BeautifulSoup
from django import forms
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from games.leagues.likeness import AlikeNames, alike
from games.people.choices import LONGEST_LIST, PlayerChoice, PlayerTicks, names_of
from games.people.players import add_players

NAMES = ['<b>"Ada"</b> & Co', "Bo"]


def drawn(field, chosen):
    class Form(forms.Form):
        who = field

    page = BeautifulSoup(str(Form({"who": chosen})["who"]), "html.parser")
    return [
        (each["value"], each.has_attr("selected") or each.has_attr("checked"), (each.text or each.parent.text).strip())
        for each in page.select("[name=who] option[value]:not([value='']), input[name=who]")
    ]


def test_they_offer_what_django_would(club):
    club.start(NAMES)
    players, several = club.league.players.order_by("name"), forms.ModelMultipleChoiceField
    for ours, usual, sent in [
        (PlayerChoice(club.league, players, "None"), forms.ModelChoiceField(players), str(players[1].pk)),
        (
            several(players, widget=PlayerTicks),
            several(players, widget=forms.CheckboxSelectMultiple),
            [str(players[1].pk)],
        ),
    ]:
        assert drawn(ours, sent) == drawn(usual, sent)
        assert [each[1:] for each in drawn(ours, sent)] == [(False, NAMES[0]), (True, "Bo")]
    assert [each["value"] for each in BeautifulSoup(names_of(players), "html.parser").select("option")] == NAMES


@pytest.fixture
def crowd(club):
    add_players(club.league, [*NAMES, *(f"Player {number}" for number in range(LONGEST_LIST))])
    return club.league.players


def test_a_long_list_is_a_box_that_takes_a_name_or_an_id(club, crowd):
    ada, bo = (crowd.get(name=name) for name in NAMES)
    organiser, url = club.client("organiser"), reverse("merges", args=["club"])
    page = BeautifulSoup(organiser.get(url, {"duplicate": ada.pk}).text, "html.parser")
    assert page.select_one("input[name=duplicate]")["value"] == NAMES[0] and "Player 7" not in str(page)
    refused = organiser.post(url, {"duplicate": "<i>Nobody\0", "into": "Bo"}).text
    assert "has that name" in refused and 'value="&lt;i&gt;Nobody' in refused
    organiser.post(url, {"duplicate": ada.pk, "into": " bO "})
    assert crowd.get(pk=ada.pk).merged_into == bo
    crowd.filter(pk=bo.pk).update(account=club.accounts["player"])
    form = {"role": 1, "max_uses": 1, "days": 7, "player": "Bo"}
    assert "has that name" in organiser.post(reverse("new-invitation", args=["club"]), form).text


def test_the_box_offers_matching_names_and_works_by_keyboard(live_server, crowd, visit):
    page = visit("organiser", reverse("merges", args=["club"]))
    page.get_by_label("The duplicate").press_sequentially("layer 59")
    expect(page.locator("#duplicate-names option")).to_have_text(["Player 59"])
    page.get_by_label("The name to keep").fill("Bo")
    page.keyboard.press("Enter")
    expect(page.get_by_text("then choose from the list")).to_be_visible()
    page.get_by_label("The duplicate").focus()
    expect(page.locator("#duplicate-names option")).to_have_text(["Player 59"])
    for key in "Home", "P", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_text("Player 59’s games now count for Bo.")).to_be_visible()


names = st.builds(
    "{} {}".format, st.sampled_from(["Sam", "Samm", "S", "Zoë", "Zoe"]), st.text("bo", min_size=1, max_size=4)
)


@given(st.lists(st.sets(names, max_size=12), max_size=4), st.sets(names, max_size=12))
def test_names_that_look_alike_do_not_depend_on_the_names_before(earlier, now):
    kept = AlikeNames()
    for roster in earlier:
        kept.among(roster)
    assert kept.among(now) == AlikeNames().among(now)
    if len(now) <= 6:
        assert {*map(frozenset, kept.among(now))} == {*map(frozenset, alike(sorted(now), []))}
