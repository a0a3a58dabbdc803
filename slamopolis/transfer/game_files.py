"""Importing records, which are recognised by their content, and logs, which keep their history, hashes and ids."""

from collections.abc import Iterable
from datetime import UTC
from functools import cached_property
from uuid import UUID

from games.engine.log.errors import Unreadable, VerificationFailed
from games.engine.log.logfile import MAX_LOG_BYTES, VerifiedLog
from games.engine.rejections import Illegal
from games.engine.rules.options import Options
from games.engine.rules.record import MAX_BYTES, Malformed, Record, read_record
from games.leagues.models import Player
from games.leagues.names import folded
from games.leagues.roster import BadNames
from games.store.log.files import ReadLog, read_log
from games.store.log.models import Game, StoredEntry
from games.store.projector import tables
from games.store.service import batch, drafts
from games.store.service.drafts import Draft
from slamopolis.transfer.existing_games import (
    ANY_ZONE,
    RECORD,
    ExistingGame,
    line_digest,
    origin_of,
    play_digest,
    same_result,
    seats_of,
)
from slamopolis.transfer.report import BadFile, quoted
from slamopolis.transfer.sources import Source
from slamopolis.transfer.state import ImportState


def _read_record(source: Source) -> Record:
    try:
        return read_record(source.read(MAX_BYTES))
    except Malformed as error:
        raise BadFile(f"is not a game record: {error}") from None


def record_digest(record: Record) -> str:
    options = record.options or Options()
    return play_digest(record.rules, record.tube_size, options, bool(record.void), record.ids, record.moves)


def import_record(state: ImportState, source: Source) -> None:
    record = _read_record(source)
    play = record_digest(record)
    stated = record.played_at or None
    moment = stated.astimezone(UTC) if stated and stated.tzinfo else stated
    origin = origin_of(RECORD, play, moment, [folded(name) for name in record.names])
    if origin in state.existing.by_origin or _was_exported(state, source, record, play):
        state.report.games.already += 1
        return
    bare = state.existing.from_sheet(source.game)
    try:
        # A game that is here already must add no player, though one has been renamed.
        players = [Player(name=name) for name in record.names] if bare else state.people.table(record.names)
        draft = drafts.from_record(state.league, state.caller, record, players, origin)
    except BadNames as error:
        raise BadFile(f"cannot be imported: {error}") from None
    except Illegal as error:
        state.report.problem("illegal", f"{source.name}, move {error.details['move']}: {error.message}")
        return
    if source.game in state.existing.by_uuid or (bare and not same_result(state.existing.seats(bare), seats_of(draft))):
        state.report.problem(
            "conflict",
            f"{source.name} conflicts with game {source.game}, from which it was exported: one of them has changed "
            "since. Leave the file out, or rename it to import it as a game of its own.",
        )
    elif bare or (not source.game and _duplicates_a_result(state, draft)):
        state.report.games.already += 1
        state.report.note(f"{source.name} adds nothing: the league has that game from a sheet, without its moves.")
    else:
        state.add(draft, play)


def _duplicates_a_result(state: ImportState, draft: Draft) -> bool:
    figures = state.existing.figures(seats_of(draft))
    day = draft.game.played_at.astimezone(state.league.zone).date()
    return bool(state.duplicates.take(day, figures, lambda other: other.from_exported_sheet, ANY_ZONE))


def _renamed_since(existing: ExistingGame, record: Record, seated: list[Player], players: list[Player | None]) -> bool:
    """Whether the record's names are ones that the game's players had when it was downloaded."""
    if not existing.pk or len(seated) != len(players):
        return False
    game = Game.objects.get(pk=existing.pk)
    texts = {digest: folded(text) for digest, text in game.seals.values_list("digest", "text")}
    sealed = [texts.get(each.name) for each in tables.line(game).setup.players]
    scored_here = bool(record.moves) and not existing.origin.startswith(RECORD)
    # Only the first name and today's are kept. One that nobody has now may be from in between.
    return all(
        player == person or first == folded(name) or (not player and (scored_here or first != folded(person.name)))
        for name, player, person, first in zip(record.names, players, seated, sealed, strict=True)
    )


def _was_exported(state: ImportState, source: Source, record: Record, play: str) -> bool:
    def is_theirs(existing: ExistingGame) -> bool:
        seated = [state.people.person(seat.player) for seat in state.existing.seats(existing)]
        return existing.uuid == source.game or seated == players or _renamed_since(existing, record, seated, players)

    played_at = drafts.played_at_of(record, state.league)
    if not played_at or not (duplicates := state.existing.at(played_at, len(record.moves))):
        return False
    players = [state.people.find(name) for name in record.names]
    return any(is_theirs(existing) and state.existing.play(existing) == play for existing in duplicates)


ELSEWHERE = (
    "is already in use on this installation, outside this league, and an id can be in one league only. "
    "To copy games between leagues here, import the export's records alone."
)


class Conflict(Exception):
    pass


