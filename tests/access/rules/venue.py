from games.access import links
from tests.access.walk import Rule


def revoked_secret(world):
    _, path = links.issue(world.game, world.club.caller("organiser"))
    links.revoke(world.game.scoring_links.all())
    return {"secret": path.split("/")[-2]}


RULES = {
    "game-version": Rule(get="player", page=False),
    "rules": Rule(get="visitor"),
    "league-rules": Rule(get="player"),
    "game-rules": Rule(get="player"),
    "scoring-link": Rule(get="nobody", arguments=revoked_secret, page=False),
}
