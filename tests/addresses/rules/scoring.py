from games.scoring.delivery import RULES_ZIP, release
from tests.addresses.walk import Rule

RULES = {
    "score": Rule(get="scorekeeper"),
    "score-session": Rule(post="scorekeeper", page=False),
    "on-this-phone": Rule(get="visitor"),
    "engine-file": Rule(get="visitor", arguments=lambda world: {"version": release(), "name": RULES_ZIP}, page=False),
    "service-worker": Rule(get="visitor", page=False),
    "web-manifest": Rule(get="visitor", page=False),
    "api-batch": Rule(post="scorekeeper", page=False),
    "practice": Rule(get="visitor"),
    "practice-table": Rule(get="visitor"),
    "practice-session": Rule(post="visitor", page=False),
    "api-game-next": Rule(get="scorekeeper", page=False),
    "api-corrections": Rule(post="scorekeeper", page=False),
    "api-correction-preview": Rule(post="scorekeeper", page=False),
    "api-game-preview": Rule(post="scorekeeper", page=False),
}
