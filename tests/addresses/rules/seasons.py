from datetime import date

from games.seasons import codes, drawing, organising, playing, playoffs
from games.seasons.models import Fixture
from games.seasons.playing import Result
from games.seasons.schedule import rounds_of
from tests.addresses.walk import Rule


def _season(world):
    if not (found := world.league.seasons.filter(format="knockout", playoff_of=None).first()):
        caller = world.club.caller("organiser")
        settings = {"name": "Spring", "starts_on": date(2025, 3, 1), "format": "knockout"}
        found = organising.create_season(world.league, caller, settings, ["Ada", "Bo", "Cy"])
        drawing.draw(found, caller)
    return found


def season(world):
    return {"season": _season(world).pk}


def _played_season(world):
    if not (found := world.league.seasons.filter(format="round_robin").first()):
        caller = world.club.caller("organiser")
        settings = {"name": "Winter", "starts_on": date(2025, 1, 1), "format": "round_robin"}
        found = organising.create_season(world.league, caller, settings, ["Ada", "Bo"])
        drawing.draw(found, caller)
        match = rounds_of(found)[0].matches[0]
        playing.record(match.fixture, caller, Result([each.person.name for each in match.present], [2, 1], [None] * 2))
    return found


def played_season(world):
    return {"season": _played_season(world).pk}


def with_playoff(world):
    if not (found := _played_season(world)).playoff:
        playoffs.draw(found, world.club.caller("organiser"), playoffs.Plan(2))
    return {"season": found.pk}


def a_round(world):
    return season(world) | {"number": 1}


def entrant(world):
    return season(world) | {"player": _season(world).entrants.first().player_id}


def fixture(world):
    return {"fixture": Fixture.objects.get(round__season=_season(world), round__number=1, table=2).pk}


def code(world):
    return {"secret": codes.issue(_season(world), world.club.caller("organiser"), 1)[0].path.split("/")[-2]}


RULES = {
    "new-result": Rule(get="scorekeeper", post="scorekeeper"),
    "seasons": Rule(get="player"),
    "new-season": Rule(get="organiser", post="organiser"),
    "season": Rule(get="player", arguments=season),
    "season-settings": Rule(get="organiser", post="organiser", arguments=season),
    "season-end": Rule(post="organiser", arguments=season),
    "season-delete": Rule(post="organiser", arguments=season),
    "season-players": Rule(get="player", arguments=season),
    "season-enter": Rule(post="organiser", arguments=season),
    "season-players-change": Rule(post="organiser", arguments=season),
    "season-drop-out": Rule(get="organiser", post="organiser", arguments=entrant),
    "round-take-back": Rule(get="organiser", post="organiser", arguments=a_round),
    "round-revoke": Rule(get="organiser", post="organiser", arguments=a_round),
    "season-playoff": Rule(get="organiser", post="organiser", arguments=played_season),
    "season-playoff-again": Rule(post="organiser", arguments=with_playoff),
    "season-rounds": Rule(get="player", arguments=season),
    "season-round": Rule(get="player", arguments=a_round),
    "round-draw": Rule(post="organiser", arguments=a_round),
    "round-change": Rule(post="organiser", arguments=a_round),
    "round-sheet": Rule(post="organiser", arguments=a_round),
    "fixture": Rule(get="player", arguments=fixture),
    "fixture-start": Rule(post="scorekeeper", arguments=fixture),
    "fixture-result": Rule(post="scorekeeper", arguments=fixture),
    "fixture-change": Rule(post="scorekeeper", arguments=fixture),
    "table-code": Rule(get="visitor", post="visitor", arguments=code),
    "api-results": Rule(post="scorekeeper", page=False),
    "api-seasons": Rule(get="player", post="organiser", page=False),
    "api-season": Rule(get="player", patch="organiser", delete="organiser", arguments=season, page=False),
    "api-season-end": Rule(post="organiser", delete="organiser", arguments=season, page=False),
    "api-season-copy": Rule(post="organiser", arguments=season, page=False),
    "api-playoff": Rule("player", "organiser", "organiser", "organiser", arguments=with_playoff, page=False),
    "api-standings": Rule(get="player", arguments=season, page=False),
    "api-standings-history": Rule(get="player", arguments=season, page=False),
    "api-entrants": Rule(get="player", post="organiser", patch="organiser", arguments=season, page=False),
    "api-entrant": Rule(patch="organiser", arguments=entrant, page=False),
    "api-rounds": Rule(get="player", post="organiser", arguments=season, page=False),
    "api-round": Rule(patch="organiser", delete="organiser", arguments=a_round, page=False),
    "api-round-swap": Rule(post="organiser", arguments=a_round, page=False),
    "api-round-codes": Rule(post="organiser", delete="organiser", arguments=a_round, page=False),
    "api-fixtures": Rule(get="player", arguments=season, page=False),
    "api-fixture": Rule(get="player", patch="organiser", arguments=fixture, page=False),
    "api-fixture-start": Rule(post="scorekeeper", arguments=fixture, page=False),
    "api-fixture-result": Rule(post="scorekeeper", arguments=fixture, page=False),
    "api-fixture-game": Rule(post="scorekeeper", delete="organiser", arguments=fixture, page=False),
}
