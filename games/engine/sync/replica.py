"""One game on one phone: it answers the entry page by itself, and exchanges entries with the server when it can."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from msgspec import UNSET

from games.engine.log.entries import LOG_FORMAT, Entry
from games.engine.messages import Answer, AnyAsk, AnyWrite, TimeUp
from games.engine.rejections import Rejected
from games.engine.rules.options import VERSIONS
from games.engine.rules.record import Record, RecordPlayer
from games.engine.sync.exchange import MOST_WRITES, Facts, Pull, Push, Refused
from games.engine.sync.merging import Choice, Conflict, Merge, same_change
from games.engine.sync.queue import Queue


class Replica:
    """`log` is as much of the server's as the phone has kept, and `writes` are those that it has not seen saved.

    Every `now` is by the phone's clock.
    """

    def __init__(
        self, log: Sequence[Entry], facts: Facts, writes: Sequence[AnyWrite] = (), server_ahead: timedelta = timedelta()
    ) -> None:
        setup = log[0].setup
        if not setup or setup.format != LOG_FORMAT or setup.rules not in VERSIONS:
            raise Rejected("other_rules", "This page does not know the rules that this game is played by.")
        self.queue = Queue(log[: writes[0].version] if writes else log, facts, server_ahead)
        self.queue.restore(writes)
        self.facts, self.facts_tag = facts, ""
        self.conflict: Conflict | None = None
        self.blocked = ""  # why the server takes nothing, if no choice here could change that
        self._merge: Merge | None = None
        self._refused_at = 0

    def answer(self, ask: AnyAsk, now: datetime) -> Answer:
        if not isinstance(ask, AnyWrite):
            self.queue.set_time(now)
            return self.queue.session.answer(ask)
        if isinstance(ask, TimeUp):  # even if it is refused, and until the server says otherwise
            self.queue.storage.holds, self.facts_tag = self.queue.facts.holds._replace(time_is_up=True), ""
        if self.conflict:
            raise Rejected("conflict", "First choose which moves to keep.")
        return self.queue.enter(ask)

    def push(self, now: datetime) -> Push:
        """While the queue is held up, its first write alone finds out whether it still is."""
        queue, held_up = self.queue, self.conflict or self.blocked
        writes = queue.writes[: 1 if held_up else MOST_WRITES]
        last_at = queue.storage.log[queue.confirmed - 1].at
        return Push(queue.confirmed, last_at, now, writes, self.facts_tag if held_up or not writes else None)

    def pull(self, pull: Pull, now: datetime, clock_changed: bool = False) -> None:
        """`clock_changed` says that the game's clock was paused or started here, and the server has yet to hear."""
        queue = self.queue
        queue.server_ahead = pull.now - now
        if pull.facts:
            self.facts, self.facts_tag = pull.facts, pull.facts_tag
        if self.facts.ids == queue.facts.ids and pull.facts:
            queue.learn(self.facts)
        kept = pull.entries[0].number - 1 if pull.entries else queue.confirmed
        pairs = zip(pull.entries, queue.storage.log[kept:], strict=False)
        common = kept + sum(1 for _ in takewhile(lambda pair: same_change(*pair), pairs))
        unsaved = queue.writes[max(common - queue.confirmed, 0) :]
        refused = pull.refused if pull.refused and unsaved and pull.refused.key == unsaved[0].key else None
        self.blocked = refused.message if refused and refused.code in ("league_archived", "bad_aside") else ""
        in_step = common in (kept + len(pull.entries), queue.version) and self.facts.ids == queue.facts.ids
        overruled = clock_changed and any(entry.actor.kind == "clock" for entry in pull.entries[common - kept :])
        if in_step and kept == queue.confirmed and (self.blocked or not refused) and not overruled:
            queue.confirm(pull.entries)
            self.conflict = self._merge = None
        else:
            log = queue.storage.log[:kept] + pull.entries
            self._reconcile(Merge(queue, log, max(common, 1), self.facts, now), refused, clock_changed)

    def choose(self, choice: Choice) -> None:
        if not (self._merge and self.conflict and choice in self.conflict.choices):
            raise Rejected("no_such_choice", "The game has changed meanwhile. Look at it again.")
        self._adopt(self._merge.chosen(choice))

    def record(self) -> Record:
        """The game as this phone has it."""
        line, facts = self.queue.storage.line, self.queue.facts
        return Record(
            format="slamopolis/1",
            rules=line.setup.rules,
            played_at=line.setup.played_at,
            simulated=line.setup.simulated or UNSET,
            tube_size=line.setup.tube_size or 0,
            players=[RecordPlayer(*each) for each in zip(facts.ids, facts.names, strict=True)],
            options=line.setup.rule_options,
            moves=line.moves(facts.ids),
        )

    def _reconcile(self, merge: Merge, refused: Refused | None, clock_changed: bool) -> None:
        """After a refusal the same line is tried once more, without the undos on the way to it."""
        refusal = refused.message if refused and refused.code != "stale_version" else ""
        final = bool(refusal) and self._refused_at == len(merge.log)
        if refusal:
            self._refused_at = len(merge.log)
        if not final and (queue := merge.silently(clock_changed, bool(refusal))):
            self._adopt(queue)
        else:
            self._merge, self.conflict = merge, merge.conflict(refusal if final else "")

    def _adopt(self, queue: Queue) -> None:
        self.queue, self.conflict, self._merge = queue, None, None
