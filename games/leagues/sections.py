"""A feature's part of a whole league's export and import.

`dump(league, files)` gives a value of the shape, which is written to `sections/<name>.json`. Only organisers get it.
It should name players and games by UUID, which an import keeps, and never by primary key. Accounts are left out.

`load(league, data, files)` runs for organisers only, inside the import's last transaction, when the league's players
and games are in place. Loading the same data again must add nothing, and must not undo what the league has changed
since. The data comes from outside: give the shape limits, look everything up within `league`, and raise `Unloadable`
to refuse the whole import. A constraint that fails refuses it too.

That transaction holds up the games being recorded. A section with work to do for every game gives `prepare` instead:
`prepare(league, data, files)` runs beforehand, when most of the games are staged, and returns what is left to do.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol, TypeVar

from games.leagues.models import League

T = TypeVar("T")


class Unloadable(ValueError):
    """Its text is shown to the organiser."""


class FilesOut(Protocol):
    def add(self, content: bytes, suffix: str) -> str:
        """Puts a file, such as a photo, in the export. `suffix` is like ".jpg". Keep the name that comes back."""


class FilesIn(Protocol):
    def read(self, name: str) -> bytes:
        """The file that `add` gave this name. Raises `Unloadable` when it is missing or changed."""

    def picture(self, name: str) -> str:
        """The same file, cleaned and stored by `pictures`: its name there. A failed import removes it again."""


@dataclass(frozen=True)
class Section(Generic[T]):
    name: str
    shape: type[T]
    dump: Callable[[League, FilesOut], T]
    prepare: Callable[[League, T, FilesIn], Callable[[], object]]


def in_one_step(load: Callable[[League, T, FilesIn], object]) -> Callable[[League, T, FilesIn], Callable[[], object]]:
    """The `prepare` of a section that has nothing to do beforehand."""
    return lambda *given: partial(load, *given)
