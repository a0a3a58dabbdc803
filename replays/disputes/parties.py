"""Who may open a dispute, and who may read what is said in one."""

from functools import cached_property
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from games.store.log import store
from games.store.log.models import Game
from games.store.service.callers import Caller
from replays.disputes.models import Dispute


def author_of(caller: Caller) -> UUID | None:
    return caller.account or (caller.actor.id if caller.actor else None)


class Party:
    """One caller's standing in one game's disputes."""

    def __init__(self, caller: Caller, game: Game) -> None:
        self.caller, self.game, self.author = caller, game, author_of(caller)

    @cached_property
    def played(self) -> bool:
        return self.caller.is_member and self.caller.played_in(self.game)

    @cached_property
    def recorded(self) -> bool:
        ids = {self.author, self.caller.actor and self.caller.actor.id} - {None}
        return self.caller.may_score and any(entry.actor.id in ids for entry in store.entries(self.game))

    @property
    def barred(self) -> bool:
        return self.caller.may_referee and not self.caller.may_rule_on(self.game)

    @property
    def may_open(self) -> bool:
        return self.caller.may_score or self.played

    def opened(self, dispute: Dispute) -> bool:
        return self.caller.is_member and self.author is not None and dispute.author == self.author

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
