"""Telling people of a ruling: its reason, and what it changed for them."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Self

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from games.access.lookup import sees_live
from games.engine.log.entries import Entry
from games.engine.log.line import Line
from games.engine.log.receipt import result_of
from games.leagues.models import Membership
from games.store.log.models import Game, Status
from games.store.projector import tables
from replays.disputes.disputing import open_disputes
from replays.receipts.models import SignOff
from replays.rulings.history import rulings_of
from slamopolis.inbox.item import MOST_OF_A_KIND, Item, Words
from slamopolis.inbox.models import UnreadRuling
from slamopolis.inbox.readers import Reader

KEPT_FOR = timedelta(days=30)
# By the kind of ruling. Any other corrects the game.
_TITLES = {
    "stand": "The referee says the game stands",
    "go_back": "The referee took the game back to an earlier move",
    "penalty": "The referee gave a penalty",
    "forfeit": "The referee ruled a forfeit",
    "award_score": "The referee decided the score",
    "void": "The referee says the game does not count",
    "agreed": "Your game was put right",
    "overturn": "The referee took back a ruling",
}


def tell(game: Game, entry: Entry) -> None:
    """The game's players, before the ruling and after, and the members who have disputed it. Not whoever made it."""
    UnreadRuling.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
    setups = [tables.setup_of(game, entry.number - 1), *([entry.setup] if entry.setup else [])]
    players = {seated.player for setup in setups for seated in setup.players}
    if entry.correction and entry.correction.agreed:
        players.discard(entry.correction.agreed[-1].player)
    disputed = Membership.objects.filter(league=game.league_id, account__in=open_disputes(game).values("author"))
    accounts = set(disputed.values_list("account", flat=True)) - {entry.actor.id}
    present = game.league.players.filter(pk__in=players, erased=False)
    UnreadRuling.objects.bulk_create(
        [UnreadRuling(game=game, entry=entry.number, player=each) for each in present]
        + [UnreadRuling(game=game, entry=entry.number, account_id=each) for each in accounts]
    )


def unread(reader: Reader) -> QuerySet[UnreadRuling]:
    theirs = Q(player__in=reader.rows) | (Q(account=reader.account) if reader.account else Q())
    return UnreadRuling.objects.filter(theirs, game__league=reader.league, at__gt=timezone.now() - KEPT_FOR)


class RulingMade(Item[UnreadRuling]):
    kind = "ruling"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        """Signing off afterwards shows that they have seen it."""
        signed = SignOff.objects.filter(game=OuterRef("game"), player__in=reader.rows, entries__gte=OuterRef("entry"))
        rows = unread(reader).exclude(Exists(signed)).order_by("-pk")
        if not sees_live(reader.caller, reader.league):
            rows = rows.filter(~Q(game__status=Status.PLAYING) | reader.sits_in())
        # A member who disputed their own game has two rows.
        once = {(row.game_id, row.entry): row for row in rows[: 2 * MOST_OF_A_KIND]}
        for key, row in list(once.items())[:MOST_OF_A_KIND]:
            yield cls(reader, row, key, row.at)

    def mark_read(self) -> None:
        unread(self.reader).filter(game=self.subject.game_id, entry=self.subject.entry).delete()

    def words(self) -> Words:
        game, entry = self.subject.game, self.subject.entry
        ruling = rulings_of(game)[entry]
        before, after = self._outcome(tables.line(game, entry - 1)), self._outcome(tables.line(game, entry))
        now = after if game.version == entry else self._outcome(tables.line(game))
        title, parts = _TITLES.get(ruling.kind, "The referee corrected the game"), [_change(before, after, now)]
        if ruling.overturned_by:
            parts.append("A later ruling overturned this one.")
        address = f"{reverse('disputes', args=[game.uuid])}#ruling-{entry}"
        action = "See the change" if ruling.kind == "agreed" else "See the ruling"
        return Words(title, " ".join(parts).strip(), action, address, ruling.reason, self.game_in_words(game))

    def _outcome(self, line: Line) -> str:
        """Where the game leaves the reader, or nothing if they are not in it."""
        seat = next((at for at, each in enumerate(line.setup.players) if each.player in self.reader.rows), None)
        if seat is None:
            return ""
        if line.void:
            return "the game does not count"
        if not (result := result_of(line)):
            return f"the game is in play, and you have {_kaps(line.table().circles[seat])}"
        own, shared = result[seat], sum(each.rank == 1 for each in result) > 1
        placed = "drew" if shared else "won"
        if own.rank > 1:
            placed = "lost" if len(result) == 2 else f"came {ordinal(own.rank)}"
        return f"you {placed}" + ("" if own.circle is None else f" with {_kaps(own.circle)}")


def _kaps(count: int) -> str:
    return f"{count} Kap{'' if count == 1 else 's'}"


def _change(before: str, after: str, now: str) -> str:
    """Play or another ruling may have followed this one."""
    if before == after == now:
        return f"Your result is the same: {now}." if now else ""
    stages = {"Before": before, "Now": now} if after == now else {"Before": before, "Then": after, "Now": now}
    return " ".join(f"{stage}: {outcome or 'you are not in this game'}." for stage, outcome in stages.items())
