"""Sign-offs in a whole league's export. Links stay behind, as they are secrets of this installation."""

from itertools import groupby
from uuid import UUID

from msgspec import Struct

from games.leagues.models import League
from games.log import store
from games.log.entries import Actor, decode_entries
from games.log.line import line_of
from games.log.models import Game
from games.log.proof.faults import Unsound
from games.log.proof.receipt import Receipt, check_extends, write_receipt
from games.transfer import sections
from replays.protection import protect
from replays.receipts.models import SignOff


class SignOffData(Struct, forbid_unknown_fields=True):
    receipt: Receipt
    by_link: bool
    actor: Actor


def dump(league: League, files: sections.FilesOut) -> list[SignOffData]:
    rows = SignOff.objects.filter(game__league=league).order_by("game__uuid", "entries", "seat")
    return [SignOffData(row.signed, row.by_link, row.actor) for row in rows.iterator()]


def load(league: League, data: list[SignOffData], files: sections.FilesIn) -> None:
    def game_of(each: SignOffData) -> UUID:
        return each.receipt.game

    for uuid, sign_offs in groupby(sorted(data, key=game_of), game_of):
        if not (game := league.games.filter(uuid=uuid).first()):
            raise sections.Unloadable(f"A receipt is for the game {uuid}, which the league does not have.")
        try:
            _load_game(game, list(sign_offs))
        except Unsound as fault:
            raise sections.Unloadable(f"A receipt for the game {uuid} {fault}.") from None


def _load_game(game: Game, sign_offs: list[SignOffData]) -> None:
    rows = store.rows(game)
    entries, hashes = decode_entries(row.body for row in rows), [row.hash for row in rows]
    for each in sign_offs:
        receipt = each.receipt
        receipt.check_signature()
        check_extends(receipt, entries, hashes)
        seated = line_of(entries[: receipt.entries]).setup.players[receipt.seat]
        facts = {
            "player": game.league.players.filter(pk=seated.player).first(),
            "by_link": each.by_link,
            "actor_kind": each.actor.kind,
            "actor_id": each.actor.id,
            "signed_at": receipt.at,
            "receipt": write_receipt(receipt),
        }
        game.sign_offs.get_or_create(entries=receipt.entries, seat=receipt.seat, defaults=facts)
    protect(game)


sections.register("sign-offs", list[SignOffData], dump, load)
