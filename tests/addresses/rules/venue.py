from games.access import grants
from games.venue import links
from tests.addresses.walk import Rule


def a_link(world):
    return {"link": links.issue(world.game.league, world.game, world.club.caller("organiser"), "Table 3")[0].pk}


def a_watch_link(world):
    return {"link": links.issue(world.league, None, world.club.caller("organiser"))[0].pk}


def revoked_secret(world):
    _, path = links.issue(world.game.league, world.game, world.club.caller("organiser"))
    grants.revoke(world.game.grants.scoring_links())
    return {"secret": path.split("/")[-2]}


RULES = {
    "game-version": Rule(get="player", page=False),
    "live": Rule(get="player"),
    "live-state": Rule(get="player", page=False),
    "scoreboard": Rule(get="player"),
    "score-sync": Rule(post="scorekeeper", page=False),
    "score-contact": Rule(post="scorekeeper", page=False),
    "out-of-touch": Rule(get="referee", page=False),
    "clock": Rule(get="scorekeeper", post="scorekeeper"),
    "rules": Rule(get="visitor"),
    "league-rules": Rule(get="player"),
    "game-rules": Rule(get="player"),
    "scoring-link": Rule(get="nobody", arguments=revoked_secret, page=False),
    "scoring-links": Rule(get="organiser", post="organiser"),
    "revoke-scoring-link": Rule(post="organiser", arguments=a_link),
    "scoreboard-state": Rule(get="player", page=False),
    "watch-link": Rule(get="nobody", arguments=revoked_secret, page=False),
    "watch-links": Rule(get="organiser", post="organiser"),
    "revoke-watch-link": Rule(post="organiser", arguments=a_watch_link),
    "api-watch-links": Rule(get="organiser", post="organiser", page=False),
    "api-watch-link": Rule(delete="organiser", arguments=a_watch_link, page=False),
    "api-version": Rule(get="player", page=False),
    "api-clock": Rule(get="player", post="scorekeeper", patch="scorekeeper", delete="scorekeeper", page=False),
    "api-scoring-links": Rule(get="organiser", post="organiser", page=False),
    "api-scoring-link": Rule(delete="organiser", arguments=a_link, page=False),
    "api-scoreboard": Rule(get="player", page=False),
    "api-rules": Rule(get="visitor", page=False),
}
