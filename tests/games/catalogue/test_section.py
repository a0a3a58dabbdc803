from msgspec import json

from games.catalogue import section
from games.catalogue.models import BroughtTube, CatalogueKap, LaterName, Tube
from games.catalogue.naming import later_names, name_kaps
from games.catalogue.tubes import outside_tube
from games.engine.rules.kaps import Kap
from games.engine.rules.moves import Slam
from games.store.projector import tables
from games.venue.starting import start_with_tubes
from tests.support.kaps import add_kap, add_tube


def test_an_export_brings_back_tubes_as_brought_and_later_names(club):
    assert section.dump(club.league, None) is None
    add_kap(club.league, "Zap", 1, 1, "action", "Wins ties.")
    add_tube(club.league, "Ada", {"Brick": 9, "Zap": 1})
    game = start_with_tubes(club.league, club.caller(), ["Ada", "Bo"], 10)
    club.play(game, Slam("p1", [Kap("k1", "", 3, 2), Kap("k2", "Stranger", 3, 2)]))
    name_kaps(game, club.caller(), {"k1": "Brick"})
    exported = json.encode(section.dump(club.league, None))
    for model in (LaterName, BroughtTube, Tube, CatalogueKap):
        model.objects.all().delete()
    for _ in range(2):
        section.load(club.league, json.decode(exported, type=section.CatalogueData), None)
        assert json.encode(section.dump(club.league, None)) == exported
    assert later_names(game) == {"k1": "Brick"}
    assert [each.kap.id for each in outside_tube(game, tables.line(game))] == ["k2"]
