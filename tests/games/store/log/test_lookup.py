from uuid import uuid4

from django.forms import model_to_dict

from games.engine.bots.simulate import simulate
from games.store.log import repository
from games.store.log.models import Game


def test_the_compiled_lookup_gives_what_the_orm_gives(club, django_assert_num_queries):
    stored = Game.objects.get(pk=club.store(simulate(1, tube_size=10)).pk)
    with django_assert_num_queries(1):
        found = repository.game(stored.uuid)
        league = found.league
    assert (found.uuid, model_to_dict(found)) == (stored.uuid, model_to_dict(stored))
    assert model_to_dict(league) == model_to_dict(club.league)
    assert repository.game(uuid4()) is None
