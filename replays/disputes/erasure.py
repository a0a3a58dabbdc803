"""An erased person's claims, comments and photos go, and so does whatever others wrote that names them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from games.common import pictures
from games.leagues.models import Account, League, Player
from games.leagues.names import mentions, with_parts
from games.leagues.signals import erasing
from games.store.projector.models import Seat
from replays.disputes.models import Comment, Dispute

ERASED = "[erased]"


@receiver(erasing)
def erase(league: League, players: Sequence[Player], names: Sequence[str], account: Account | None, **_: Any) -> None:
    theirs = Q(player__in=players) | (Q(author=account.pk) if account else Q())
    disputes, comments = Dispute.objects.filter(league=league), Comment.objects.filter(dispute__league=league)
    for photo in comments.filter(theirs).values_list("photo", flat=True):
        pictures.remove(photo)
    comments.filter(theirs).update(photo="")
    own_games = Seat.objects.filter(player__in=players).values("game")
    parts = list(with_parts(set(names)))
    for remarks, game in (disputes, "game"), (comments, "dispute__game"):
        remarks.filter(theirs).update(author=None, player=None, name="", text=ERASED)
        _erase_mentions(remarks, "text", names, ERASED)
        _erase_mentions(remarks, "name", names, "")
        # In their own games, part of the name is enough to tell who is meant.
        _erase_mentions(remarks.filter(**{f"{game}__in": own_games}), "text", parts, ERASED)


def _erase_mentions(remarks: QuerySet[Any], field: str, names: Sequence[str], replacement: str) -> None:
    for id, text in list(remarks.values_list("id", field)):
        if mentions(text, names):
            remarks.filter(id=id).update(**{field: replacement})
