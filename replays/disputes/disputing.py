"""Who may open and read a dispute; opening it, commenting on it and closing it, each under the game's lock."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from games.common import pictures
from games.engine.rejections import NotAllowed, Rejected
from games.leagues.models import Account
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import tables
from games.store.service import holds
from games.store.service.callers import Caller
from replays.disputes.models import BY_PASS, MAX_TEXT, Comment, Dispute, State


def author_of(caller: Caller) -> UUID | None:
    return caller.account or (caller.actor.id if caller.actor else None)


class Party:
    """One caller's standing in one game's disputes."""

    def __init__(self, caller: Caller, game: Game) -> None:
        self.caller, self.game, self.author = caller, game, author_of(caller)

    @property
    def _in_league(self) -> bool:
        return self.caller.is_member or self.caller.by_pass

    @cached_property
    def played(self) -> bool:
        return self._in_league and self.caller.played_in(self.game)

    @cached_property
    def recorded(self) -> bool:
        ids = {self.author, self.caller.actor and self.caller.actor.id} - {None}
        return self.caller.may_score and any(entry.actor.id in ids for entry in repository.entries(self.game))

    @property
    def referee_who_played(self) -> bool:
        return self.caller.may_referee and not self.caller.may_rule_on(self.game)

    @property
    def may_open(self) -> bool:
        return self.caller.may_score or self.played

    def opened(self, dispute: Dispute) -> bool:
        """Their own account and their pass are the same person."""
        own = dispute.player and dispute.player.person.pk == self.caller.player
        return self._in_league and (bool(own) or (self.author is not None and dispute.author == self.author))

    def reads(self, dispute: Dispute) -> bool:
        """Referees, whoever opened it, the game's players, and those who recorded the game."""
        return self.caller.may_referee or self.opened(dispute) or self.played or self.recorded

    def dispute(self, id: UUID) -> Dispute:
        """One that they may not read is not found."""
        found = self.game.disputes.select_related("player__merged_into").filter(id=id).first()
        if not found or not self.reads(found):
            raise Http404
        return found

    def photo(self, dispute: UUID, comment: UUID) -> str:
        return get_object_or_404(self.dispute(dispute).comments.exclude(photo=""), id=comment).photo


MAX_OPEN = 10  # in one game, by one person
MAX_DISPUTES = 200  # in one game
MAX_COMMENTS = 200
MAX_PHOTOS = 20
STRUCK_OUT = "[removed by the organiser]"


def open_disputes(game: Game) -> QuerySet[Dispute]:
    return game.disputes.filter(state=State.OPEN).select_related("player__merged_into").order_by("at")


def move_numbers(game: Game) -> dict[str, int]:
    return {step.id: number for number, step in enumerate(tables.line(game).steps, 1)}


@transaction.atomic
def open_dispute(game: Game, caller: Caller, step: str, claim: str, photo: bytes | None = None) -> Dispute:
    """`step` is empty for the result of a game that has no moves."""
    _begin(game)
    if not Party(caller, game).may_open:
        raise NotAllowed("not_a_party", "Only someone who played in this game, or a scorekeeper, can dispute it.")
    move = move_numbers(game).get(step)
    if move is None and (step or not game.result_only):
        raise Rejected("no_such_step", "That move is not in the game as it now stands.")
    own = [dispute.step for dispute in open_disputes(game).filter(author=author_of(caller))]
    if step in own:
        raise Rejected("already_disputed", "You already have an open dispute on this. Add a comment to it instead.")
    if len(own) >= MAX_OPEN or game.disputes.count() >= MAX_DISPUTES:
        raise Rejected("too_many_disputes", f"A game holds {MAX_DISPUTES} disputes, and {MAX_OPEN} open ones of yours.")
    dispute = Dispute.objects.create(
        league=game.league, game=game, step=step, move=move, text=_text(claim, needed=True), **_signature(game, caller)
    )
    if photo:
        comment(dispute, caller, "", photo)
    hold_moves(game)
    return dispute


