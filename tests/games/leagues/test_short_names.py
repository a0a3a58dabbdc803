from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from games.leagues.models import Player
from games.leagues.names import MAX_NAME, searchable, tidy
from games.leagues.short_names import MAX_SHORT, Distinct, shortened
from games.people import merging, players
from slamopolis.erasure.erasing import erase

EXAMPLES = {
    "Ada Lovelace": "Ada L.",
    "ada  lovelace": "ada L.",
    "ADA LOVELACE": "ADA L.",
    "Ada": "Ada",
    "Sam B": "Sam B.",
    "Ada L.": "Ada L.",
    "Player 10": "Player 10",
    "Ada 2016": "Ada",
    "Ada Lovelace 2016": "Ada L.",
    "Ada King Lovelace": "Ada L.",
    "Mary-Jane van der Berg": "Mary-Jane B.",
    "Sean O'Neill Jr.": "Sean O.",
    "Sean Smith, Jr.": "Sean S.",
    "Lovelace, Ada": "Ada L.",
    "LOVELACE Ada": "L. A.",
    "ALEX Smith": "A. S.",
    "AJ Smith": "A. S.",
    "LI Wei": "L. W.",
    "A.Lovelace": "A. L.",
    "AdaLovelace": "Ada L.",
    "ALovelace": "A. L.",
    "McKenzie": "McKenzie",
    "ada_lovelace": "ada L.",
    "ada-lovelace": "ada L.",
    "ada.lovelace@example.org": "ada L.",
    "Ada (Lovelace)": "Ada",
    "Ada\u200bLovelace": "Ada L.",
    'Ada "Ace" Lovelace (Year 5)': "Ada L.",
    "Émile Østergaard": "Émile Ø.",
    "Мария Иванова": "Мария И.",
    "محمد حسن": "محمد ح.",
    "प्रिया शर्मा": "प्रिया श.",
    "王小明": "小明",
    "Ada 王": "Ada",
    "Ada王小明": "Ada",
    "王明": "明",
    "山田太郎": "太郎",
    "山田 翔": "翔",
    "さくら": "さくら",
    "김민준": "민준",
    "エイダ・ラブレス": "エイダ ラ.",
    "🦊": "🦊",
}


@pytest.mark.parametrize(("name", "short"), EXAMPLES.items())
def test_examples(name, short):
    assert shortened(name) == short


@given(st.text(max_size=MAX_NAME).filter(tidy))
def test_any_name_has_a_short_one(name):
    assert 0 < len(shortened(name)) <= MAX_SHORT


@given(st.lists(st.sampled_from(["Ada L.", "ada l.", "Adá L.", "Ada L. (2)", "Bo", "㍿" * MAX_SHORT]), max_size=12))
def test_no_two_are_alike(wanted):
    given = list(map(Distinct([]), wanted))
    assert len(set(map(searchable, given))) == len(wanted)


def short(player):
    return Player.objects.get(pk=player.pk).short_name


def test_a_short_name_stays_put_as_others_come_and_go(club):
    league = club.league
    zed, abe = (players.add_player(league, name) for name in ("Ada Lyon", "Ada Lamb"))
    third = club.start(["Ada Lee", "Bo"]).seats.first().player
    assert [short(each) for each in (zed, abe, third)] == ["Ada L.", "Ada L. (2)", "Ada L. (3)"]

    players.change_player(league, zed.pk, "Ada Byron")
    players.change_player(league, abe.pk, "Ada Lambe")
    assert [short(each) for each in (zed, abe, third)] == ["Ada B.", "Ada L. (2)", "Ada L. (3)"]


def test_the_numbers_do_not_follow_a_sorted_roster(club):
    players.add_players(club.league, [f"Ada L{letter}x" for letter in "abcdefghijklmnopqrst"])
    numbers = [int(each.short_name[8:-1] or 1) for each in club.league.players.order_by("name")]
    assert numbers != sorted(numbers) == list(range(1, 21))


def test_an_alias_goes_by_its_persons_short_name(club):
    league = club.league
    ada, alias = (players.add_player(league, name) for name in ("Ada Lovelace", "Lovelace"))
    merging.merge(league, alias.pk, ada.pk)
    assert short(alias) == "Ada L."
    players.change_player(league, ada.pk, short_name="Ace")
    assert short(alias) == "Ace"
    merging.unmerge(league, alias.pk)
    assert (short(ada), short(alias)) == ("Ace", "Lovelace")


def test_a_chosen_short_name_lasts_until_it_is_emptied_or_erased(club):
    an, other = (players.add_player(club.league, name) for name in ("Nguyen Van An", "An Ng"))
    url, api = f"/api/v1/leagues/club/players/{an.pk}/", club.api("organiser")

    def change(**body):
        return api.patch(url, body, content_type="application/json").json()["short_name"]

    assert change(short_name="An N.") == "An N. (2)"
    assert change(short_name="Van An") == change(name="Nguyen Van Binh") == "Van An"
    assert change(short_name="") == "Nguyen B."
    change(short_name="Van An")
    merging.merge(club.league, other.pk, an.pk)
    erased = erase(club.league, an.pk)
    assert short(an) == short(other) == erased.name
    assert set(club.league.players.values_list("short_search", flat=True)) == {searchable(erased.name)}


def test_the_upgrade_shortens_the_names_that_were_there(club):
    *_, alias = (players.add_player(club.league, name) for name in ("Ada Lovelace", "Ada Lamb", "Lamb"))
    merging.merge(club.league, alias.pk, club.league.players.get(name="Ada Lamb").pk)
    Player.objects.update(short_name="", short_search="")
    import_module("games.leagues.migrations.0005_give_short_names").give_short_names(apps, connection.schema_editor())
    assert set(Player.objects.values_list("short_name", "short_search")) == {
        ("Ada L.", "ada l."),
        ("Ada L. (2)", "ada l. (2)"),
    }
    assert short(alias) == short(Player.objects.get(name="Ada Lamb"))


@pytest.mark.django_db(transaction=True)
def test_players_who_are_made_at_once_differ(club):
    def start(letter):
        try:
            club.start([f"Ada L{letter}", f"Bo L{letter}"])
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(start, "abcdefgh"))
    assert len(set(Player.objects.values_list("short_name"))) == 16
