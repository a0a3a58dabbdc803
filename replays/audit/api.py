from typing import Annotated, Literal

from django.http import HttpResponse
from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.store.log.keys import fingerprint
from replays.audit.entries import AuditedEntry, AuditedLog
from replays.audit.flags import AuditFlag, flags_of
from replays.audit.verification import verify_game
from replays.shared.responses import log_download, paged_list


class AuditFault(Struct):
    entry: int | None
    reason: str


class AuditReport(Struct):
    verified: bool
    faults: list[AuditFault]
    entries: int
    head: str | None
    fingerprint: str
    flags: list[AuditFlag]


class EntryFilters(Paging):
    start: Annotated[int, Meta(ge=1)] = 1
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200
    kind: Literal["start", "move", "undo", "redo", "correction", "ruling", "aside"] | None = None


class Audit(Endpoint):
    @operation(answer=AuditReport, name="game_audit")
    def get(self) -> AuditReport:
        """Verify the stored log, its projections and its receipts now, and say what deserves a look."""
        found = verify_game(self.game)
        faults = [AuditFault(fault.entry, fault.reason) for fault in found.faults]
        head = found.rows[-1].hash if found.rows else None
        return AuditReport(not faults, faults, len(found.rows), head, fingerprint(), flags_of(self.game, found))


class Entries(Endpoint):
    @operation(query=EntryFilters, answer=Paged[AuditedEntry], name="game_entries")
    def get(self, query: EntryFilters) -> Paged[AuditedEntry]:
        """The log's entries in words, from number `start` on, undone ones too."""
        entries = AuditedLog(self.game).entries(self.caller)
        wanted = [each for each in entries if each.number >= query.start and query.kind in (None, each.kind)]
        return paged_list(self.request, wanted, query)


class LogFile(Endpoint):
    @operation(name="game_log")
    def get(self) -> HttpResponse:
        """The log as JSON Lines, an entry a line, ending with its signed head. `slamopolis verify` reads it."""
        return log_download(self.game)
