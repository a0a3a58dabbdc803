"""All that depends on the order of a league's games: ratings and streaks."""

from datetime import date

from msgspec import Struct, field, msgpack

from analytics.facts.game import outcome
from analytics.ratings.ladder import Ladder, Places


def distinct(places: Places) -> Places:
    """In order of rank. Two seats that were merged into one player count once, with the better rank."""
    return sorted(dict(sorted(places, reverse=True)).items(), key=lambda place: place[1])


class Streak(Struct, array_like=True, frozen=True):
    """Wins in a row, or losses if `length` is negative: from the game `first` to the game `last`, played on `day`."""

    length: int = 0
    first: int = 0
    last: int = 0
    day: date | None = None


class Streaks(Struct, array_like=True):
    current: Streak = Streak()
    longest: Streak = Streak()

    def extend(self, won: int, lost: int, game: int, day: date) -> None:
        """A draw ends either kind of streak."""
        was = self.current
        length = max(was.length, 0) + 1 if won else min(was.length, 0) - 1 if lost else 0
        self.current = Streak(length, was.first if abs(length) > 1 else game, game, day)
        if length > self.longest.length:
            self.longest = self.current


class Progress(Struct, array_like=True):
    ladder: Ladder = field(default_factory=Ladder)
    streaks: dict[str, Streaks] = {}
    days: int = 0  # on which there was a game
    first_day: date | None = None
    last_day: date | None = None

    @property
    def games(self) -> int:
        return self.ladder.games

    def play(self, game: int, places: Places, day: date) -> list[tuple[float, float]]:
        """Returns each seat's rating before the game and after it."""
        players = [player for player, _ in places]
        before = self.ladder.values(players)
        self.advance(game, places, day)
        return list(zip(before, self.ladder.values(players), strict=True))

    def advance(self, game: int, places: Places, day: date) -> None:
        ranked, ranks = distinct(places), [rank for _, rank in places]
        self.ladder.play(ranked)
        for player, rank in ranked:
            won, _, lost = outcome(ranks, ranks.index(rank))
            self.streaks.setdefault(player, Streaks()).extend(won, lost, game, day)
        self.days += day != self.last_day
        self.first_day, self.last_day = self.first_day or day, day


read_progress = msgpack.Decoder(Progress).decode
