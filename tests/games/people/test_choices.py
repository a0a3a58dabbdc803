import pytest
from bs4 import BeautifulSoup
from django import forms

from games.people.choices import PlayerSelect, PlayerTicks, names_of

NAMES = ['<b>"Ada"</b> & Co', "Bo"]


def drawn(kind, players, widget, chosen):
    class Form(forms.Form):
        who = kind(players, widget=widget)

    page = BeautifulSoup(str(Form({"who": chosen})["who"]), "html.parser")
    return [
        (each["value"], each.has_attr("selected") or each.has_attr("checked"), (each.text or each.parent.text).strip())
        for each in page.select("[name=who] option[value]:not([value='']), input[name=who]")
    ]


@pytest.mark.parametrize(
    ("kind", "ours", "usual", "as_sent"),
    [
        (forms.ModelChoiceField, PlayerSelect, forms.Select, str),
        (forms.ModelMultipleChoiceField, PlayerTicks, forms.CheckboxSelectMultiple, lambda id: [str(id)]),
    ],
)
def test_they_offer_what_django_would(club, kind, ours, usual, as_sent):
    club.start(NAMES)
    players = club.league.players.order_by("name")
    found = drawn(kind, players, ours, as_sent(players[1].pk))
    assert found == drawn(kind, players, usual, as_sent(players[1].pk))
    assert [each[1:] for each in found] == [(False, NAMES[0]), (True, "Bo")]
    assert [each["value"] for each in BeautifulSoup(names_of(players), "html.parser").select("option")] == NAMES
