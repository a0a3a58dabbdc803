"""OpenSkill's Bradley-Terry ratings, kept under several guesses at how much of the game is luck.

Each guess predicts every game before it is rated, and earns weight by how well it has predicted. Ratings and chances
are the weighted means, so the luck factor is fitted to a league's own past games at a constant cost for each game.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from math import exp, fsum, hypot, log, log1p, sqrt
from operator import add, mul
from typing import NamedTuple

from msgspec import Struct, field

AVERAGE = 1500
POINTS = 400 / log(10)  # Elo's scale: a lead of 400 points is odds of ten to one
SETTLED_GAMES = 10
SETTLED_DEVIATION = 75
KAPPA = 0.0001  # the least share of a player's variance that a game leaves

Places = Sequence[tuple[str, int]]  # players and their ranks


class Guess(NamedTuple):
    """In log odds: how far a newcomer may be from average, and what share of that skill may drift in one game."""

    spread: float
    drift: float


GUESSES = (
    *(Guess(spread, 0.01) for spread in (0.05, 0.15, 0.3, 0.5, 0.75, 1.1, 1.6, 2.4)),
    *(Guess(spread, 0.1) for spread in (0.15, 0.4, 1.0)),
)


_DRIFTS = [(guess.spread * guess.drift) ** 2 for guess in GUESSES]


class Rating(NamedTuple):
    value: float
    deviation: float
    games: int

    @property
    def provisional(self) -> bool:
        return self.games < SETTLED_GAMES or self.deviation > SETTLED_DEVIATION

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - 1.96 * self.deviation, self.value + 1.96 * self.deviation


class Skill(Struct, array_like=True):
    """A player's mean and deviation under each guess, in log odds."""

    mu: list[float] = field(default_factory=lambda: [0.0] * len(GUESSES))
    sigma: list[float] = field(default_factory=lambda: [guess.spread for guess in GUESSES])
    games: int = 0


_PACKED = struct.Struct(f">{2 * len(GUESSES)}dI")


def pack_skill(skill: Skill) -> bytes:
    return _PACKED.pack(*skill.mu, *skill.sigma, skill.games)


def read_skill(stored: bytes) -> Skill:
    *values, games = _PACKED.unpack(stored)
    return Skill(values[: len(GUESSES)], values[len(GUESSES) :], games)


def _evidence(players: int) -> float:
    """What one pair at a table is worth. A player's pairs share that player's luck, so they are not independent."""
    return 3 / (players + 1)


def _log_odds(one: Skill, other: Skill) -> list[float]:
    """That `one` finishes ahead, under each guess."""
    return [
        (mu - other_mu) / hypot(1, sigma, other_sigma)
        for mu, other_mu, sigma, other_sigma in zip(one.mu, other.mu, one.sigma, other.sigma, strict=True)
    ]


class Ladder(Struct, array_like=True):
    skills: dict[str, Skill] = {}
    losses: list[float] = field(default_factory=lambda: [0.0] * len(GUESSES))
    games: int = 0

    def weights(self) -> list[float]:
        best = min(self.losses)
        odds = [exp(best - loss) for loss in self.losses]
        total = sum(odds)
        return [each / total for each in odds]

    def skill(self, player: str) -> Skill:
        return self.skills.get(player) or Skill()

    def chance(self, player: str, other: str) -> float:
        """That `player` finishes ahead of `other`, if they do not tie."""
        odds = _log_odds(self.skill(player), self.skill(other))
        return sum(weight / (1 + exp(-each)) for weight, each in zip(self.weights(), odds, strict=True))

    def ratings(self, players: Sequence[str] | None = None) -> dict[str, Rating]:
        """Whoever has not played has a newcomer's rating."""
        weights = self.weights()
        return {player: _rating(self.skill(player), weights) for player in players or sorted(self.skills)}

    def values(self, players: Sequence[str]) -> list[float]:
        """Their ratings alone."""
        weights = self.weights()
        return [AVERAGE + POINTS * fsum(map(mul, weights, self.skill(player).mu)) for player in players]

    @property
    def spread(self) -> float:
        """The fitted standard deviation of skill, in rating points. The smaller, the more the league is luck."""
        return POINTS * sum(weight * guess.spread for weight, guess in zip(self.weights(), GUESSES, strict=True))

    def play(self, places: Places) -> None:
        # Sorted, so that not even rounding depends on the seats.
        ordered = sorted(places, key=lambda place: (place[1], self.skill(place[0]).mu, self.skill(place[0]).sigma))
        skills = [self.skills.setdefault(player, self.skill(player)) for player, _ in ordered]
        ranks: list[float] = [rank for _, rank in ordered]
        if len(skills) > 1:
            self._score(skills, ranks)
            _rate(skills, ranks)
        for skill in skills:
            skill.games += 1
        self.games += 1

    def _score(self, skills: list[Skill], ranks: list[float]) -> None:
        share = _evidence(len(skills))
        for (ahead, rank), (behind, lower) in combinations(zip(skills, ranks, strict=True), 2):
            if rank < lower:
                for index, odds in enumerate(_log_odds(ahead, behind)):
                    self.losses[index] += share * log1p(exp(-odds))


