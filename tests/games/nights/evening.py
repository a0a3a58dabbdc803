"""Short ways to run a match night by players' names."""

from games.nights import attendance, board, hall, running, timing
from games.people.players import add_player
from games.seasons import playing
from games.seasons.playing import Result
from tests.games.seasons.organiser import NAMES


class Evening:
    def __init__(self, organiser, format, players, tables=None, minutes=None, **settings):
        self.organiser, self.league, self.caller = organiser, organiser.league, organiser.caller
        if format == "casual":
            for name in NAMES[:players]:
                add_player(self.league, name)
        season = None if format == "casual" else organiser.create(format, players, **settings)
        organiser.season = running.open_night(self.league, self.caller, season, tables, minutes).season

    @property
    def night(self):
        return hall.find_night(self.league)

    def player(self, name):
        return self.league.players.get(name=name)

    def come(self, *names):
        for name in names:
            attendance.check_in(self.night, self.caller, self.player(name))

    def leave(self, *names):
        for name in names:
            attendance.leave(self.night, self.caller, self.player(name))

    def add(self, name):
        attendance.add(self.night, self.caller, name)

    def state(self):
        return board.tonight(self.night)

    def step(self):
        return self.state().steps[0]

    def next(self):
        self.take(self.step())

    def take(self, step):
        match step.action:
            case "call_round":
                running.call_round(self.night, self.caller, step.round)
            case "pair" | "pair_again":
                running.pair(self.night, self.caller, step.action == "pair_again")
            case "start_clock":
                timing.run(self.night, self.caller, True)
            case "crown":
                running.crown(self.night, self.caller)
            case _:
                raise AssertionError(step)

    def table(self, name):
        return hall.table_of(self.night, self.player(name))

    def seating(self):
        """The names at each of the hall's tables."""
        seated = [each for each in self.state().tables if each.number]
        return {each.number: sorted(seat.name for seat in each.players if not seat.absent) for each in seated}

    def start(self, name):
        return playing.start(self.table(name).match.fixture, self.caller)

    def finish(self, name):
        """The earlier name in the alphabet wins."""
        match = self.table(name).match
        names = sorted(each.person.name for each in match.present)
        result = Result(names, [20 - 5 * at for at in range(len(names))], [None] * len(names))
        return playing.record(match.fixture, self.caller, result)

    def play_round(self):
        while seating := self.seating():
            self.finish(seating[min(seating)][0])

    def outcomes(self):
        return {row.name: dict(row.place.outcomes) for row in self.organiser.standings().rows}