class Logs:
    """`finish` comes after the last `read`, and before anyone is looked up by name."""

    def __init__(self, state: ImportState, records: Iterable[Source]) -> None:
        self.state = state
        self._records = list(records)
        self._record_of = {source.game: source for source in self._records if source.game}
        self._added: dict[UUID, Source] = {}
        self._sealed_names: dict[UUID, str | None] = {}
        self._names_today: dict[UUID, str] = {}
        self.copies: set[str] = set()  # the records that only repeat one of these logs

    def read(self, source: Source) -> None:
        try:
            read = read_log(source.read_within(MAX_LOG_BYTES))
            self._add(source, read)
        except Unreadable as error:
            raise BadFile(f"is not an exported log: {error}") from None
        except VerificationFailed as error:
            self.state.report.problem("illegal", f"{source.name} {error}")
        except Conflict as error:
            self.state.report.problem("conflict", f"{source.name} is in conflict: {error}")

    def _add(self, source: Source, read: ReadLog) -> None:
        state, log = self.state, read.log
        draft = drafts.from_log(state.league, read.rows, read.seals, log.signer)
        play = line_digest(log.line, draft.game.player_ids)
        self._pair(log, play)
        if existing := state.existing.by_uuid.get(log.game):
            self._compare_heads(existing, log)
            state.report.games.already += 1
        elif self._is_here_without_history(draft, play):
            state.report.games.already += 1
            state.report.note(f"{source.name} adds nothing: the league has that game from a record or a sheet.")
        else:
            self._check_id_is_free(log.game)
            self._collect_players(draft, log)
            self._added[log.game] = source
            state.add(draft, play)

    def _pair(self, log: VerifiedLog, play: str) -> None:
        """The game's exported record has the players' names of today, after renames and merges."""
        if not (source := self._record_of.get(log.game)):
            return
        try:
            record = _read_record(source)
        except BadFile:
            return  # reported with the other records
        if record_digest(record) == play:
            self.copies.add(source.name)
            self._names_today.update(zip((each.player for each in log.line.setup.players), record.names, strict=True))

    def _compare_heads(self, existing: ExistingGame, log: VerifiedLog) -> None:
        shared = min(existing.version, len(log.hashes))
        if self._hash_at(existing, shared) != log.hashes[shared - 1]:
            raise Conflict(f"its history of game {log.game} is not the one that the league has.")
        if len(log.hashes) > existing.version:
            raise Conflict(
                f"it has {len(log.hashes):,} entries of game {log.game}, of which the league has the first "
                f"{existing.version:,}. An import never changes a game."
            )

    def _hash_at(self, existing: ExistingGame, number: int) -> str:
        if number == existing.version:
            return existing.head
        if existing.pk:
            return StoredEntry.objects.get(game=existing.pk, number=number).hash
        return read_log(self._added[existing.uuid].read(MAX_LOG_BYTES)).log.hashes[number - 1]

    def _is_here_without_history(self, draft: Draft, play: str) -> bool:
        existing, game = self.state.existing, draft.game
        if bare := existing.from_sheet(game.uuid):
            if not same_result(existing.seats(bare), seats_of(draft)):
                raise Conflict(f"the league has that game from an exported sheet, as {bare.uuid}, with other figures.")
            return True
        if same := existing.by_origin.get(game.origin):
            figures = [(seat.rank, seat.circle) for seat in draft.projection.seats]
            if figures != [seat[1:] for seat in existing.seats(same)] or existing.play(same) != play:
                raise Conflict(f"it and the league's game {same.uuid} came from one record or result, and now differ.")
            return True
        names = [self._names_today.get(seat.player_id) for seat in draft.projection.seats]
        texts = {seal.text for seal in draft.seals} | {name for name in names if name}
        players = {self.state.people.find(text) for text in texts}
        return any(
            all(self.state.people.person(seat.player) in players for seat in existing.seats(duplicate))
            and existing.play(duplicate) == play
            for duplicate in existing.at(game.played_at, game.moves)
            if duplicate.pk and duplicate.origin.startswith(RECORD)
        )

    def _check_id_is_free(self, game: UUID) -> None:
        if game not in self._others:
            return
        pk, staged = self._others[game]
        if not staged:
            raise Conflict(f"its game's id {ELSEWHERE}")
        if self.state.writing:  # imports write one at a time, so this was left by one that was killed
            batch.discard([pk])

    @cached_property
    def _others(self) -> dict[UUID, tuple[int, bool]]:
        games = Game.with_staged.exclude(league=self.state.league, staged=False)
        return {uuid: (pk, staged) for uuid, pk, staged in games.values_list("uuid", "pk", "staged").iterator()}

    def _collect_players(self, draft: Draft, log: VerifiedLog) -> None:
        people = self.state.people
        seated = [each for entry in log.entries if entry.setup for each in entry.setup.players]
        if any(each.player in people.elsewhere for each in seated):
            raise Conflict(f"the id of one of its players {ELSEWHERE}")
        for each in seated:
            sealed = log.texts.get(each.name)
            self._sealed_names[each.player] = sealed.text if sealed else None
        # An older log must not bring back the name of someone whom the league has erased.
        gone = [each for each in seated if each.player in people.by_id and people.by_id[each.player].erased]
        erased = {digest for each in gone for digest in (each.name, each.id)}
        if any(seal.digest in erased for seal in draft.seals):
            draft.seals = [seal for seal in draft.seals if seal.digest not in erased]
            draft.game = drafts.from_log(self.state.league, draft.rows, draft.seals, log.signer).game

    def finish(self) -> None:
        people = self.state.people
        for id, sealed in self._sealed_names.items():
            people.join(id, self._names_today.get(id, sealed), erased=sealed is None)
        for game, source in self._added.items():
            seated = [people.person(seat.player) for seat in self.state.existing.by_uuid[game].seats or []]
            if twice := next((each for each in seated if seated.count(each) > 1), None):
                cause = f"two of its players would both be {quoted(twice)} here. Rename or unmerge that player first."
                self.state.report.problem("conflict", f"{source.name} is in conflict: {cause}")
