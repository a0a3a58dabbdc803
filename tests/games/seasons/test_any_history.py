"""Random seasons in every format: an action and its reverse change nothing, and only a correction changes the past.

SEASON_RUNS=200 runs many more of them.
"""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from games.engine.rejections import Rejected
from games.nights import attendance, hall, running, timing
from games.people.merging import merge, unmerge
from games.seasons import organising, playing, playoffs
from games.seasons.counting import Counting
from games.seasons.models import FixtureSeat, Presence
from games.seasons.playing import Result
from games.seasons.schedule import State, entrants_of, last_begun, last_with_game, rounds_of, still_in
from games.seasons.standings import standings
from tests.games.nights.evening import Evening
from tests.games.seasons.organiser import NAMES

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

    def actions(self):
        actions = [self.result] * 6 + [self.draw, self.absence, self.drop_out, self.come_back] * 2
        return [*actions, self.late_entry, self.merge, self.unmerge, self.ruling, self.void]

    def step(self):
        action = self.chance.choice(self.actions())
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


class RandomPlayoff(RandomSeason):
    """A playoff changes like any knockout, and its season's table may change under it."""

    def step(self):
        table = Counting(self.season.whole).count.places
        super().step()
        if not self.merged and self.table_stands:
            assert Counting(self.season.whole).count.places == table
        self.table_stands = not self.merged
        final, *third = self.rounds[-1].matches
        for match in third:
            assert self.merged or not match.people & final.people
            assert self.merged or match.game or match.people <= {one for each in match.feeders for one in each.people}

    table_stands = True

    def draw(self):
        """A ruling on the table leaves the playoff as it is, and overturning the ruling takes the warning away."""
        played = (m for each in rounds_of(self.season.whole) for m in each.matches if m.state == State.PLAYED)
        game, before = self.pick(played).game, (self.everything(), playoffs.status(self.season))
        self.organiser.void(game)
        self.read()
        assert self.everything() == before[0]
        self.organiser.void(game, False)
        assert playoffs.status(self.season) == before[1]


