"""A league's progress as the worker leaves it for pages: ranked already, and unpacked only as far as a page needs."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeVar, cast

from msgspec import Raw, Struct, msgpack
from msgspec.structs import astuple

from analytics.ratings.ladder import Ladder, Ranking, Ratings, Skill
from analytics.ratings.progress import Progress, Streaks

T = TypeVar("T")


class _Packed(Mapping[str, T]):
    """By player."""

    def __init__(self, stored: Raw, kind: type[T]) -> None:
        self._stored, self._decode = stored, msgpack.Decoder(kind).decode

    @cached_property
    def _rows(self) -> dict[str, Raw]:
        return msgpack.decode(self._stored, type=dict[str, Raw])

    def __getitem__(self, player: str) -> T:
        return self._decode(self._rows[player])

    def __contains__(self, player: object) -> bool:
        return player in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


class _Published(Struct, array_like=True):
    """The fields of `Progress`, and the ranking."""

    ladder: tuple[Raw, list[float], int]
    streaks: Raw
    days: int
    first_day: date | None
    last_day: date | None
    ranking: Ranking


def publish(progress: Progress) -> bytes:
    return msgpack.encode((*astuple(progress), Ratings(progress.ladder).ranking))


def read_published(stored: bytes | memoryview) -> tuple[Progress, Ratings]:
    """No more games can be played on it."""
    (skills, *fit), streaks, *days, ranking = astuple(msgpack.decode(stored, type=_Published))
    ladder = Ladder(cast(Any, _Packed(skills, Skill)), *fit)
    return Progress(ladder, cast(Any, _Packed(streaks, Streaks)), *days), Ratings(ladder, ranking)


def digest_of(ladder: Ladder) -> bytes:
    return sha256(msgpack.encode(ladder)).digest()


def pack_day(ladder: Ladder) -> bytes:
    """It reads as a ladder with no players. The digest of the whole comes last."""
    return msgpack.encode(({}, ladder.losses, ladder.games, digest_of(ladder)))


def digest_in(day: bytes | memoryview) -> bytes:
    return cast(bytes, msgpack.decode(day)[-1])
