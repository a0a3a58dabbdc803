from games.catalogue import kaps
from tests.addresses.walk import Rule
from tests.support.kaps import add_kap, add_tube, picture


def a_kap(world):
    kap = add_kap(world.league, "Brick")
    kaps.set_photo(kap, picture())
    return {"kap": kap.pk}


def a_tube(world):
    """It belongs to none of the accounts, so only a scorekeeper may change it."""
    return {"tube": add_tube(world.league, "Ada", {"Brick": 10}).pk}


RULES = {
    "kaps": Rule(get="player"),
    "new-kap": Rule(get="scorekeeper", post="scorekeeper"),
    "edit-kap": Rule(get="scorekeeper", post="scorekeeper", arguments=a_kap),
    "remove-kap": Rule(post="scorekeeper", arguments=a_kap),
    "kap-photo": Rule(get="player", arguments=a_kap, page=False),
    "tubes": Rule(get="player", members_only=True),
    "new-tube": Rule(get="player", post="player", members_only=True),
    "tube": Rule(get="player", post="scorekeeper", arguments=a_tube, members_only=True),
    "remove-tube": Rule(post="scorekeeper", arguments=a_tube),
    "game-kaps": Rule(get="scorekeeper", post="scorekeeper"),
    "picker-photo": Rule(get="scorekeeper", arguments=a_kap, page=False),
    "api-kaps": Rule(get="player", post="scorekeeper", page=False),
    "api-kap": Rule(get="player", patch="scorekeeper", delete="scorekeeper", arguments=a_kap, page=False),
    "api-kap-photo": Rule(get="player", post="scorekeeper", delete="scorekeeper", arguments=a_kap, page=False),
    "api-tubes": Rule(get="player", post="player", members_only=True, page=False),
    # The walk sends no body, and that is refused before whose tube it is comes into question.
    "api-tube": Rule(
        get="player", patch="player", delete="scorekeeper", arguments=a_tube, members_only=True, page=False
    ),
    "api-offers": Rule(get="scorekeeper", page=False),
    "api-game-kaps": Rule(get="player", patch="scorekeeper", page=False),
}
