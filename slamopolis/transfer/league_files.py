"""Importing the rest of an exported league: its settings, players and merges, and each app's section and photos."""

import codecs
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from io import BytesIO
from types import TracebackType
from typing import Any, Self, TypeVar

import msgspec
from django.db import DataError, IntegrityError

from games.common import pictures
from games.engine.rejections import Rejected
from games.leagues.models import League, Player
from games.leagues.names import tidy
from games.leagues.sections import Section, Unloadable
from games.store.projector.signals import league_changed
from slamopolis.transfer import layout
from slamopolis.transfer.game_files import ELSEWHERE
from slamopolis.transfer.layout import ExportedPlayer, LeagueFile, SectionFile
from slamopolis.transfer.report import BadFile, counted, quoted
from slamopolis.transfer.sources import Source
from slamopolis.transfer.state import ImportRoster, ImportState

T = TypeVar("T")


class Attachments:
    """Use in a `with` block: leaving it removes the pictures that no stored row names."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {source.base: source for source in sources}
        self._ready: dict[str, str] = {}
        self._used: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        for stored in [*self._ready.values(), *(self._used if error else [])]:
            pictures.remove(stored)

    def prepare(self) -> None:
        """Cleaning a picture is slow, so it is done before the transaction that live games wait for."""
        for name in self._sources:
            with suppress(Unloadable):  # raised again if a section asks for it
                self._ready[name] = self._stored(name)

    def read(self, name: str) -> bytes:
        if name not in self._sources:
            raise Unloadable(f"It needs the export's file files/{name}, which is not among these.")
        try:
            content = self._sources[name].read(pictures.MAX_BYTES)
        except BadFile as error:
            raise Unloadable(f"files/{name} {error}") from None
        if not name.startswith(layout.digest(content)):
            raise Unloadable(f"files/{name} has changed since it was exported.")
        return content

    def picture(self, name: str) -> str:
        self._used.append(self._ready.pop(name, "") or self._stored(name))
        return self._used[-1]

    def _stored(self, name: str) -> str:
        try:
            return pictures.store(pictures.cleaned(BytesIO(self.read(name))))
        except pictures.BadPicture as error:
            raise Unloadable(f"files/{name} cannot be used. {error}") from None


def _decoded(content: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8), type=shape)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"is not part of an exported league: {error}") from None


def import_league(state: ImportState, source: Source, created: bool) -> LeagueFile:
    """A league that was `created` for this import takes the exported league's name."""
    file = _decoded(source.read_within(layout.MAX_SECTION_BYTES), LeagueFile)
    if any(player.id in state.people.elsewhere for player in file.players):
        state.report.problem("conflict", f"{source.name} is in conflict: the id of one of its players {ELSEWHERE}")
        return file
    people = state.people
    unmerged = {player.id for player in file.players if not player.merged_into}
    for player in sorted(file.players, key=lambda player: player.id not in unmerged):
        if player.merged_into and player.merged_into not in unmerged:
            raise BadFile(f"merges {quoted(player.name)} into a player whom it does not have")
        into = people.person(player.merged_into) if player.merged_into else None
        people.join(player.id, player.name, player.email, into, player.erased, player.short_name)
    _chain_merges(people, file.players)
    _import_settings(state, file, created)
    return file


def _chain_merges(people: ImportRoster, exported: list[ExportedPlayer]) -> None:
    """Keeps who was merged through whom, so that each merge can be undone here as it could there."""
    new = {player.id for player in people.new}
    for each in exported:
        player, through = people.by_id[each.id], people.by_id.get(each.merged_through or each.merged_into or each.id)
        if each.id in new and each.merged_into and through and through.merged_into == player.merged_into:
            step: Player | None = through
            while step and step != player:
                step = step.merged_through
            if step:
                raise BadFile(f"merges {quoted(each.name)} in a circle")
            player.merged_through = through


def _import_settings(state: ImportState, file: LeagueFile, created: bool) -> None:
    league = state.league
    if state.existing.by_uuid:
        if (file.time_zone, file.options) != (league.time_zone, league.options):
            state.report.note("This league has games already, so it keeps its own time zone and rule options.")
        return
    settings = {
        "name": tidy(file.name) or league.name if created else league.name,
        "time_zone": file.time_zone,
        "rule_options": msgspec.structs.asdict(file.options),
        "hide_live": file.hide_live or league.hide_live,
        "corrections_need_referee": file.corrections_need_referee or league.corrections_need_referee,
        "simulated": file.simulated,
    }
    if file.public and not league.public:
        state.report.note("The exported league was public. This one stays private until its settings say otherwise.")
    for name, value in settings.items():
        setattr(league, name, value)
    state.report.sections.append("settings")
    state.final_writes.append(lambda: League.objects.filter(pk=league.pk).update(**settings))
    state.final_writes.append(lambda: league_changed.send(League, league=league))


def note_missing_games(state: ImportState, file: LeagueFile) -> None:
    if (missing := file.games - len(state.existing.by_uuid)) > 0 and not state.report.problem_count:
        state.report.note(f"The export had {counted(missing, 'more game')} than these files bring.")


def read_section(source: Source) -> tuple[Source, Section[Any], Any]:
    file = _decoded(source.read_within(layout.MAX_SECTION_BYTES), SectionFile)
    if not (section := layout.SECTIONS.get(file.section)):
        raise BadFile(f"holds a section, {quoted(file.section)}, that this version of Slamopolis does not know")
    return source, section, _decoded(bytes(file.data), section.shape)


def import_sections(state: ImportState, found: list[tuple[Source, Section[Any], Any]], files: Attachments) -> None:
    order = list(layout.SECTIONS)
    if found and state.writing:
        files.prepare()
    for source, section, data in sorted(found, key=lambda each: order.index(each[1].name)):
        if _holds_anything(data):
            state.report.sections.append(section.name)
            if state.writing:
                load = _run(source, partial(section.prepare, state.league, data, files))
                state.final_writes.append(partial(_run, source, load))


def _holds_anything(data: Any) -> bool:
    return any(msgspec.structs.astuple(data)) if isinstance(data, msgspec.Struct) else bool(data)


def _run(source: Source, step: Callable[[], T]) -> T:
    try:
        return step()
    except (Unloadable, Rejected) as error:
        raise Unloadable(f"{source.name} cannot be imported. {error}") from None
    except (IntegrityError, DataError, OverflowError):  # the database's own words could quote another league's row
        raise Unloadable(f"{source.name} conflicts with itself, or with what this installation holds.") from None