class Ranking(Struct, array_like=True):
    """Everyone, the highest rated first. The first `settled` of them are those who are not provisional."""

    players: list[str]
    values: list[float]
    games: list[int]
    settled: int


class Ratings(Mapping[str, Rating]):
    """Each is worked out when it is first asked for. Whoever has not played has a newcomer's."""

    def __init__(self, ladder: Ladder, ranking: Ranking | None = None) -> None:
        self.ladder, self._weights, self._known = ladder, ladder.weights(), dict[str, Rating]()
        if ranking:
            self.ranking = ranking

    def __getitem__(self, player: str) -> Rating:
        if player not in self._known:
            self._known[player] = _rating(self.ladder.skill(player), self._weights)
        return self._known[player]

    def __contains__(self, player: object) -> bool:
        return player in self.ladder.skills

    def __iter__(self) -> Iterator[str]:
        return iter(self.ladder.skills)

    def __len__(self) -> int:
        return len(self.ladder.skills)

    @cached_property
    def ranking(self) -> Ranking:
        rows = sorted(self.items(), key=lambda row: (row[1].provisional, -row[1].value, row[0]))
        values, games = [each.value for _, each in rows], [each.games for _, each in rows]
        return Ranking([player for player, _ in rows], values, games, sum(not each.provisional for _, each in rows))


def _rate(skills: list[Skill], ranks: list[float]) -> None:
    """`BradleyTerryFull.rate` under every guess, in log odds. The library copies each player for each guess."""
    share, seats = _evidence(len(skills)), range(len(skills))
    pairs = [(one, other, 1.0 if ranks[one] < ranks[other] else 0.5) for one, other in combinations(seats, 2)]
    for guess, drift in enumerate(_DRIFTS):
        variances = [skill.sigma[guess] ** 2 + drift for skill in skills]
        surprises, information = [0.0] * len(skills), [0.0] * len(skills)
        for one, other, score in pairs:
            scale = sqrt(1 + variances[one] + variances[other])
            chance = 1 / (1 + exp((skills[other].mu[guess] - skills[one].mu[guess]) / scale))
            surprise, learnt = (score - chance) / scale, chance * (1 - chance) / (scale * scale)
            surprises[one] += surprise
            surprises[other] -= surprise
            information[one] += learnt
            information[other] += learnt
        for seat, skill in enumerate(skills):
            variance = variances[seat]
            skill.mu[guess] += share * variance * surprises[seat]
            skill.sigma[guess] = sqrt(variance * max(1 - share * variance * information[seat], KAPPA))


def _rating(skill: Skill, weights: list[float]) -> Rating:
    mean = fsum(map(mul, weights, skill.mu))
    squares = map(add, map(mul, skill.mu, skill.mu), map(mul, skill.sigma, skill.sigma))
    variance = sum(map(mul, weights, squares)) - mean * mean
    return Rating(AVERAGE + POINTS * mean, POINTS * sqrt(variance), skill.games)
