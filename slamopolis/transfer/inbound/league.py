"""The rest of an exported league: its settings, its players with their merges, and each app's section."""

import codecs
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import msgspec
from django.db import DataError, IntegrityError

from games.engine.rejections import Rejected
from games.leagues.models import League, Player
from games.leagues.names import tidy
from games.leagues.sections import Section, Unloadable
from games.store.projector.signals import league_changed
from slamopolis.transfer import layout
from slamopolis.transfer.inbound.attachments import Attachments
from slamopolis.transfer.inbound.intake import Intake
from slamopolis.transfer.inbound.logs import ELSEWHERE
from slamopolis.transfer.inbound.people import People
from slamopolis.transfer.inbound.sources import Source
from slamopolis.transfer.layout import ExportedPlayer, LeagueFile, SectionFile
from slamopolis.transfer.report import BadFile, counted, quoted

T = TypeVar("T")


def _decoded(content: bytes, shape: type[T]) -> T:
    if len(content) > layout.MAX_SECTION_BYTES:
        raise BadFile(f"is larger than the limit of {layout.MAX_SECTION_BYTES // 2**20} MB")
    try:
        return msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8), type=shape)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"is not part of an exported league: {error}") from None


def read_league(source: Source) -> LeagueFile:
    return _decoded(source.read(layout.MAX_SECTION_BYTES), LeagueFile)


def take_league(intake: Intake, source: Source, file: LeagueFile, created: bool) -> None:
    if any(player.id in intake.people.elsewhere for player in file.players):
        intake.report.problem("conflict", f"{source.name} is in conflict: the id of one of its players {ELSEWHERE}")
        return
    people = intake.people
    unmerged = {player.id for player in file.players if not player.merged_into}
    for player in sorted(file.players, key=lambda player: player.id not in unmerged):
        if player.merged_into and player.merged_into not in unmerged:
            raise BadFile(f"merges {quoted(player.name)} into a player whom it does not have")
        into = people.person(player.merged_into) if player.merged_into else None
        people.join(player.id, player.name, player.email, into, player.erased)
    _chain_merges(people, file.players)
    _take_settings(intake, file, created)


def _chain_merges(people: People, exported: list[ExportedPlayer]) -> None:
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


def _take_settings(intake: Intake, file: LeagueFile, created: bool) -> None:
    league = intake.league
    if intake.held.by_uuid:
        if (file.time_zone, file.options) != (league.time_zone, league.options):
            intake.report.note("This league has games already, so it keeps its own time zone and rule options.")
        return
    settings = {
        "name": tidy(file.name) or league.name if created else league.name,
        "time_zone": file.time_zone,
        "rule_options": msgspec.structs.asdict(file.options),
        "hide_live": file.hide_live or league.hide_live,
        "simulated": file.simulated,
    }
    if file.public and not league.public:
        intake.report.note("The exported league was public. This one stays private until its settings say otherwise.")
    for name, value in settings.items():
        setattr(league, name, value)
    intake.report.sections.append("settings")
    intake.last.append(lambda: League.objects.filter(pk=league.pk).update(**settings))
    intake.last.append(lambda: league_changed.send(League, league=league))


def note_missing_games(intake: Intake, file: LeagueFile) -> None:
    if (missing := file.games - len(intake.held.by_uuid)) > 0 and not intake.report.problem_count:
        intake.report.note(f"The export had {counted(missing, 'more game')} than these files bring.")


def read_section(source: Source) -> tuple[Section[Any], Any]:
    file = _decoded(source.read(layout.MAX_SECTION_BYTES), SectionFile)
    if not (section := layout.SECTIONS.get(file.section)):
        raise BadFile(f"holds a section, {quoted(file.section)}, that this version of Slamopolis does not know")
    return section, _decoded(bytes(file.data), section.shape)


def take_sections(intake: Intake, found: list[tuple[Source, Section[Any], Any]], files: Attachments) -> None:
    order = list(layout.SECTIONS)
    if found and intake.writing:
        files.prepare()
    for source, section, data in sorted(found, key=lambda each: order.index(each[1].name)):
        if _holds_anything(data):
            intake.report.sections.append(section.name)
            if intake.writing:
                load = _run(source, partial(section.prepare, intake.league, data, files))
                intake.last.append(partial(_run, source, load))


def _holds_anything(data: Any) -> bool:
    return any(msgspec.structs.astuple(data)) if isinstance(data, msgspec.Struct) else bool(data)


def _run(source: Source, step: Callable[[], T]) -> T:
    try:
        return step()
    except (Unloadable, Rejected) as error:
        raise Unloadable(f"{source.name} cannot be imported. {error}") from None
    except (IntegrityError, DataError, OverflowError):  # the database's own words could quote another league's row
        raise Unloadable(f"{source.name} conflicts with itself, or with what this installation holds.") from None
