"""What needs a referee or an organiser. Whichever of them deals with an item clears it for all."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Self
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from games.engine.rules.narration import listed
from games.leagues.models import Account, Player
from games.nights.reports import reporting
from games.nights.reports.reporting import TableReports
from games.people.models import Claim
from games.store.projector.models import Seat
from replays.disputes.models import Dispute
from replays.disputes.models import State as DisputeState
from slamopolis.inbox.item import MOST_OF_A_KIND, Item, Words
from slamopolis.inbox.readers import Reader
from slamopolis.posts.models import Destination
from slamopolis.transfer.models import ImportJob
from slamopolis.transfer.models import State as ImportState


def _ever_was(reader: Reader) -> list[UUID]:
    """The players on whose games the reader may not rule, under all their names."""
    if not (account := reader.caller.account):
        return []
    linked = reader.league.players.filter(Q(account=account) | Q(former_accounts=account))
    people = [merged or own for own, merged in linked.values_list("pk", "merged_into")]
    return list(Player.objects.filter(Q(pk__in=people) | Q(merged_into__in=people)).values_list("pk", flat=True))


class TableWaiting(Item[TableReports]):
    kind, urgent = "table_waiting", True

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        tables = [each for each in reporting.waiting(reader.league) if each.needs_referee]
        own = set(_ever_was(reader)) if tables else set()
        for table in tables:
            if not own & table.match.people:
                since = table.calling or table.reports[-1].report.at
                yield cls(reader, table, (table.match.fixture.pk, since), since)

    def words(self) -> Words:
        match = self.subject.match
        title = "A table is calling the referee" if self.subject.call else "Players sent different scores"
        detail = f"{match.where}: {listed([each.entrant.person.name for each in match.seats])}"
        address = reverse("table-reports", args=[self.reader.league.slug, match.fixture.pk])
        return Words(title, detail, "Go to the table", address)


class DisputeWaiting(Item[Dispute]):
    kind = "dispute_waiting"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        disputes = reader.league.disputes.filter(state=DisputeState.OPEN)
        if disputes.exists():
            own = Exists(Seat.objects.filter(game=OuterRef("game"), player__in=_ever_was(reader)))
            for each in disputes.exclude(own).order_by("at", "id")[:MOST_OF_A_KIND]:
                yield cls(reader, each, each.pk, each.at)

    def words(self) -> Words:
        return self.dispute_in_words(self.subject, "A dispute awaits a referee", "Rule on it")


class ClaimWaiting(Item[Claim]):
    kind = "claim_waiting"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        claims = reader.league.claims.filter(refused=False).order_by("created_at")
        return (cls(reader, each, each.pk, each.created_at) for each in claims[:MOST_OF_A_KIND])

    def words(self) -> Words:
        detail = f"{self.subject.account} says they are {self.subject.player.person}."
        address = reverse("members", args=[self.reader.league.slug])
        return Words("A claim needs your answer", detail, "Approve or refuse", address)


class ImportWaiting(Item[ImportJob]):
    kind = "import_waiting"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        imports = reader.league.imports.filter(state__in=(ImportState.READY, ImportState.FAILED))
        for each in imports.defer("answers", "findings", "added").order_by("created_at")[:MOST_OF_A_KIND]:
            yield cls(reader, each, (each.pk, each.state), each.created_at)

    def words(self) -> Words:
        ready = self.subject.state == ImportState.READY
        title = "An import is ready for you to confirm" if ready else "An import has a problem"
        return Words(title, self.subject.files, "Look at the import", self.subject.get_absolute_url())


class PostsFailing(Item[Destination]):
    kind = "posts_failing"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        """Only the owner can mend it. An evening in a hall with no internet is nothing to tell of."""
        for each in reader.league.destinations.filter(failing_since__lt=timezone.now() - timedelta(days=1)):
            if reader.account and Account.objects.filter(pk=reader.account, is_superuser=True).exists():
                yield cls(reader, each, (each.pk, each.failing_since), each.failing_since)

    def words(self) -> Words:
        title = f"Posts to {self.subject.label} are failing"
        return Words(title, self.subject.error, "Look at the destination", reverse("destinations"))
