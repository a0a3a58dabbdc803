"""One thing that needs a reader. Finding items is cheap, since every page counts them. Their words come later."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

from django.urls import reverse

from games.engine.rules.narration import listed
from games.store.log.models import Game
from games.store.projector import reading
from replays.disputes.models import Dispute
from slamopolis.inbox.readers import Reader

MOST_OF_A_KIND = 20

T = TypeVar("T")


class Words(NamedTuple):
    """All of it is plain text. `quote` is what someone wrote, and `address` is where the item is dealt with."""

    title: str
    detail: str
    action: str
    address: str
    quote: str = ""
    about: str = ""  # which game


@dataclass
class Item(ABC, Generic[T]):
    kind: ClassVar[str]
    urgent: ClassVar[bool] = False  # someone is waiting in the hall

    reader: Reader
    subject: T
    key: object  # new whenever the reader should be told again
    since: datetime | None = None

    @classmethod
    @abstractmethod
    def find(cls, reader: Reader) -> Iterable[Self]: ...

    @abstractmethod
    def words(self) -> Words: ...

    @property
    def id(self) -> str:
        whose = self.reader.player.pk if self.reader.player else self.reader.account
        return sha256(f"{self.reader.league.pk} {whose} {self.kind} {self.key}".encode()).hexdigest()[:16]

    @property
    def my_night(self) -> str:
        assert self.reader.player
        return reverse("my-night", args=[self.reader.league.slug, self.reader.player.pk])

    def game_in_words(self, game: Game) -> str:
        day = game.played_at.astimezone(self.reader.league.zone)
        return f"{listed(reading.names(game))}, {day.day} {day:%B}"

    def dispute_in_words(self, dispute: Dispute, title: str, action: str) -> Words:
        detail = f"{dispute.by} questions {dispute.subject.lower()}."
        return Words(title, detail, action, dispute.get_absolute_url(), dispute.text, self.game_in_words(dispute.game))
