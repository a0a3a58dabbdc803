from datetime import datetime
from typing import Annotated, Literal

from django.http import HttpResponse
from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.engine.log.entries import Actor
from games.store.log.keys import fingerprint
from replays.actors import labels
from replays.audit.examine import examine
from replays.audit.flags import AuditFlag, flags_of
from replays.audit.trail import Listed, Told, Trail
from replays.downloads import log_download
from replays.paging import paged_list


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


class AuditedEntry(Struct):
    """`at` and `who` are null for an entry that cannot be read. From a fault on, entries are not `verified`."""

    number: int
    hash: str
    verified: bool
    kind: str
    at: datetime | None
    who: str | None
    title: str
    reason: str
    moves: list[Told]
    changes: list[str]


class EntryFilters(Paging):
    start: Annotated[int, Meta(ge=1)] = 1
    limit: Annotated[int, Meta(ge=1, le=1000)] = 200
    kind: Literal["start", "move", "undo", "redo", "ruling"] | None = None


def _audited(listed: Listed, who: dict[Actor, str]) -> AuditedEntry:
    at, by = (listed.entry.at, who[listed.entry.actor]) if listed.entry else (None, None)
    return AuditedEntry(
        listed.number,
        listed.hash,
        listed.verified,
        listed.kind,
        at,
        by,
        listed.title,
        listed.reason,
        listed.moves,
        listed.changes,
    )


class Audit(Endpoint):
    @operation(answer=AuditReport, name="game_audit")
    def get(self) -> AuditReport:
        """Verify the stored log, its projections and its receipts now, and say what deserves a look."""
        found = examine(self.game)
        faults = [AuditFault(fault.entry, fault.reason) for fault in found.faults]
        head = found.rows[-1].hash if found.rows else None
        return AuditReport(not faults, faults, len(found.rows), head, fingerprint(), flags_of(self.game, found))


class Entries(Endpoint):
    @operation(query=EntryFilters, answer=Paged[AuditedEntry], name="game_entries")
    def get(self, query: EntryFilters) -> Paged[AuditedEntry]:
        """The log's entries in words, from number `start` on, undone ones too."""
        listed = [each for each in Trail(self.game).listed() if query.kind in (None, each.kind)]
        page = paged_list(self.request, [each for each in listed if each.number >= query.start], query)
        who = labels(self.game, self.caller, (each.entry.actor for each in page.results if each.entry))
        return Paged([_audited(each, who) for each in page.results], page.next, page.previous)


class LogFile(Endpoint):
    @operation(name="game_log")
    def get(self) -> HttpResponse:
        """The log as JSON Lines, an entry a line, ending with its signed head. `slamopolis verify` reads it."""
        return log_download(self.game)
