"""The one walk through a game's moves: for the entry page, spectators, the replay and disputes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from games.engine.display.scene import changed_kaps
from games.engine.log.entries import Step
from games.engine.rules import events as e
from games.engine.rules.evolve import fold
from games.engine.rules.kaps import Kap
from games.engine.rules.narration import Arithmetic, arithmetic, sentence
from games.engine.rules.table import Table

KapNames = Mapping[str, str]  # by Kap id: the names given afterwards to Kaps that were recorded without one


class NarratedMove:
    """One move, numbered from 1. The table changes in place, so read `before`, `sentence` and `sums` first."""

    __slots__ = ("_applied", "_names", "_table", "events", "id", "number")

    def __init__(self, table: Table, names: Sequence[str], number: int, id: str, events: list[e.Event]) -> None:
        self._table, self._names, self._applied = table, names, False
        self.number, self.id, self.events = number, id, events

    @property
    def before(self) -> Table:
        assert not self._applied, "the table has moved on"
        return self._table

    @property
    def sentence(self) -> str:
        return sentence(self.before, self.events, self._names)

    @property
    def sums(self) -> Arithmetic | None:
        lead = self.events[0]
        return arithmetic(self.before, lead) if isinstance(lead, e.Confronted) else None

    @property
    def changed(self) -> list[str]:
        return changed_kaps(self.events)

    def apply(self) -> Table:
        """The table after the move. `narrate` calls this itself before it goes on."""
        if not self._applied:
            self._applied = True
            fold(self._table, self.events)
        return self._table


def narrate(
    table: Table, steps: Iterable[Step], names: Sequence[str] = (), kap_names: KapNames | None = None, start: int = 0
) -> Iterator[NarratedMove]:
    """Folds `steps` into `table`, which stands after `start` moves. `names` are the players', in seat order."""
    if kap_names:
        table.kaps = with_names(table, kap_names).kaps
    for number, step in enumerate(steps, start + 1):
        events = _named_events(step.events, kap_names) if kap_names else step.events
        move = NarratedMove(table, names, number, step.id, events)
        yield move
        move.apply()


def with_names(table: Table, kap_names: KapNames) -> Table:
    """The table with its Kaps' later names, to be read only: it shares the rest with `table`."""
    named = _named((table.kaps[id] for id in kap_names if id in table.kaps), kap_names)
    return replace(table, kaps=table.kaps | {kap.id: kap for kap in named}) if named else table


def _named(kaps: Iterable[Kap], kap_names: KapNames) -> list[Kap]:
    return [kap if kap.name else replace(kap, name=kap_names.get(kap.id, "")) for kap in kaps]


def _named_events(events: list[e.Event], kap_names: KapNames) -> list[e.Event]:
    lead = events[0]
    if isinstance(lead, e.BasestackSlammed):
        lead = replace(lead, flipped=_named(lead.flipped, kap_names))
    elif isinstance(lead, e.TableSet):
        lead = replace(lead, seats=[replace(seat, found=_named(seat.found, kap_names)) for seat in lead.seats])
    return [lead, *events[1:]]
