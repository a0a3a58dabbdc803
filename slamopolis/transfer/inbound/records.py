"""Game records. One is known again by its content, or as the export of a game that the league has."""

from datetime import UTC

from games.engine.rejections import Illegal
from games.engine.rules.options import Options
from games.engine.rules.record import MAX_BYTES, Malformed, Record, read_record
from games.leagues.models import Player
from games.leagues.names import folded
from games.leagues.roster import BadNames
from games.store.service import drafts
from games.store.service.drafts import Draft
from slamopolis.transfer.inbound.held import RECORD, Held, origin_of, play_of, seats_of
from slamopolis.transfer.inbound.intake import Intake
from slamopolis.transfer.inbound.sources import Source
from slamopolis.transfer.inbound.twins import ANY_ZONE, same_result
from slamopolis.transfer.report import BadFile


def read(source: Source) -> Record:
    try:
        return read_record(source.read(MAX_BYTES))
    except Malformed as error:
        raise BadFile(f"is not a game record: {error}") from None


def play_of_record(record: Record) -> str:
    options = record.options or Options()
    return play_of(record.rules, record.tube_size, options, bool(record.void), record.ids, record.moves)


def take(intake: Intake, source: Source) -> None:
    record = read(source)
    play = play_of_record(record)
    stated = record.played_at or None
    moment = stated.astimezone(UTC) if stated and stated.tzinfo else stated
    origin = origin_of(RECORD, play, moment, [folded(name) for name in record.names])
    if origin in intake.held.by_origin or _was_exported(intake, source, record, play):
        intake.report.games.already += 1
        return
    bare = intake.held.from_sheet(source.game)
    try:
        # A game that is here already must add no player, though one has been renamed.
        players = [Player(name=name) for name in record.names] if bare else intake.people.table(record.names)
        draft = drafts.from_record(intake.league, intake.caller, record, players, origin)
    except BadNames as error:
        raise BadFile(f"cannot be imported: {error}") from None
    except Illegal as error:
        intake.report.problem("illegal", f"{source.name}, move {error.details['move']}: {error.message}")
        return
    if source.game in intake.held.by_uuid or (bare and not same_result(intake.held.seats(bare), seats_of(draft))):
        intake.report.problem(
            "conflict",
            f"{source.name} conflicts with game {source.game}, from which it was exported: one of them has changed "
            "since. Leave the file out, or rename it to import it as a game of its own.",
        )
    elif bare or (not source.game and _has_bare_twin(intake, draft)):
        intake.report.games.already += 1
        intake.report.note(f"{source.name} adds nothing: the league has that game from a sheet, without its moves.")
    else:
        intake.add(draft, play)


def _has_bare_twin(intake: Intake, draft: Draft) -> bool:
    figures = [(intake.people.person(player), rank, circle) for player, rank, circle in seats_of(draft)]
    day = draft.game.played_at.astimezone(intake.league.zone).date()
    return bool(intake.twins.take(day, figures, ANY_ZONE))


def _was_exported(intake: Intake, source: Source, record: Record, play: str) -> bool:
    def is_theirs(held: Held) -> bool:
        # The file's name tells its game even when a player has been renamed since.
        seated = [intake.people.person(seat.player) for seat in intake.held.seats(held)]
        return held.uuid == source.game or seated == players

    played_at = drafts.played_at_of(record, intake.league)
    if not played_at or not (twins := intake.held.at(played_at, len(record.moves))):
        return False
    players = [intake.people.find(name) for name in record.names]
    return any(is_theirs(held) and intake.held.play(held) == play for held in twins)
