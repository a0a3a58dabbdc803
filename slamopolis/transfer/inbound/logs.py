"""Exported logs, which come in with their history, hashes and ids as they are."""

from collections.abc import Iterable
from functools import cached_property
from uuid import UUID

from games.engine.log.errors import Unreadable, VerificationFailed
from games.engine.log.logfile import MAX_LOG_BYTES, VerifiedLog
from games.store.log.files import ReadLog, read_log
from games.store.log.models import Game, StoredEntry
from games.store.service import batch, drafts
from games.store.service.drafts import Draft
from slamopolis.transfer.inbound import records
from slamopolis.transfer.inbound.held import RECORD, Held, play_of_line, seats_of
from slamopolis.transfer.inbound.intake import Intake
from slamopolis.transfer.inbound.sources import Source
from slamopolis.transfer.inbound.twins import same_result
from slamopolis.transfer.report import BadFile, quoted

ELSEWHERE = (
    "is already in use on this installation, outside this league, and an id can be in one league only. "
    "To copy games between leagues here, import the export's records alone."
)


class Conflict(Exception):
    pass


class Logs:
    """`settle` comes after the last `take`, and before anyone is looked up by name."""

    def __init__(self, intake: Intake, records: Iterable[Source]) -> None:
        self.intake = intake
        self._records = list(records)
        self._record_of = {source.game: source for source in self._records if source.game}
        self._taken: dict[UUID, Source] = {}
        self._sealed_names: dict[UUID, str | None] = {}
        self._names_today: dict[UUID, str] = {}
        self.copies: set[str] = set()  # the records that only repeat one of these logs

    def take(self, source: Source) -> None:
        try:
            read = read_log(source.read(MAX_LOG_BYTES))
            self._take(source, read)
        except Unreadable as error:
            raise BadFile(f"is not an exported log: {error}") from None
        except VerificationFailed as error:
            self.intake.report.problem("illegal", f"{source.name} {error}")
        except Conflict as error:
            self.intake.report.problem("conflict", f"{source.name} is in conflict: {error}")

    def _take(self, source: Source, read: ReadLog) -> None:
        intake, log = self.intake, read.log
        draft = drafts.from_log(intake.league, read.rows, read.seals, log.signer)
        play = play_of_line(log.line, draft.game.player_ids)
        self._pair(log, play)
        if held := intake.held.by_uuid.get(log.game):
            self._compare_heads(held, log)
            intake.report.games.already += 1
        elif self._is_here_without_history(draft, play):
            intake.report.games.already += 1
            intake.report.note(f"{source.name} adds nothing: the league has that game from a record or a sheet.")
        else:
            self._claim(log.game)
            self._meet_players(draft, log)
            self._taken[log.game] = source
            intake.add(draft, play)

    def _pair(self, log: VerifiedLog, play: str) -> None:
        """The game's exported record has the players' names of today, after renames and merges."""
        if not (source := self._record_of.get(log.game)):
            return
        try:
            record = records.read(source)
        except BadFile:
            return  # reported when its turn comes
        if records.play_of_record(record) == play:
            self.copies.add(source.name)
            self._names_today.update(zip((each.player for each in log.line.setup.players), record.names, strict=True))

    def _compare_heads(self, held: Held, log: VerifiedLog) -> None:
        shared = min(held.version, len(log.hashes))
        if self._hash_at(held, shared) != log.hashes[shared - 1]:
            raise Conflict(f"its history of game {log.game} is not the one that the league has.")
        if len(log.hashes) > held.version:
            raise Conflict(
                f"it has {len(log.hashes):,} entries of game {log.game}, of which the league has the first "
                f"{held.version:,}. An import never changes a game."
            )

    def _hash_at(self, held: Held, number: int) -> str:
        if number == held.version:
            return held.head
        if held.pk:
            return StoredEntry.objects.get(game=held.pk, number=number).hash
        return read_log(self._taken[held.uuid].read(MAX_LOG_BYTES)).log.hashes[number - 1]

    def _is_here_without_history(self, draft: Draft, play: str) -> bool:
        held, game = self.intake.held, draft.game
        if bare := held.from_sheet(game.uuid):
            if not same_result(held.seats(bare), seats_of(draft)):
                raise Conflict(f"the league has that game from an exported sheet, as {bare.uuid}, with other figures.")
            return True
        if same := held.by_origin.get(game.origin):
            figures = [(seat.rank, seat.circle) for seat in draft.projection.seats]
            if figures != [seat[1:] for seat in held.seats(same)] or held.play(same) != play:
                raise Conflict(f"it and the league's game {same.uuid} came from one record or result, and now differ.")
            return True
        names = [self._names_today.get(seat.player_id) for seat in draft.projection.seats]
        texts = {seal.text for seal in draft.seals} | {name for name in names if name}
        players = {self.intake.people.find(text) for text in texts}
        return any(
            all(self.intake.people.person(seat.player) in players for seat in held.seats(twin))
            and held.play(twin) == play
            for twin in held.at(game.played_at, game.moves)
            if twin.pk and twin.origin.startswith(RECORD)
        )

    def _claim(self, game: UUID) -> None:
        if game not in self._others:
            return
        pk, staged = self._others[game]
        if not staged:
            raise Conflict(f"its game's id {ELSEWHERE}")
        if self.intake.writing:  # imports write one at a time, so this was left by one that was killed
            batch.discard([pk])

    @cached_property
    def _others(self) -> dict[UUID, tuple[int, bool]]:
        games = Game.with_staged.exclude(league=self.intake.league, staged=False)
        return {uuid: (pk, staged) for uuid, pk, staged in games.values_list("uuid", "pk", "staged").iterator()}

    def _meet_players(self, draft: Draft, log: VerifiedLog) -> None:
        people = self.intake.people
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
            draft.game = drafts.from_log(self.intake.league, draft.rows, draft.seals, log.signer).game

    def settle(self) -> None:
        people = self.intake.people
        for id, sealed in self._sealed_names.items():
            people.join(id, self._names_today.get(id, sealed), erased=sealed is None)
        for game, source in self._taken.items():
            seated = [people.person(seat.player) for seat in self.intake.held.by_uuid[game].seats or []]
            if twice := next((each for each in seated if seated.count(each) > 1), None):
                cause = f"two of its players would both be {quoted(twice)} here. Rename or unmerge that player first."
                self.intake.report.problem("conflict", f"{source.name} is in conflict: {cause}")
