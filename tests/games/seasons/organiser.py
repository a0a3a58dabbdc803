"""Short ways to run a season by players' names."""

from collections import Counter
from datetime import date

from games.seasons import counting, drawing, entries, organising, playing, playoffs
from games.seasons.playing import Result, enter_result
from games.seasons.schedule import State, find_round, rounds_of
from games.seasons.standings import standings
from games.store.service import rulings
from games.store.service.append import Plan
from games.store.service.results import placings
from tests.support.jobs import run_jobs

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
START = date(2025, 3, 4)


def names_of(match):
    return [seat.entrant.person.name for seat in match.seats]


def pairs(season):
    return Counter(frozenset(names_of(match)) for round in rounds_of(season) for match in round.matches)


class Organiser:
    def __init__(self, club):
        self.club, self.league, self.caller = club, club.league, club.caller("organiser")

    def create(self, format, players=(), **settings):
        names = NAMES[:players] if isinstance(players, int) else players
        settings = {"name": "Spring", "starts_on": START, "format": format} | settings
        self.season = organising.create_season(self.league, self.caller, settings, names)
        return self.season

    def schedule(self, format, players, **settings):
        self.create(format, players, **settings)
        self.draw()
        return self.season

    def draw(self, number=1):
        drawing.draw(self.season, self.caller, number)

    def playoff(self, size=4, **plan):
        """Draws it, and gives an organiser who runs it."""
        runner = Organiser(self.club)
        runner.season = playoffs.draw(self.season, self.caller, playoffs.Plan(size, **plan))
        return runner

    def id(self, name):
        return self.league.players.get(name=name).pk

    def enter(self, *names):
        entries.enter(self.season, self.caller, names)

    def withdraw(self, name):
        entries.withdraw(self.season, self.caller, self.id(name))

    def reinstate(self, name):
        entries.reinstate(self.season, self.caller, self.id(name))

    def absent(self, name, *others, absent=True):
        playing.mark_absent(self.match(name, *others).fixture, self.caller, self.id(name), absent)

    def tables(self, number):
        return [names_of(match) for match in find_round(self.season, number).matches]

    def match(self, *names):
        """The latest fixture with exactly these players."""
        return [m for round in rounds_of(self.season) for m in round.matches if set(names_of(m)) == set(names)][-1]

    def record(self, **scores):
        result = Result(list(scores), list(scores.values()), [None] * len(scores))
        return playing.record(self.match(*scores).fixture, self.caller, result)

    def play_round(self, number):
        """The earlier name in the alphabet wins."""
        for match in find_round(self.season, number).matches:
            if match.state == State.READY:
                names = sorted(entrant.person.name for entrant in match.present)
                result = Result(names, [20 - 5 * at for at in range(len(names))], [None] * len(names))
                playing.record(match.fixture, self.caller, result)

    def friendly(self, day=START, **scores):
        return enter_result(
            self.league, self.caller, Result(list(scores), list(scores.values()), [None] * len(scores), day)
        )

    def rule(self, game, kind, plan):
        game.refresh_from_db()
        rulings.rule(game, self.club.request(game, "referee"), kind, "As the table agreed.", plan)

    def void(self, game, void=True):
        self.rule(game, "void" if void else "overturn", Plan(game.moves, void=void))

    def correct(self, game, *scores):
        self.rule(game, "amend", Plan(0, result=placings(NAMES[: len(scores)], scores, [None] * len(scores))))

    def standings(self):
        """Read before the worker has counted and after, which must agree. The next change finds a kept count."""
        self.season.refresh_from_db()
        before = standings(self.season)
        run_jobs(counting.count_season)
        assert standings(self.season) == before
        return before

    def points(self):
        return [(row.name, row.place.points) for row in self.standings().rows]

    def kings(self):
        return [row.name for row in self.standings().kings]

    def end(self):
        organising.end_season(self.season, self.caller)
