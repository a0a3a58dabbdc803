"""Confirming a result: who may, and what it writes. The pages and the API both come through here."""

from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.log.entries import Actor
from games.engine.log.receipt import Receipt, result_of, write_receipt
from games.engine.log.signing import sign
from games.engine.rejections import NotAllowed, Rejected, Stale
from games.leagues.models import Player
from games.leagues.roles import Role
from games.store.log.keys import signing_key
from games.store.log.models import Game, Status
from games.store.projector import tables
from games.store.projector.models import Seat
from games.store.service import holds
from games.store.service.callers import Caller, require_open
from replays.disputes.disputing import hold_moves
from replays.receipts.models import LINK_LIFE, SignOff, last_change


class SignOffLink(NamedTuple):
    """Lets one player without an account confirm one game."""

    game: Game
    player: Player
    issuer: Actor


@dataclass
class SeatStatus:
    """Whether one player has confirmed the result, and how they can."""

    seat: Seat
    account: UUID | None  # the player's, while it is a member of the league
    sign_off: SignOff | None  # the one that stands
    asked_again: bool

    @property
    def takes_link(self) -> bool:
        """Nobody can confirm in the name of a player who could do so from their own account."""
        return not self.account and not self.seat.player.person.erased

    def is_for(self, caller: Caller) -> bool:
        """A token is not its issuer in person: it may be in anyone's hands."""
        if caller.by_pass:
            return caller.player == self.seat.player.person.pk
        return bool(self.account and self.account == caller.account and caller.actor and caller.actor.kind != "token")


def seat_statuses(game: Game) -> list[SeatStatus]:
    seats = list(game.seats.select_related("player__merged_into"))
    accounts = [seat.player.person.account_id for seat in seats]
    members = set(game.league.memberships.filter(account__in=accounts).values_list("account", flat=True))
    sign_offs = list(game.sign_offs.order_by("-entries"))
    return [
        SeatStatus(
            seat,
            account if account in members else None,
            next((each for each in sign_offs if each.stands and each.seat == seat.position), None),
            any(not each.stands and each.player_id == seat.player_id for each in sign_offs),
        )
        for seat, account in zip(seats, accounts, strict=True)
    ]


def status_of(game: Game, player: Player) -> SeatStatus | None:
    return next((each for each in seat_statuses(game) if each.seat.player_id == player.pk), None)


def why_sign_off_refused(game: Game) -> Rejected | None:
    if game.league.archived:
        return NotAllowed("league_archived", "This league is archived, so its games cannot be signed off.")
    if game.status == Status.VOID:
        return Rejected("game_void", "A referee has voided this game, so it has no result to confirm.")
    if game.status == Status.PLAYING:
        return Rejected("not_finished", "This game is still in play. Its result can be confirmed once it ends.")
    return None


@transaction.atomic
def confirm(game: Game, caller: Caller, version: int) -> SignOff:
    """`version` is the one whose result the player was shown. Confirming it again gives the same receipt."""
    holds.lock(game)
    if not (own := next((each for each in seat_statuses(game) if each.is_for(caller)), None)):
        raise NotAllowed("not_a_player", "Only a player of this game, in person, can confirm its result.")
    actor = caller.actor if caller.actor and caller.by_pass else Actor("account", own.account)
    return _sign_off(game, own, version, actor, by_link=False)


@transaction.atomic
def confirm_by_link(link: SignOffLink, version: int) -> SignOff:
    holds.lock(link.game)
    own = status_of(link.game, link.player)
    if not own or not own.takes_link:
        raise NotAllowed("link_spent", "This link can no longer confirm the game. Sign in, or ask an organiser.")
    return _sign_off(link.game, own, version, link.issuer, by_link=True)


def _sign_off(game: Game, status: SeatStatus, version: int, actor: Actor, by_link: bool) -> SignOff:
    if not last_change(game) <= version <= game.version:
        raise Stale(game.version)
    if rejection := why_sign_off_refused(game):
        raise rejection
    if status.sign_off:
        return status.sign_off
    seat, now, result = status.seat, timezone.now().replace(microsecond=0), result_of(tables.line(game))
    if not result or [(each.rank, each.circle) for each in result] != list(game.seats.values_list("rank", "circle")):
        raise Rejected("result_differs", "The result shown is not the one in the game's log. Tell an organiser.")
    receipt = Receipt(game=game.uuid, entries=game.version, head=game.head, result=result, seat=seat.position, at=now)
    sign_off = game.sign_offs.create(
        entries=game.version,
        seat=seat.position,
        player=seat.player,
        by_link=by_link,
        actor_kind=actor.kind,
        actor_id=actor.id,
        signed_at=now,
        receipt=write_receipt(sign(receipt, signing_key())),
    )
    holds.hold_whole(Game.objects.filter(pk=game.pk))
    return sign_off


@transaction.atomic
def cancel(sign_off: SignOff, caller: Caller) -> None:
    """For an organiser, where a pass was in the wrong hands. The player is asked again."""
    holds.lock(game := sign_off.game)
    require_open(game.league)
    if not (sign_off.by_pass and caller.may_organise):
        raise NotAllowed("role_needed", "Only an organiser can cancel a sign-off, and only one made with a pass.")
    sign_off.delete()
    if not any(each.stands for each in game.sign_offs.all()):
        holds.lift(game)
        hold_moves(game)


@transaction.atomic
def issue_link(game: Game, caller: Caller, seat: int) -> str:
    """The link's secret, which is not kept. The player's earlier link stops working."""
    if caller.own_game:
        raise NotAllowed("role_needed", "Only a scorekeeper can make a link for another player.")
    holds.lock(game)
    if rejection := why_sign_off_refused(game):
        raise rejection
    if not (status := next((each for each in seat_statuses(game) if each.seat.position == seat), None)):
        raise Http404
    if not status.takes_link:
        raise Rejected("no_link_needed", f"A link is only for a player without an account, not {status.seat.name}.")
    terms = {"scope": Scope.SIGN_OFF_LINK, "league": game.league, "game": game, "player": status.seat.player}
    Grant.objects.filter(**terms).delete()
    return grants.issue(Grant(**terms, expires_at=timezone.now() + LINK_LIFE), caller, Role.SCOREKEEPER)


def find_link(secret: str) -> SignOffLink:
    link = grants.find(Scope.SIGN_OFF_LINK, secret)
    if not (link and link.game and link.player):
        raise Http404("This link has expired, or been replaced or revoked.")
    issuer = link.parent.actor if link.parent else Actor("account", link.issued_by_id)
    return SignOffLink(link.game, link.player, issuer)