@pytest.mark.parametrize(("format", "size"), [("round_robin", 2), ("swiss", 3)])
@pytest.mark.parametrize("seed", range(RUNS))
def test_a_playoff_crowns_one_king_and_a_copy_starts_afresh(organiser, format, size, seed):
    chance = Random(f"playoff {format} {seed}")
    whole = organiser.schedule(format, chance.randint(5, 7), table_size=size)
    season = RandomSeason(organiser, chance)
    season.result()
    season.read()
    for _ in range(6):
        season.step()
    places = playoffs.contenders(whole, season.places)
    if len(places) < 2 or not Counting(whole).count.games:
        return
    top = chance.randint(min(len(places), 3), len(places))
    plan = {"size": top, "third_place": top > 3, "lots": True, "on_tie": chance.choice(["replay", "seed"])}
    season.and_back(lambda: organiser.playoff(**plan), lambda: playoffs.take_back(whole, organiser.caller))
    playoff = RandomPlayoff(organiser.playoff(**plan), chance)
    ranks = {place.player: place.rank for place in places}
    assert [ranks[each.person.pk] for each in entrants_of(playoff.season)] == [place.rank for place in places[:top]]
    for _ in range(STEPS // 2):
        playoff.step()

    for number in range(1, len(playoff.rounds) + 1):
        playoff.organiser.play_round(number)
    if winner := playoffs.status(playoff.season).winner:
        organiser.end()
        assert organiser.kings() == [winner.person.name]
    copy = organising.create_season(
        whole.league, organiser.caller, organising.settings_like(whole), organising.players_like(whole)
    )
    assert {each.person for each in still_in(copy)} == {each.person for each in still_in(whole)}
    assert not copy.playoff and not standings(copy).has_results


class RandomNight(RandomSeason):
    """The same promise, while people come and go on a match night."""

    def __init__(self, evening, chance):
        self.evening, self.caller = evening, evening.caller
        super().__init__(evening.organiser, chance)

    def actions(self):
        nightly = [self.result] * 4 + [self.call, self.leave, self.arrive] * 2 + [self.newcomer, self.settings]
        return nightly * 2 + [self.drop_out, self.come_back, self.ruling, self.void, self.merge, self.unmerge]

    def step(self):
        super().step()
        night = self.evening.night
        live = [each for each in hall.tables(night) if hall.to_finish(each.match)]
        seated = [each.number for each in live if each.number]
        assert len(set(seated)) == len(seated) >= min(len(live), night.tables)
        assert night.times.count() == len(seated)
        assert self.evening.state().steps

    def everything(self):
        """Latecomers who are paired again may get another fixture number, and sit the other way round."""

        def at_table(match):
            _, state, game, lines = shown(match)
            return sorted(lines), state, game

        return self.places, [sorted(map(at_table, each.matches), key=repr) for each in self.rounds]

    def ready(self):
        return self.pick(each.match for each in hall.tables(self.evening.night) if each.number)

    def call(self):
        night, step = self.evening.night, self.evening.state().steps
        step = self.pick(each for each in step if each.action in ("call_round", "pair", "pair_again"))
        number = step.round or len(self.rounds) + 1
        # A newcomer to a casual night gets a row in its table, and a Swiss round that is drawn already is drawn again.
        if (number > len(self.rounds) and self.season.is_swiss) or self.season.drawn_whole:
            self.and_back(lambda: self.evening.take(step), lambda: running.take_back(night, self.caller, number))
        self.evening.take(step)
        self.away.clear()

    def players(self, here):
        return [each.name for each in self.evening.state().players if each.entered and each.here == here]

    def leave(self):
        name = self.pick(self.players(here=True))
        table = hall.table_of(self.evening.night, self.evening.player(name))
        if table and hall.to_finish(table.match) and self.others_are_free(table.match):
            self.and_back(lambda: self.evening.leave(name), lambda: self.evening.come(name))
        self.evening.leave(name)

    def others_are_free(self, match):
        """After a void, a merge or a return from dropping out, an opponent may be away or at another table."""
        others = [each for each in self.matches if each.fixture != match.fixture and hall.to_finish(each)]
        busy = {person for each in others if each.fixture.round.called for person in each.people}
        return not self.merged and match.people <= attendance.here(self.evening.night) - busy

    def arrive(self):
        name = self.pick(self.players(here=False))
        theirs = FixtureSeat.objects.filter(entrant__player__name=name)
        undoes_leaving = theirs.filter(presence=Presence.LEFT_LAST).exists()
        table = hall.table_of(self.evening.night, self.evening.player(name))
        if not self.merged and not (table and hall.to_finish(table.match)):
            self.and_back(lambda: self.evening.come(name), lambda: self.evening.leave(name))
        self.evening.come(name)
        return undoes_leaving

    def newcomer(self):
        self.late += 1
        if self.late < 3:
            self.evening.add(f"Late {self.late}")

    def settings(self):
        before, night = self.everything(), self.evening.night
        running.change(night, self.caller, self.chance.randint(1, 3), 30)
        timing.run(night, self.caller, not night.running)
        timing.extend(night, self.caller, 5)
        self.read()
        assert self.everything() == before


@pytest.mark.parametrize(("format", "size"), [*FORMATS[:1], *FORMATS[2:], ("casual", 2)])
@pytest.mark.parametrize("seed", range(RUNS // 2))
def test_coming_and_going_on_a_match_night_changes_only_the_round_in_play(organiser, format, size, seed):
    chance = Random(f"night {format} {size} {seed}")
    evening = Evening(organiser, format, players := chance.randint(4, 8), tables=2, minutes=30, table_size=size)
    evening.come(*chance.sample(NAMES[:players], players - chance.randint(0, 2)))
    evening.next()
    night = RandomNight(evening, chance)
    for _ in range(STEPS):
        night.step()
