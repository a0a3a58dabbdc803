from tests.addresses.walk import Rule

RULES = {
    "score": Rule(get="scorekeeper"),
    "score-session": Rule(post="scorekeeper", page=False),
    "score-waiting": Rule(get="visitor", page=False),  # it leaves at once while the server answers
    "practice": Rule(get="visitor"),
    "practice-table": Rule(get="visitor"),
    "practice-session": Rule(post="visitor", page=False),
    "api-game-next": Rule(get="scorekeeper", page=False),
    "api-corrections": Rule(post="scorekeeper", page=False),
    "api-correction-preview": Rule(post="scorekeeper", page=False),
    "api-game-preview": Rule(post="scorekeeper", page=False),
}
