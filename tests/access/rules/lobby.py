from tests.access.walk import Rule

RULES = {
    "home": Rule(get="visitor"),
    "league": Rule(get="player"),
    "games": Rule(get="player"),
    "new-game": Rule(get="scorekeeper", post="scorekeeper"),
}
