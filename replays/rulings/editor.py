"""A referee's draft of a ruling on one game, and the guard of the pages that work on it."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from games.access.pages import GameRequest, game_page
from games.engine.rejections import NotAllowed, Rejected
from games.leagues.roles import Role
from replays.rulings.edits import Edit
from replays.rulings.models import DraftRuling
from replays.rulings.proposal import Proposal
from replays.rulings.revision import GameRevision


class RulingEditor:
    """A draft is stored from its first edit on, and that pins it to the game's version."""

    def __init__(self, request: GameRequest) -> None:
        self.game, self.sent_stamp = request.game, request.POST.get("stamp", "")
        self._own: dict[str, Any] = {"game": request.game, "referee_id": request.user.pk}
        stored = DraftRuling.objects.filter(**self._own).first()
        self.draft = stored or DraftRuling(**self._own, version=request.game.version)

    @cached_property
    def proposal(self) -> Proposal:
        return Proposal(self.game, self.draft.version, self.draft.edits)

    @property
    def revision(self) -> GameRevision:
        return self.proposal.ruled

    @property
    def stale(self) -> bool:
        return self.draft.version != self.game.version

    def require_seen(self) -> None:
        if self.sent_stamp != self.draft.stamp:
            raise Rejected(
                "draft_changed", "Your draft has changed since that page was shown. Look again, then repeat."
            )

    def add(self, *edits: Edit) -> None:
        self._keep([*self.draft.actions, list(edits)], self.draft.version)

    def take_back(self) -> None:
        self._keep(self.draft.actions[:-1], self.draft.version)

    def carry_over(self) -> None:
        self._keep(self.draft.actions, self.game.version)

    def discard(self) -> None:
        DraftRuling.objects.filter(**self._own).delete()

    def _keep(self, actions: list[list[Edit]], version: int) -> None:
        """Edits that cannot be applied are refused, and the draft stays as it was."""
        self.require_seen()
        changed = DraftRuling(version=version)
        changed.actions = actions
        Proposal(self.game, version, changed.edits)
        if actions:
            DraftRuling.objects.update_or_create({"version": version, "written": changed.written}, **self._own)
        else:
            self.discard()


def editor_page(view: Callable[[GameRequest, RulingEditor], HttpResponse]) -> Callable[..., HttpResponseBase]:
    @game_page(Role.REFEREE)
    @wraps(view)
    def guarded(request: GameRequest) -> HttpResponse:
        try:
            request.caller.writing_to(request.league)
            request.caller.require_referee(request.game)
        except NotAllowed as rejection:
            return render(request, "rulings/refused.html", {"why": rejection.message}, status=rejection.status)
        editor = RulingEditor(request)
        try:
            return view(request, editor)
        except Rejected as rejection:
            context = {"why": rejection.message, "editor": editor}
            return render(request, "rulings/refused.html", context, status=rejection.status)

    return guarded
