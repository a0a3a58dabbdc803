"""A game can come twice with no id to tell it by: as a record, as rows of an export, and as rows of a club's sheet."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cached_property
from uuid import UUID

from games.leagues.models import Player
from slamopolis.transfer.inbound.held import Held, HeldGames, HeldSeat
from slamopolis.transfer.inbound.people import People

Figure = tuple[Player | None, int | None, int | None]  # a player, with their rank and score
ANY_ZONE = (0, -1, 1)


class Twins:
    """Knows the `wanted` games by their day, players and figures. Each is the twin of one other at most."""

    def __init__(self, held: HeldGames, people: People, wanted: Callable[[Held], bool]) -> None:
        self._held, self._people, self._wanted = held, people, wanted
        self._taken: set[UUID] = set()

    def reserve(self, games: Iterable[Held | None]) -> None:
        """For those that an id does tell."""
        self._taken.update(held.uuid for held in games if held)

    def take(self, day: date, figures: Iterable[Figure], shifts: Iterable[int] = (0,)) -> Held | None:
        """`shifts` are in days, for a game that may have been dated in another time zone."""
        wanted = frozenset(figures)
        days = (day + timedelta(shift) for shift in shifts if not shift or date.min < day < date.max)
        twin = self._free(held for at in days for held in self._index.get(at, {}).get(wanted, []))
        self.reserve([twin])
        return twin

    def nearly(self, day: date, figures: Iterable[Figure]) -> Held | None:
        """One that a ruling or a renaming could have made of that game: the same players, or all seats but one."""
        given = list(figures)
        players = {player for player, *_ in given}
        return self._free(
            held
            for theirs, games in self._index.get(day, {}).items()
            if len(theirs) == len(given) and (len(theirs - {*given}) == 1 or {each[0] for each in theirs} == players)
            for held in games
        )

    def _free(self, games: Iterable[Held]) -> Held | None:
        return next((held for held in games if held.uuid not in self._taken), None)

    @cached_property
    def _index(self) -> dict[date, dict[frozenset[Figure], list[Held]]]:
        index: dict[date, dict[frozenset[Figure], list[Held]]] = defaultdict(lambda: defaultdict(list))
        for held in filter(self._wanted, self._held.by_uuid.values()):
            seats = self._held.seats(held)
            figures = frozenset((self._people.person(player), rank, circle) for player, rank, circle in seats)
            index[held.played_at.astimezone(self._held.league.zone).date()][figures].append(held)
        return index


def same_result(bare: list[HeldSeat], full: list[HeldSeat]) -> bool:
    """Seat by seat, as players may have been renamed. A sheet may have had no scores."""
    return len(bare) == len(full) and all(
        one.rank == other.rank and one.circle in (None, other.circle) for one, other in zip(bare, full, strict=True)
    )
