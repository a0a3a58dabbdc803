"""All that depends on the order of a league's games: ratings and streaks."""

from datetime import date

from msgspec import Struct, field, msgpack

from analytics.facts.game import outcome
from analytics.ratings.ladder import Ladder, Places


def distinct(places: Places) -> Places:
    """In order of rank. Two seats that were merged into one player count once, with the better rank."""
    return sorted(dict(sorted(places, reverse=True)).items(), key=lambda place: place[1])


class Streaks(Struct, array_like=True):
    """`current` counts wins, or losses if it is negative. A draw ends either. The days are those of the longest."""

    current: int = 0
    since: date | None = None
    longest: int = 0
    first_day: date | None = None
    last_day: date | None = None

    def extend(self, won: int, lost: int, day: date) -> None:
        self.current = max(self.current, 0) + 1 if won else min(self.current, 0) - 1 if lost else 0
        if abs(self.current) == 1:
            self.since = day
        if self.current > self.longest:
            self.longest, self.first_day, self.last_day = self.current, self.since, day


class Progress(Struct, array_like=True):
    ladder: Ladder = field(default_factory=Ladder)
    streaks: dict[str, Streaks] = {}
    games: int = 0
    days: int = 0  # on which there was a game
    first_day: date | None = None
    last_day: date | None = None

    def play(self, places: Places, day: date) -> list[tuple[float, float]]:
        """Returns each seat's rating before the game and after it."""
        players, ranks = [player for player, _ in places], [rank for _, rank in places]
        ranked = distinct(places)
        before = self.ladder.ratings(players)
        self.ladder.play(ranked)
        after = self.ladder.ratings(players)
        for player, rank in ranked:
            won, _, lost = outcome(ranks, ranks.index(rank))
            self.streaks.setdefault(player, Streaks()).extend(won, lost, day)
        self.games += 1
        self.days += day != self.last_day
        self.first_day, self.last_day = self.first_day or day, day
        return [(before[player].value, after[player].value) for player in players]


read_progress = msgpack.Decoder(Progress).decode
