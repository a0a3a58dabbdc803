"""The Kap catalogue and tube lists. What the league has under the same name with other values is a conflict."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property, partial
from uuid import UUID

from games.catalogue import kaps, tubes
from games.catalogue.models import MAX_POINTS, MAX_TUBE, CatalogueKap, Kind, Tube, TubeKap
from games.engine.rejections import Rejected
from games.leagues.models import Player
from games.leagues.names import name_key
from slamopolis.transfer.report import quoted
from slamopolis.transfer.sheets import cells
from slamopolis.transfer.sheets.cells import BadCell, Line, Sheet
from slamopolis.transfer.sheets.headers import word
from slamopolis.transfer.state import ImportState

_KINDS = {f"{kind}{tail}": kind for kind in Kind.values for tail in ("", "kap")}
Counts = dict[str, int]  # by a Kap's key


@dataclass
class _Listed:
    line: Line
    player: Player
    name: str
    counts: Counter[str] = field(default_factory=Counter)


class Catalogue:
    def __init__(self, state: ImportState) -> None:
        self.state, self.report = state, state.report
        self._new: list[CatalogueKap] = []
        self._spoilt: set[str] = set()

    @cached_property
    def _kaps(self) -> dict[str, CatalogueKap]:
        return {kap.key: kap for kap in self.state.league.kaps.all()}

    @cached_property
    def _tubes(self) -> dict[tuple[UUID, str], Counts]:
        owned = tubes.of_league(self.state.league)
        counts: dict[UUID, Counts] = defaultdict(dict)
        for tube, kap, count in TubeKap.objects.filter(tube__in=owned).values_list("tube", "kap__key", "count"):
            counts[tube][kap] = count
        return {(tube.player.person.id, tube.key): counts[tube.id] for tube in owned}

    def has(self, name: str) -> bool:
        return name_key(name) in self._kaps or any(name == kap.statement for kap in self._kaps.values())

    def take_kaps(self, sheet: Sheet) -> None:
        for line in sheet.lines():
            if kap := self._kap_in(sheet, line):
                self._take_kap(sheet, line, kap)
        if len(self._kaps) > kaps.MAX_KAPS:
            self.report.problem("unreadable", f"{sheet.name} takes the catalogue past its {kaps.MAX_KAPS:,} Kaps.")
        new, self._new = self._new, []
        self.state.final_writes.append(partial(self._save_kaps, new))

    def _kap_in(self, sheet: Sheet, line: Line) -> CatalogueKap | None:
        before = self.report.problem_count
        name, kind = sheet.read(line, "name", cells.name), sheet.read(line, "kind", _kind)
        attack, defense = sheet.read(line, "attack", _points), sheet.read(line, "defense", _points)
        statement = (sheet.read(line, "statement", cells.text) or "").replace("\r\n", "\n")
        if name and attack is not None and defense is not None and self.report.problem_count == before:
            kind = kind or (Kind.ACTION if statement else Kind.CHARACTER)
            try:
                return kaps.describe(CatalogueKap(league=self.state.league), name, attack, defense, kind, statement)
            except Rejected as rejection:
                sheet.problem(line, "statement", rejection.message)
        self._spoilt.add(name_key(name or ""))
        return None

    def _take_kap(self, sheet: Sheet, line: Line, kap: CatalogueKap) -> None:
        known = self._kaps.setdefault(kap.key, kap)
        stated = [column for column in ("attack", "defense", "kind", "statement") if column in line.cells]
        if known is kap:
            self._new.append(kap)
            self.report.kaps.new += 1
        elif column := next((each for each in stated if getattr(known, each) != getattr(kap, each)), None):
            where = "an earlier row" if known._state.adding else "the catalogue"
            cause = (
                f"{quoted(kap.name)} conflicts with {where}, where its {column} is {quoted(getattr(known, column))}."
            )
            sheet.problem(line, column, f"{cause} Give it another name, or change it under Kaps.", "conflict")
        else:
            self.report.kaps.already += 1

    def _save_kaps(self, new: list[CatalogueKap]) -> None:
        # An exported league's own catalogue may just have brought the same Kaps.
        stored = set(self.state.league.kaps.values_list("key", flat=True))
        kaps.add_all(self.state.league, [kap for kap in new if kap.key not in stored])

    def take_tubes(self, sheet: Sheet) -> None:
        listed: dict[tuple[UUID, str], _Listed] = {}
        for line in sheet.lines():
            owner, name, kap = (sheet.read(line, column, cells.name) for column in ("player", "tube", "kap"))
            count = sheet.read(line, "count", _count) if "count" in line.cells else 1
            if kap and name_key(kap) not in self._kaps and name_key(kap) not in self._spoilt:
                sheet.problem(line, "kap", f"the catalogue has no {quoted(kap)}. Import it first, or with this sheet.")
            elif owner and name and kap and count:
                player = self.state.people.player(owner)
                tube = listed.setdefault((player.id, name_key(name)), _Listed(line, player, name))
                tube.counts[name_key(kap)] += count
        new = [tube for key, tube in listed.items() if self._is_new(sheet, key, tube)]
        self.state.final_writes.append(partial(self._save_tubes, new))

    def _is_new(self, sheet: Sheet, key: tuple[UUID, str], tube: _Listed) -> bool:
        called = f"{tube.player}’s tube {quoted(tube.name)}"
        if tube.counts.total() > MAX_TUBE:
            sheet.problem(tube.line, "tube", f"{called} has {tube.counts.total():,} Kaps. The most is {MAX_TUBE}.")
        elif key not in self._tubes:
            self._tubes[key] = dict(tube.counts)
            self.report.tubes.new += 1
            return True
        elif self._tubes[key] == dict(tube.counts):
            self.report.tubes.already += 1
        else:
            cause = f"{called} conflicts with their tube of that name, which has other Kaps."
            sheet.problem(tube.line, "tube", f"{cause} Give it another name, or change it under Kaps.", "conflict")
        return False

    def _save_tubes(self, new: list[_Listed]) -> None:
        stored = {kap.key: kap for kap in self.state.league.kaps.all()}
        for tube in new:
            if not tube.counts.keys() <= stored.keys():
                raise Rejected("unknown_kap", f"One of the Kaps of {quoted(tube.name)} has just left the catalogue.")
            if not tubes.find(tube.player, tube.name):
                tubes.save(Tube(player=tube.player), tube.name, {stored[key]: n for key, n in tube.counts.items()})


def _kind(cell: object) -> str:
    if not (kind := _KINDS.get(word(cell))):
        raise BadCell(f"{quoted(cell)} is neither character nor action.")
    return kind


def _points(cell: object) -> int:
    if not 0 <= (points := cells.whole(cell)) <= MAX_POINTS:
        raise BadCell(f"{points} is not from 0 to {MAX_POINTS}.")
    return points


def _count(cell: object) -> int:
    if not 0 <= (count := cells.whole(cell.strip(" xX×") if isinstance(cell, str) else cell)) <= MAX_TUBE:
        raise BadCell(f"{count} is not from 0 to {MAX_TUBE}.")
    return count
