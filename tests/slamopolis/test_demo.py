from games.leagues.models import League
from games.store.log.models import Game
from slamopolis.demo import add_demo


def test_the_demo_is_public_labelled_and_made_once(db, client):
    league = add_demo()
    assert "Simulated league" in client.get(league.get_absolute_url()).text
    assert set(Game.objects.values_list("simulated", flat=True)) == {True}

    games = Game.objects.count()
    League.objects.update(archived=True)
    assert add_demo().archived
    assert Game.objects.count() == games
    assert client.get(league.get_absolute_url()).status_code == 302


def test_a_real_league_called_demo_is_left_alone(db):
    League.objects.create(slug="demo", name="Demolition Club")
    assert not add_demo().public
    assert not Game.objects.exists()
