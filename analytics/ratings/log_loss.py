"""How well these ratings, and the usual alternatives, predict each game before it is played."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, permutations
from math import log
from random import Random
from typing import Any, Protocol

from openskill.models import BradleyTerryFull, PlackettLuce

from analytics.ratings.ladder import Ladder, Places

ELO_K = 32
OURS = "Slamopolis"


class System(Protocol):
    def chance(self, player: str, other: str) -> float: ...
    def play(self, places: Places) -> None: ...


class Elo:
    """Pairwise, with K shared among the opponents."""

    def __init__(self) -> None:
        self.ratings: dict[str, float] = defaultdict(float)

    def chance(self, player: str, other: str) -> float:
        return 1 / (1 + 10 ** ((self.ratings[other] - self.ratings[player]) / 400))

    def play(self, places: Places) -> None:
        surprises = [
            (player, (rank < other_rank) + (rank == other_rank) / 2 - self.chance(player, other))
            for (player, rank), (other, other_rank) in permutations(places, 2)
        ]
        for player, surprise in surprises:
            self.ratings[player] += ELO_K / (len(places) - 1) * surprise


class OpenSkillDefaults:
    def __init__(self, model: type[PlackettLuce | BradleyTerryFull]) -> None:
        self.model: Any = model()
        self.ratings: dict[str, Any] = defaultdict(self.model.rating)

    def chance(self, player: str, other: str) -> float:
        return float(self.model.predict_win([[self.ratings[player]], [self.ratings[other]]])[0])

    def play(self, places: Places) -> None:
        rated = self.model.rate([[self.ratings[player]] for player, _ in places], ranks=[rank for _, rank in places])
        self.ratings.update((player, new) for (player, _), [new] in zip(places, rated, strict=True))


SYSTEMS: dict[str, Callable[[], System]] = {
    OURS: Ladder,
    f"Elo, K = {ELO_K}": Elo,
    "OpenSkill PlackettLuce": lambda: OpenSkillDefaults(PlackettLuce),
    "OpenSkill BradleyTerryFull": lambda: OpenSkillDefaults(BradleyTerryFull),
}


def log_losses(games: Iterable[Places]) -> tuple[dict[str, float], int]:
    """Each system's mean log loss over the pairs that did not tie, and how many pairs those were."""
    systems = {name: make() for name, make in SYSTEMS.items()}
    losses, pairs = dict.fromkeys(systems, 0.0), 0
    for places in games:
        ranked = sorted(places, key=lambda place: place[1])
        ordered = [(ahead, behind) for (ahead, rank), (behind, lower) in combinations(ranked, 2) if rank < lower]
        pairs += len(ordered)
        for name, system in systems.items():
            losses[name] -= sum(log(max(system.chance(*pair), 1e-15)) for pair in ordered)
            system.play(places)
    return {name: loss / max(pairs, 1) for name, loss in losses.items()}, pairs


def simulated_results(seed: int, games: int, players: int, spread: float) -> Iterator[Places]:
    """Each score is the player's skill, drawn once with deviation `spread`, plus luck of deviation 1, rounded."""
    rng = Random(seed)
    skills = {f"Player {number}": rng.gauss(0, spread) for number in range(players)}
    for _ in range(games):
        table = rng.sample(list(skills), rng.choice((2, 2, 2, 3, 4)))
        scores = [round(8 * rng.gauss(skills[player], 1)) for player in table]
        yield [
            (player, 1 + sum(other > score for other in scores)) for player, score in zip(table, scores, strict=True)
        ]
