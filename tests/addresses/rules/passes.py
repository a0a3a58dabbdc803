"""The player at these addresses is the owner's, and so everyone else is turned away, the organiser too."""

from uuid import uuid4

from django.utils import timezone

from games.catalogue.models import Tube
from games.seasons import drawing, organising
from games.seasons.models import Fixture
from tests.addresses.walk import Rule
from tests.support.passes import card_of


def _player(world):
    return world.game.seats.first().player


def player(world):
    return {"player": _player(world).pk}


def me(world):
    world.league.players.filter(pk=_player(world).pk).update(account=world.club.accounts["owner"])
    return player(world)


def fixture(world):
    if not (season := world.league.seasons.filter(name="Passes").first()):
        caller, today = world.club.caller("organiser"), timezone.localdate()
        settings = {"name": "Passes", "starts_on": today, "format": "round_robin"}
        season = organising.create_season(
            world.league, caller, settings, [seat.name for seat in world.game.seats.all()]
        )
        drawing.draw(season, caller)
    return {"fixture": Fixture.objects.filter(round__season=season, round__number=1).first().pk}


def my_fixture(world):
    return me(world) | fixture(world)


def my_night(world):
    fixture(world)
    return me(world)


def _tube(world):
    chosen = {"used_before_pass": timezone.now(), "name": "Best"}
    return Tube.objects.get_or_create(player=_player(world), key="best", defaults=chosen)[0]


def use(world):
    return player(world) | {"use": f"tube-{_tube(world).pk}"}


def secret(world):
    return {"secret": card_of(world.club, _player(world)).secret}


def reported(world):
    return fixture(world) | player(world)


RULES = {
    "pass": Rule(get="visitor", arguments=secret, page=False),
    "passes": Rule(get="organiser"),
    "print-passes": Rule(post="organiser"),
    "replace-passes": Rule(get="organiser", post="organiser"),
    "print-pass": Rule(post="organiser", arguments=player),
    "replace-pass": Rule(get="organiser", post="organiser", arguments=player),
    "stop-pass": Rule(post="organiser", arguments=player),
    "pass-uses": Rule(get="organiser", arguments=player),
    "undo-pass-use": Rule(get="organiser", post="organiser", arguments=use),
    "api-passes": Rule(get="organiser", post="organiser", page=False),
    "api-pass": Rule(delete="organiser", arguments=player, page=False),
    "api-pass-uses": Rule(get="organiser", arguments=player, page=False),
    "api-pass-use": Rule(delete="organiser", arguments=use, page=False),
    "reports": Rule(get="referee"),
    "table-reports": Rule(get="referee", post="referee", arguments=fixture),
    "answer-call": Rule(post="referee", arguments=fixture),
    "discard-report": Rule(post="referee", arguments=reported),
    "api-reports": Rule(get="referee", page=False),
    "api-table-reports": Rule(get="referee", post="referee", arguments=fixture, page=False),
    "api-answer-call": Rule(delete="referee", arguments=fixture, page=False),
    "api-discard-report": Rule(delete="referee", arguments=reported, page=False),
    "whose-night": Rule(get="player"),
    "my-night": Rule(get="owner", arguments=my_night),
    "my-night-version": Rule(get="owner", arguments=me, page=False),
    "my-games": Rule(get="owner", arguments=me),
    "check-myself-in": Rule(post="owner", arguments=me),
    "put-pass-away": Rule(post="owner", arguments=me),
    "choose-my-tube": Rule(post="owner", arguments=lambda world: me(world) | {"tube": _tube(world).pk}),
    "start-my-game": Rule(post="owner", arguments=my_fixture),
    "report-my-score": Rule(post="owner", arguments=my_fixture),
    "withdraw-my-report": Rule(post="owner", arguments=my_fixture),
    "call-referee": Rule(post="owner", arguments=my_fixture),
    "sign-off-my-game": Rule(post="owner", arguments=me),
    "propose-correction": Rule(get="owner", post="owner", arguments=me, query="wrong=score"),
    "answer-correction": Rule(post="owner", arguments=lambda world: me(world) | {"proposal": uuid4()}),
    "api-my-players": Rule(get="player", page=False),
    "api-my-night": Rule(get="owner", arguments=me, page=False),
    "api-my-tube": Rule(post="owner", arguments=me, page=False),
    "api-my-start": Rule(post="owner", arguments=my_fixture, page=False),
    "api-my-report": Rule(post="owner", delete="owner", arguments=my_fixture, page=False),
    "api-my-call": Rule(post="owner", delete="owner", arguments=my_fixture, page=False),
    "api-my-correction": Rule(get="owner", post="owner", patch="owner", arguments=me, page=False),
}
