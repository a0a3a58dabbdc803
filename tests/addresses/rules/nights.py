from games.nights import attendance, hall, phones, running
from games.seasons import organising
from games.seasons.models import Fixture
from tests.addresses.walk import Rule


def night(world):
    """Its first round is called."""
    if not hall.current(world.league):
        caller = world.club.caller("organiser")
        settings = {"name": "Match nights", "starts_on": world.game.played_at.date(), "format": "swiss"}
        season = world.league.seasons.filter(name=settings["name"]).first()
        season = season or organising.create_season(world.league, caller, settings)
        on = running.open_night(world.league, caller, season, 4, 30)
        for seat in world.game.seats.all():
            attendance.add(on, caller, seat.name)
        running.call_round(on, caller, 1)
    return {}


def player(world):
    return night(world) | {"player": world.game.seats.first().player_id}


def fixture(world):
    night(world)
    return {"fixture": Fixture.objects.filter(round__season=hall.latest(world.league).chosen).first().pk}


def code(world):
    night(world)
    path = phones.new_code(hall.current(world.league), world.club.caller("organiser"))[1]
    return {"secret": path.split("/")[-2]}


def call(arguments=night, **methods):
    return Rule(**methods, arguments=arguments, page=False)


RULES = {
    "tonight": Rule(get="referee", post="referee", arguments=night),
    "tonight-version": call(get="referee"),
    "tonight-act": Rule(post="referee", arguments=night),
    "tonight-slip": Rule(get="referee", post="referee", arguments=fixture),
    "tonight-end": Rule(get="organiser", post="organiser", arguments=night),
    "tonight-phone": Rule(get="organiser", post="organiser", arguments=night, page=False),
    "tonight-link": Rule(get="visitor", post="visitor", arguments=code),
    "api-night-phones": call(post="organiser", delete="organiser"),
    "scoreboard-night": call(get="player"),
    "api-night": call(get="referee", post="organiser", patch="organiser", delete="organiser"),
    "api-night-players": call(post="organiser"),
    "api-night-player": call(player, post="organiser", delete="organiser"),
    "api-night-rounds": call(post="organiser"),
    "api-night-round": call(lambda world: night(world) | {"number": 1}, delete="organiser"),
    "api-night-pairings": call(post="organiser"),
    "api-night-clock": call(post="referee", patch="referee"),
    "api-night-playoff": call(post="organiser"),
    "api-night-screen": call(get="player"),
}
