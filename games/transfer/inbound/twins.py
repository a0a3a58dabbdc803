"""A game can come twice from one export: as a record or a log, and as rows of `results.csv`, which have no moves."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cached_property
from uuid import UUID

from games.leagues.models import Player
from games.transfer.inbound.held import EXPORTED_RESULT, Held, HeldGames, HeldSeat
from games.transfer.inbound.people import People

Figures = Iterable[tuple[Player | None, int | None, int | None]]  # each player, with their rank and score
Index = dict[tuple[date, frozenset[object]], list[Held]]


class Twins:
    """Where no id tells, a game is known by its day, players and figures. Each is the twin of one other at most."""

    def __init__(self, held: HeldGames, people: People) -> None:
        self._held, self._people = held, people
        self._taken: set[UUID] = set()

    def reserve(self, games: Iterable[Held | None]) -> None:
        """For those that an id does tell."""
        self._taken.update(held.uuid for held in games if held)

    def with_moves(self, day: date, figures: Figures) -> Held | None:
        return self._take(self._with_moves, day, figures)

    def bare(self, day: date, figures: Figures) -> Held | None:
        return self._take(self._bare, day, figures)

    def _take(self, index: Index, day: date, figures: Figures) -> Held | None:
        wanted = frozenset(figures)
        days = (day + timedelta(shift) for shift in (0, -1, 1) if date.min < day < date.max)  # time zones may differ
        twin = next((held for at in days for held in index.get((at, wanted), []) if held.uuid not in self._taken), None)
        self.reserve([twin])
        return twin

    @cached_property
    def _with_moves(self) -> Index:
        return self._index(lambda held: held.moves > 0)

    @cached_property
    def _bare(self) -> Index:
        return self._index(lambda held: (held.origin or "").startswith(EXPORTED_RESULT))

    def _index(self, wanted: Callable[[Held], bool]) -> Index:
        index: Index = defaultdict(list)
        for held in filter(wanted, self._held.by_uuid.values()):
            figures = frozenset((self._people.person(player), *rest) for player, *rest in self._held.seats(held))
            index[held.played_at.date(), figures].append(held)
        return index


def same_result(bare: list[HeldSeat], full: list[HeldSeat]) -> bool:
    """Seat by seat, as players may have been renamed. A sheet may have had no scores."""
    return len(bare) == len(full) and all(
        one.rank == other.rank and one.circle in (None, other.circle) for one, other in zip(bare, full, strict=True)
    )
