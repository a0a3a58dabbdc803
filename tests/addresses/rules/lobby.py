from tests.addresses.walk import Rule

RULES = {
    "home": Rule(get="visitor"),
    "league": Rule(get="player"),
    "games": Rule(get="player"),
    "new-game": Rule(get="scorekeeper", post="scorekeeper"),
    "new-game-look-up": Rule(get="scorekeeper", page=False),
    "rematch": Rule(post="scorekeeper"),
    "api-start": Rule(post="scorekeeper", page=False),
    "api-rematch": Rule(post="scorekeeper", page=False),
}
