"""Random seasons in every format: an action and its reverse change nothing, and only a correction changes the past.

SEASON_RUNS=200 runs many more of them.
"""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from games.engine.rejections import Rejected
from games.people.merging import merge, unmerge
from games.seasons import playing
from games.seasons.counting import Counting
from games.seasons.playing import Result
from games.seasons.schedule import State, entrants_of, last_begun, last_with_game, still_in

RUNS, STEPS = int(os.environ.get("SEASON_RUNS", 2)), 25
FORMATS = [("round_robin", 2), ("double_round_robin", 2), ("swiss", 2), ("swiss", 3), ("knockout", 2)]


def shown(match):
    lines = [(line.entrant.pk, line.absent, line.finish, line.won) for line in match.lines]
    return match.fixture.table, match.state, match.game, lines


class RandomSeason:
    def __init__(self, organiser, chance):
        self.organiser, self.season, self.chance = organiser, organiser.season, chance
        self.merged, self.late = [], 0
        self.away = set()  # dropped out since the last result or draw, so their return is the reverse of that
        self.read()

    def read(self):
        counting = Counting(self.season, with_history=True)
        self.rounds, self.places, self.history = counting.rounds, counting.count.places, counting.history
        self.matches = [match for each in self.rounds for match in each.matches]

    def everything(self):
        return self.places, [(each.night, [shown(match) for match in each.matches]) for each in self.rounds]

    def finished(self):
        """The finished rounds that play has reached, and everyone's points after each unbroken run of them."""
        reached = len(self.rounds) - 1 if self.season.is_swiss else 0
        reached = max(reached, last_with_game(self.season))
        over = {each.number: [shown(m) for m in each.matches] for each in self.rounds[:reached] if each.complete}
        for number, moment in enumerate(self.history, 1):
            if number not in over:
                break
            over[f"points after {number}"] = {at.player: at.points for at in moment.positions if at.points}
        return over

    def pick(self, choices):
        if not (choices := list(choices)):
            raise Rejected("nothing", "There is nothing to do this to.")
        return self.chance.choice(choices)

    def ready(self):
        return self.pick([match for match in self.matches if match.state == State.READY][:4])

    def step(self):
        actions = [self.result] * 6 + [self.draw, self.absence, self.drop_out, self.come_back] * 2
        action = self.chance.choice([*actions, self.late_entry, self.merge, self.unmerge, self.ruling, self.void])
        past = self.finished()
        with suppress(Rejected):
            corrects = action()
            self.read()
            if not corrects:
                now = self.finished()
                assert {key: now.get(key) for key in past} == past, action.__name__
        for each in self.rounds:
            seated = Counter(seat.entrant for match in each.matches for seat in match.seats)
            assert set(seated.values()) <= {1}
        assert not [each for match in self.matches if not match.settled for each in match.present if each.withdrawn]

    def and_back(self, do, undo, look=None):
        look = look or self.everything
        before = look()
        do()
        undo()
        self.read()
        assert look() == before

    def result(self):
        match = self.ready()
        names = [each.person.name for each in match.present]
        scores = [self.chance.randrange(5) for _ in names]
        playing.record(match.fixture, self.organiser.caller, Result(names, scores, [None] * len(names)))
        self.away.clear()

    def draw(self):
        self.organiser.draw(len(self.rounds) + 1)
        self.away.clear()

    def absence(self):
        match = self.ready()
        mark = (match.fixture, self.organiser.caller, self.pick(match.present).person.pk)
        self.and_back(lambda: playing.mark_absent(*mark), lambda: playing.mark_absent(*mark, absent=False))
        playing.mark_absent(*mark)

    def drop_out(self):
        name = self.pick(still_in(self.season)).person.name
        self.and_back(lambda: self.organiser.withdraw(name), lambda: self.organiser.reinstate(name))
        self.organiser.withdraw(name)
        self.away.add(name)

    def come_back(self):
        name = self.pick(each for each in entrants_of(self.season) if each.withdrawn).person.name
        self.organiser.reinstate(name)
        return name in self.away

    def late_entry(self):
        self.late += 1
        if self.late < 3:
            self.organiser.enter(f"Late {self.late}")

    def merge(self):
        """Saying that two names are one person corrects the past, and may draw the rounds to come afresh."""

        def past_and_pairings():
            begun = [[shown(match) for match in each.matches] for each in self.rounds[:gone]]
            return self.places, begun, Counter(frozenset(match.people) for match in self.matches)

        gone, league = last_begun(self.season), self.season.league
        one, other = (self.pick(still_in(self.season)).person.pk for _ in range(2))
        if gone:
            self.and_back(lambda: merge(league, one, other), lambda: unmerge(league, one), past_and_pairings)
        merge(league, one, other)
        self.merged.append(one)
        return True

    def unmerge(self):
        unmerge(self.season.league, player := self.pick(self.merged))
        self.merged.remove(player)
        return True

    def played(self):
        match = self.pick(match for match in self.matches if match.state == State.PLAYED)
        return match.game, list(match.game.seats.values_list("circle", flat=True))

    def ruling(self):
        game, scores = self.played()
        other = [self.chance.randrange(5, 9) for _ in scores]
        self.and_back(lambda: self.organiser.correct(game, *other), lambda: self.organiser.correct(game, *scores))
        self.organiser.correct(game, *other)
        return True

    def void(self):
        game, _ = self.played()
        self.and_back(lambda: self.organiser.void(game), lambda: self.organiser.void(game, False))
        self.organiser.void(game)
        return True


@pytest.mark.parametrize(("format", "size"), FORMATS)
@pytest.mark.parametrize("seed", range(RUNS))
def test_what_has_happened_stays_as_it_happened(organiser, format, size, seed):
    chance = Random(f"{format} {size} {seed}")
    players = chance.randint(2, 4 if format == "double_round_robin" else 7)
    organiser.schedule(format, players, table_size=size, on_tie=chance.choice(["replay", "seed"]))
    season = RandomSeason(organiser, chance)
    for _ in range(STEPS):
        season.step()
