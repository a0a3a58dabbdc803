from analytics.pipeline.work import catch_up
from games.engine.rules.moves import Confront
from games.store.projector import tables
from tests.addresses.walk import Rule
from tests.analytics.review.support import made_up, mistake


def first_mistake(world):
    moves = enumerate(tables.line(world.game).moves(), 1)
    number, fight = next((number, move) for number, move in moves if isinstance(move, Confront))
    made_up(world.game, mistake(fight, number))
    return {"step": tables.line(world.game).steps[number - 1].id, "seat": 0}


def reviewed(world):
    first_mistake(world)
    return {}


def player(world):
    catch_up(world.league)
    return {"player": world.game.seats.first().player_id}


RULES = {
    "game-review": Rule(get="player", arguments=reviewed),
    "try-again": Rule(get="player", arguments=first_mistake),
    "player-habits": Rule(get="player", arguments=player),
    "api-game-review": Rule(get="player", arguments=reviewed, page=False),
    "api-player-habits": Rule(get="player", arguments=player, page=False),
}
