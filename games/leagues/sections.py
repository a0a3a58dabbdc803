"""Each app adds its own part of a whole league's export and import, from its `AppConfig.ready()`:

    sections.register("seasons", list[SeasonData], dump, load)

`dump(league, files)` gives a value of the shape, which is written to `sections/<name>.json`. Only organisers get it.
It should name players and games by UUID, which an import keeps, and never by primary key. Accounts do not travel.

`load(league, data, files)` runs for organisers only, inside the import's last transaction, when the league's players
and games are in place. Loading the same data again must add nothing, and must not undo what the league has changed
since. The data comes from outside: give the shape limits, look everything up within `league`, and raise `Unloadable`
to refuse the whole import. A constraint that fails refuses it too.

That transaction holds up the games being recorded. A section with work to do for every game uses `register_prepared`:
its `prepare(league, data, files)` runs beforehand, when most of the games are staged, and returns what is left to do.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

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
    order: int


_SECTIONS: dict[str, Section[Any]] = {}


def register(
    name: str,
    shape: type[T],
    dump: Callable[[League, FilesOut], T],
    load: Callable[[League, T, FilesIn], object],
    order: int = 0,
) -> None:
    """Sections load by `order`, then by name."""
    register_prepared(name, shape, dump, lambda *given: partial(load, *given), order)


def register_prepared(
    name: str,
    shape: type[T],
    dump: Callable[[League, FilesOut], T],
    prepare: Callable[[League, T, FilesIn], Callable[[], object]],
    order: int = 0,
) -> None:
    _SECTIONS[name] = Section(name, shape, dump, prepare, order)


def registered() -> dict[str, Section[Any]]:
    return {each.name: each for each in sorted(_SECTIONS.values(), key=lambda each: (each.order, each.name))}
