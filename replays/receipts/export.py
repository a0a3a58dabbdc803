"""Sign-offs in a whole league's export. Links stay behind, as they are secrets of this installation."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from uuid import UUID

from django.db.models import F, QuerySet
from msgspec import Struct

from games.engine.log.entries import Actor, decode_entries
from games.engine.log.errors import VerificationFailed
from games.engine.log.line import line_of
from games.engine.log.receipt import Receipt, check_extends, write_receipt
from games.leagues import sections
from games.leagues.models import League
from games.store.log import repository
from games.store.log.models import Game
from games.store.service import holds
from replays.receipts.models import SignOff


class SignOffData(Struct, forbid_unknown_fields=True):
    receipt: Receipt
    by_link: bool
    actor: Actor


def dump(league: League, files: sections.FilesOut) -> list[SignOffData]:
    rows = SignOff.objects.filter(game__league=league).order_by("game__uuid", "entries", "seat")
    return [SignOffData(row.signed, row.by_link, row.actor) for row in rows.iterator()]


def prepare(league: League, data: list[SignOffData], files: sections.FilesIn) -> Callable[[], None]:
    """Checks the receipts of each game that is stored or staged by now. Logs only grow, so the check stays true."""
    waiting = defaultdict[UUID, list[SignOffData]](list)
    for each in data:
        waiting[each.receipt.game].append(each)
    rows = _check(Game.with_staged.filter(league=league), waiting)

    def load() -> None:
        rows.extend(_check(league.games.all(), waiting))
        if missing := next(iter(waiting), None):
            raise sections.Unloadable(f"A receipt is for the game {missing}, which the league does not have.")
        _store(league, rows)

    return load


def _check(games: QuerySet[Game], waiting: dict[UUID, list[SignOffData]]) -> list[SignOff]:
    """Takes these games out of `waiting`."""
    rows = list[SignOff]()
    for pk, uuid in games.values_list("pk", "uuid"):
        try:
            rows += _checked(Game(pk=pk, uuid=uuid), waiting.pop(uuid)) if uuid in waiting else []
        except VerificationFailed as fault:
            raise sections.Unloadable(f"A receipt for the game {uuid} {fault}.") from None
    return rows


def _checked(game: Game, sign_offs: list[SignOffData]) -> Iterator[SignOff]:
    rows = repository.rows(game)
    entries, hashes = decode_entries(row.body for row in rows), [row.hash for row in rows]
    for each in sign_offs:
        receipt = each.receipt
        receipt.check_signature()
        check_extends(receipt, entries, hashes)
        yield SignOff(
            game_id=game.pk,
            entries=receipt.entries,
            seat=receipt.seat,
            player_id=line_of(entries[: receipt.entries]).setup.players[receipt.seat].player,
            by_link=each.by_link,
            actor_kind=each.actor.kind,
            actor_id=each.actor.id,
            signed_at=receipt.at,
            receipt=write_receipt(receipt),
        )


def _store(league: League, rows: list[SignOff]) -> None:
    players, games = set(league.players.values_list("pk", flat=True)), set(league.games.values_list("pk", flat=True))
    for row in rows:
        if row.game_id not in games:  # left staged by an import that was killed
            raise sections.Unloadable("A receipt is for a game which the league does not have.")
        if row.player_id not in players:
            row.player_id = None
    SignOff.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)
    holds.hold_whole(league.games.filter(sign_offs__entries=F("version")))
    # A line that was set aside afterwards is an entry too, and changes nothing.
    for earlier in SignOff.objects.filter(game__league=league, entries__lt=F("game__version")).select_related("game"):
        if all(entry.aside for entry in repository.entries(earlier.game, earlier.entries + 1)):
            holds.hold_whole(league.games.filter(pk=earlier.game_id))


SECTION = sections.Section("sign-offs", list[SignOffData], dump, prepare)
