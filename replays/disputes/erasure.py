"""An erased person's claims, comments and photos go, and their names go from what others wrote."""

import re
from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from games import pictures
from games.leagues.models import Account, League, Player
from games.leagues.signals import erasing
from games.projector.models import Seat
from replays.disputes.models import Comment, Dispute

ERASED = "[erased]"
MIN_PART = 3


@receiver(erasing)
def erase(league: League, players: Sequence[Player], names: Sequence[str], account: Account | None, **_: Any) -> None:
    theirs = Q(player__in=players) | (Q(author=account.pk) if account else Q())
    comments = Comment.objects.filter(dispute__league=league)
    for photo in comments.filter(theirs).values_list("photo", flat=True):
        pictures.remove(photo)
    comments.filter(theirs).update(photo="")
    disputes = Dispute.objects.filter(league=league)
    own_games = Seat.objects.filter(player__in=players).values("game")
    parts = [part for name in names for part in name.split() if len(part) >= MIN_PART]
    for remarks in (disputes, comments):
        remarks.filter(theirs).update(author=None, player=None, name="", text=ERASED)
        _blank_out(remarks, names)
    # In their own games, part of the name is enough to tell who is meant.
    _blank_out(disputes.filter(game__in=own_games), parts)
    _blank_out(comments.filter(dispute__game__in=own_games), parts)


def _blank_out(remarks: QuerySet[Any], names: Sequence[str]) -> None:
    spellings = [r"\s+".join(map(re.escape, name.split())) for name in sorted(names, key=len, reverse=True)]
    if not (either := "|".join(filter(None, spellings))):
        return
    mention = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE)
    for id, name, text in list(remarks.values_list("id", "name", "text")):
        if mention.search(text) or mention.search(name):
            remarks.filter(id=id).update(text=mention.sub(ERASED, text), name="" if mention.search(name) else name)
