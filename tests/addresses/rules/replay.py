from games.engine.log.entries import Aside
from games.engine.rules.moves import Slam
from games.leagues.models import Player
from games.scoring.api import entry_session
from replays.receipts import signing_off
from tests.addresses.walk import Rule


def link(world):
    return {"secret": signing_off.issue_link(world.game, world.club.caller(), 0)}


def signed(world):
    Player.objects.filter(seats__game=world.game, seats__position=1).update(account=world.club.accounts["player"])
    sign_off = signing_off.confirm(world.game, world.club.caller("player"), world.game.version)
    return {"entries": sign_off.entries, "seat": sign_off.seat}


def signed_by_link(world):
    arguments = link(world)
    sign_off = signing_off.confirm_by_link(signing_off.find_link(arguments["secret"]), world.game.version)
    return arguments | {"entries": sign_off.entries}


def an_aside(world):
    game = world.league.games.get(pk=world.game.pk)  # a copy, since a walk may roll the new version back
    session = entry_session(game, world.club.caller())
    return {"entry": session.set_aside(game.version, None, Aside(0, [Slam("p1", [])])).version}


RULES = {
    "game": Rule(get="player"),
    "api-frames": Rule(get="player", page=False),
    "api-outline": Rule(get="player", page=False),
    "api-journey": Rule(get="player", query="kap=k1", page=False),
    "two-lines": Rule(get="player", post="referee", arguments=an_aside),
    "audit": Rule(get="player"),
    "log-file": Rule(get="player", page=False),
    "record-file": Rule(get="player", page=False),
    "api-audit": Rule(get="player", page=False),
    "api-entries": Rule(get="player", page=False),
    "api-log": Rule(get="player", page=False),
    "sign-offs": Rule(get="player"),
    "confirm-result": Rule(post="player"),
    "new-sign-off-link": Rule(post="scorekeeper", arguments=lambda world: {"seat": 0}),
    "receipt": Rule(get="player", arguments=signed),
    "receipt-file": Rule(get="player", arguments=signed, page=False),
    "sign-off-link": Rule(get="visitor", post="visitor", arguments=link),
    "sign-off-link-receipt": Rule(get="visitor", arguments=signed_by_link, page=False),
    "sign-off-link-log": Rule(get="visitor", arguments=link, page=False),
    "api-sign-offs": Rule(get="player", post="player", page=False),
    "api-sign-off-links": Rule(post="scorekeeper", page=False),
    "api-signing-keys": Rule(get="player", page=False),
}
