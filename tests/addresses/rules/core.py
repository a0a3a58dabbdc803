from tests.addresses.walk import Rule

RULES = {
    "healthz": Rule(get="visitor", page=False),
    "api-schema": Rule(get="visitor", page=False),
    "api-docs": Rule(get="visitor"),
    "api-games": Rule(get="player", post="scorekeeper", page=False),
    "api-game": Rule(get="player", page=False),
    "api-record": Rule(get="player", page=False),
    "api-moves": Rule(post="scorekeeper", page=False),
    "api-undo": Rule(post="scorekeeper", page=False),
    "api-redo": Rule(post="scorekeeper", page=False),
}
