"""An erased person's claims, comments and photos go, and their names go from what others wrote."""

import re
from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from games import pictures
from games.leagues.models import Account, League, Player
from games.leagues.signals import erasing
from replays.disputes.models import Comment, Dispute

ERASED = "[erased]"


@receiver(erasing)
def erase(league: League, players: Sequence[Player], names: Sequence[str], account: Account | None, **_: Any) -> None:
    theirs = Q(player__in=players) | (Q(author=account.pk) if account else Q())
    comments = Comment.objects.filter(dispute__league=league)
    for photo in comments.filter(theirs).values_list("photo", flat=True):
        pictures.remove(photo)
    comments.filter(theirs).update(photo="")
    for remarks in (Dispute.objects.filter(league=league), comments):
        remarks.filter(theirs).update(author=None, player=None, name="", text=ERASED)
        _blank_out(remarks, names)


def _blank_out(remarks: QuerySet[Any], names: Sequence[str]) -> None:
    for name in sorted(filter(None, names), key=len, reverse=True):
        mention = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
        for id, text in list(remarks.values_list("id", "text")):
            if mention.search(text):
                remarks.filter(id=id).update(text=mention.sub(ERASED, text))