@transaction.atomic
def comment(dispute: Dispute, caller: Caller, text: str, photo: bytes | None = None) -> Comment:
    """`photo` has been through `pictures.cleaned`."""
    _begin_on(dispute)
    if not Party(caller, dispute.game).reads(dispute):
        raise NotAllowed("not_a_party", "Only the parties and referees can comment on a dispute.")
    text = _text(text, needed=not photo)
    if dispute.comments.count() >= MAX_COMMENTS or (photo and dispute.comments.exclude(photo="").count() >= MAX_PHOTOS):
        raise Rejected("too_many_comments", f"A dispute holds {MAX_COMMENTS} comments and {MAX_PHOTOS} photos at most.")
    stored = pictures.store(photo) if photo else ""
    return dispute.comments.create(text=text, photo=stored, **_signature(dispute.game, caller))


@transaction.atomic
def withdraw(dispute: Dispute, caller: Caller) -> None:
    """An organiser can withdraw one that was opened with a pass, which may have been in the wrong hands."""
    _begin_on(dispute)
    if not (Party(caller, dispute.game).opened(dispute) or (dispute.by_pass and caller.may_organise)):
        raise NotAllowed("not_the_opener", "Only whoever opened a dispute can withdraw it.")
    dispute.state, dispute.closed_at = State.WITHDRAWN, timezone.now()
    dispute.save(update_fields=["state", "closed_at"])
    hold_moves(dispute.game)


@transaction.atomic
def strike_out(said: Comment, caller: Caller) -> None:
    """For an organiser, of a comment that was made with a pass. The dispute still shows that there was one."""
    _begin(said.dispute.game)
    if not (said.by_pass and caller.may_organise):
        raise NotAllowed("role_needed", "Only an organiser can remove a comment, and only one made with a pass.")
    pictures.remove(said.photo)
    said.text, said.photo = STRUCK_OUT, ""
    said.save(update_fields=["text", "photo"])


def settle(game: Game, disputes: Sequence[UUID]) -> None:
    """For the transaction that has just written a ruling, whether or not it answers any dispute."""
    answered = game.disputes.filter(id__in=disputes, state=State.OPEN)
    if answered.update(state=State.RULED, closed_at=timezone.now(), ruling=game.version) < len(set(disputes)):
        raise Rejected("dispute_closed", "A dispute that this ruling answers is not open in this game.")
    hold_moves(game)


def hold_moves(game: Game) -> None:
    steps = [dispute.step for dispute in open_disputes(game)]
    numbers = move_numbers(game) if steps else {}
    holds.hold_disputed(game, [numbers.get(step, 0) for step in steps])


def _begin(game: Game) -> None:
    holds.lock(game)
    if game.league.archived:
        raise NotAllowed("league_archived", "This league is archived, so its disputes cannot change.")


def _begin_on(dispute: Dispute) -> None:
    _begin(dispute.game)
    if not open_disputes(dispute.game).filter(id=dispute.id).exists():
        raise Rejected("dispute_closed", "This dispute is closed.")


def _text(text: str, needed: bool) -> str:
    text = text.replace("\r\n", "\n").strip()
    if (needed and not text) or len(text) > MAX_TEXT or "\0" in text:
        raise Rejected("text_needed", f"Say what happened, in plain text of up to {MAX_TEXT:,} characters.")
    return text


def _signature(game: Game, caller: Caller) -> dict[str, Any]:
    author = author_of(caller)
    if caller.by_pass and author:
        player, name = game.league.players.filter(pk=author).first(), BY_PASS
    elif caller.account:
        player = game.league.players.filter(account=caller.account).first()
        name = Account.objects.get(pk=caller.account).get_username()
    else:
        token = game.league.grants.filter(id=author).first() if author else None
        player, name = None, (token and token.label) or ("A scoring link" if caller.by_link else "An API token")
    return {"author": author, "player": player, "name": name, "version": game.version, "head": game.head}
