from tests.access.walk import Rule

RULES = {
    "dashboard": Rule(get="player"),
    "player-stats": Rule(get="player", arguments=lambda world: {"player": world.game.seats.first().player_id}),
    "api-game-chances": Rule(get="player", page=False),
}
