"""One poller for all of a process's followers. It asks the database, so it sees every process's writes."""

import asyncio
import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

from django.db import connection

from games.leagues.models import League
from games.nights import hall, screen
from games.venue import live, scoreboard
from games.venue.live import Stamp

TICK = 0.1  # seconds
CREDENTIALS_EVERY = 2.0
AFTER_FAILURE = 2.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """Gives the stamps of many games or leagues at once, every so many `ticks`."""

    stamps: Callable[[Collection[Any]], Mapping[Any, Stamp]]
    ticks: int = 1


def _of_leagues(tag: Callable[[League], str]) -> Callable[[Collection[str]], dict[str, Stamp]]:
    def stamps(slugs: Collection[str]) -> dict[str, Stamp]:
        leagues = League.objects.filter(slug__in=slugs)
        return {each.slug: Stamp(each.pk, live.access(each), tag(each)) for each in leagues}

    return stamps


_GAMES = Source(live.stamps)
# By the name of an address. All who may read one of these, and have the same audience, must get the same answer.
SOURCES = {
    "game-version": _GAMES,
    "live-state": _GAMES,
    "api-clock": Source(live.clock_stamps, ticks=3),
    "scoreboard-state": Source(_of_leagues(scoreboard.tag), ticks=2),
    "scoreboard-night": Source(_of_leagues(lambda league: screen.tag(hall.current(league))), ticks=3),
}


@dataclass
class Topic:
    """A game or a league that is being followed. `changed` is set, and replaced, whenever `stamp` changes."""

    stamp: Stamp | None = None
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    polled: asyncio.Event = field(default_factory=asyncio.Event)
    followers: int = 0
    shared: dict[object, Any] = field(default_factory=dict)  # what followers have fetched since it changed


class Credentials(NamedTuple):
    """A league's, as they were `at` that time. `whole_since` is when one was last found to have gone."""

    held: set[object]
    at: float
    whole_since: float


class Poller:
    def __init__(self, threads: Executor) -> None:
        self.threads = threads
        self.topics: dict[Source, dict[object, Topic]] = {}
        self.credentials: dict[int, Credentials] = {}
        self.task: asyncio.Task[None] | None = None

    @contextmanager
    def topic(self, source: Source, key: object) -> Iterator[Topic]:
        topics = self.topics.setdefault(source, {})
        topic = topics.setdefault(key, Topic())
        topic.followers += 1
        if not self.task or self.task.done():
            self.task = asyncio.create_task(self._poll())
        try:
            yield topic
        finally:
            topic.followers -= 1
            if not topic.followers:
                del topics[key]

    async def _poll(self) -> None:
        loop = asyncio.get_running_loop()
        for tick in count():
            began = loop.time()
            if not any(self.topics.values()):
                self.credentials = {}
                return
            due = {source: dict(topics) for source, topics in self.topics.items() if topics and not tick % source.ticks}
            leagues = {each.stamp.league for topics in self.topics.values() for each in topics.values() if each.stamp}
            try:
                found, self.credentials = await loop.run_in_executor(self.threads, self._read, due, leagues)
            except Exception as error:  # the database is away, which each follower's own check tells its page
                log.warning("Looking for news failed and will be tried again: %r", error)
                await asyncio.sleep(AFTER_FAILURE)
                continue
            for topic, stamp in found:
                topic.polled.set()
                if stamp != topic.stamp:
                    topic.changed.set()
                    topic.stamp, topic.changed, topic.shared = stamp, asyncio.Event(), {}
            await asyncio.sleep(max(began + TICK - loop.time(), TICK / 2))

    def _read(
        self, due: dict[Source, dict[object, Topic]], leagues: set[int]
    ) -> tuple[list[tuple[Topic, Stamp | None]], dict[int, Credentials]]:
        try:
            stamps = {source: source.stamps(list(topics)) for source, topics in due.items()}
            credentials = {league: _renewed(league, self.credentials.get(league)) for league in leagues}
        except Exception:
            connection.close()
            raise
        found = [(topic, stamps[source].get(key)) for source, topics in due.items() for key, topic in topics.items()]
        return found, credentials


def _renewed(league: int, last: Credentials | None) -> Credentials:
    if last and monotonic() < last.at + CREDENTIALS_EVERY:
        return last
    at, held = monotonic(), live.credentials(league)
    return Credentials(held, at, last.whole_since if last and last.held <= held else at)
