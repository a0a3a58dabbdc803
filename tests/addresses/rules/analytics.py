from analytics.facts.game import kap_identity
from analytics.pages.plotly_js import VERSION
from analytics.pipeline.work import catch_up
from games.store.projector import tables
from tests.addresses.walk import Rule


def counted(world):
    catch_up(world.league)
    return {}


def player(world):
    return counted(world) | {"player": world.game.seats.first().player_id}


def kap(world):
    first = next(iter(tables.table_at(world.game).kaps.values()))
    return counted(world) | {"kap": kap_identity(first.attack, first.defense, first.name)}


PAGES = ("dashboard", "compare-players", "kaps-stats", "insights", "drilldown", "definitions", "game-stats")
CALLS = ("statistics", "definitions", "league-records", "kaps-stats", "insights", "drilldown", "game-stats")

RULES = {
    **{name: Rule(get="player", arguments=counted) for name in PAGES},
    **{f"api-{name}": Rule(get="player", page=False) for name in CALLS},
    "player-stats": Rule(get="player", arguments=player),
    "kap-stats": Rule(get="player", arguments=kap),
    "api-player-stats": Rule(get="player", arguments=player, page=False),
    "api-game-chances": Rule(get="player", page=False),
    "plotly-js": Rule(get="visitor", arguments=lambda world: {"version": VERSION}, page=False),
}
