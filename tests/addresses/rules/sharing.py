from datetime import date, time

from games.access import grants
from games.engine.bots.simulate import simulate
from games.leagues.models import League
from games.store.service.callers import COMMAND_LINE
from games.store.service.starting import store_record
from slamopolis.recaps.days import day_before
from slamopolis.sharing import shares, times
from slamopolis.sharing.things import find_thing
from tests.addresses.walk import Rule


def a_day(world):
    return {"day": day_before(world.league) or date(2025, 1, 1)}


def a_player(world):
    return {"player": world.game.seats.first().player_id}


def _share(world, kind, key=""):
    """A public league makes none, though it keeps those from when it was private."""
    row = League.objects.filter(pk=world.league.pk)
    public = row.get().public
    row.update(public=False)
    grant = shares.share(find_thing(row.get(), kind, str(key)), world.club.caller("organiser"))
    row.update(public=public)
    return grant


def shared(kind, key=lambda world: ""):
    return lambda world: {"secret": grants.share_secret(_share(world, kind, key(world)).pk)}


def a_public_replay(world):
    league, made = League.objects.get_or_create(slug="open-to-all", name="Open to all", public=True)
    game = store_record(league, COMMAND_LINE, simulate(2, tube_size=10)) if made else league.games.get()
    return {"kind": "replay", "key": game.uuid}


def a_time(world):
    return {"time": times.set_time(world.league, COMMAND_LINE, times.NightTimeGiven(time(18), time(20), "Hall")).pk}


shared_replay = shared("replay", lambda world: world.game.uuid)
shared_recap = shared("recap", lambda world: a_day(world)["day"])

RULES = {
    "recaps": Rule(get="player"),
    "latest-recap": Rule(get="player", page=False),
    "recap": Rule(get="player", arguments=a_day),
    "recap-post": Rule(get="player", arguments=a_day),
    "recap-sheet": Rule(get="player", arguments=a_day),
    "recap-picture": Rule(get="player", arguments=a_day, page=False),
    "api-recaps": Rule(get="player", page=False),
    "api-recap": Rule(get="player", arguments=a_day, page=False),
    "api-recap-text": Rule(get="player", arguments=a_day, page=False),
    "api-recap-picture": Rule(get="player", arguments=a_day, page=False),
    "share": Rule(get="organiser"),
    "share-one": Rule(get="organiser", post="organiser", query="kind=calendar"),
    "stop-sharing": Rule(
        get="organiser", post="organiser", arguments=lambda world: {"grant": _share(world, "calendar").pk}
    ),
    "night-times": Rule(get="organiser", post="organiser"),
    "remove-night-time": Rule(post="organiser", arguments=a_time),
    "league-calendar": Rule(get="player", page=False),
    "player-calendar": Rule(get="player", arguments=a_player, page=False),
    **{
        f"{name}{part}": Rule(get="visitor", arguments=arguments, page=not part)
        for name, arguments in {"embed": a_public_replay, "shared-embed": shared_replay}.items()
        for part in ("", "-picture", "-frames", "-outline")
    },
    "shared-recap": Rule(get="visitor", arguments=shared_recap),
    "shared-recap-picture": Rule(get="visitor", arguments=shared_recap, page=False),
    "shared-calendar": Rule(get="visitor", arguments=shared("calendar"), page=False),
    "api-shares": Rule(get="organiser", post="organiser", page=False),
    "api-share": Rule(delete="organiser", arguments=lambda world: {"share": _share(world, "calendar").pk}, page=False),
    "api-night-times": Rule(get="player", post="organiser", page=False),
    "api-night-time": Rule(delete="organiser", arguments=a_time, page=False),
}
