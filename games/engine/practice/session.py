"""A game at the practice table.

It runs in the browser, which keeps the moves in a memo. Until the engine has started there, the server decides the memo
afresh at every request, and stores nothing. Chance comes from the seed and the number of moves, so both answer alike.
"""

from collections.abc import Iterator
from random import Random
from typing import Annotated

from msgspec import UNSET, Meta, Struct, json
from msgspec.structs import replace

from games.engine.analyst import player
from games.engine.analyst.findings import worded
from games.engine.analyst.hints import hint
from games.engine.analyst.telling import advice, kaps_used
from games.engine.bots import confronting
from games.engine.bots.slams import AVERAGE, battlestack_slam, flips
from games.engine.display.picker import KnownKaps
from games.engine.display.previews import Preview
from games.engine.display.prompts import Prompt, forced, is_spent
from games.engine.display.scene import faces
from games.engine.messages import (
    Answer,
    AnyAsk,
    Coach,
    Correct,
    Count,
    Hint,
    PracticeAsk,
    Record,
    Redo,
    Screen,
    SetAside,
    Suggestion,
    TimeUp,
    Undo,
)
from games.engine.practice import starts
from games.engine.practice.lessons import lesson
from games.engine.rejections import Rejected
from games.engine.rules.decide import play
from games.engine.rules.kaps import Role
from games.engine.rules.legal_moves import LegalMoves, legal_moves
from games.engine.rules.moves import Attack, BattleSlam, Confront, EndAttacks, Mercenary, Move, Play, Slam
from games.engine.rules.readback import move_of
from games.engine.rules.record import decode
from games.engine.rules.table import Table
from games.engine.session import EntrySession
from games.engine.storage import MemoryStorage

MOST_MOVES = 2_000


class Memo(Struct, omit_defaults=True):
    """Each entry is one request's moves, with the bots' replies. Those from `shown` on are undone."""

    entries: list[Annotated[list[Move], Meta(min_length=1)]] = []
    shown: Count = 0
    start: str = ""  # from `packed_start`, in place of a new table


class PracticeSession(EntrySession):
    storage: MemoryStorage

    def __init__(self, seed: int, opponents: int, tube_size: int, memo: str = "", level: int = 1) -> None:
        rng, self.seed = Random(seed), seed
        self.memo = decode(memo.encode(), Memo) if memo else Memo()
        if self.memo.start:
            start = starts.unpacked_start(self.memo.start)
            self.bots = starts.STAND_INS[: start.players - 1]
        else:
            start = starts.Start(opponents + 1, tube_size)
            self.bots = rng.sample(starts.LEVELS[level], opponents)
        self.seat = start.seat
        self.bots.insert(self.seat, starts.LEARNER)
        storage = starts.new_game(start, [bot.name for bot in self.bots])
        super().__init__(storage, KnownKaps(tubes={self.seat: starts.tube(storage.table(), self.seat, rng)}))
        self._lead_in()
        self._first = storage.state().moves
        self._replay()

    def _lead_in(self) -> None:
        """The bots play until the learner has a say."""
        table, moves = self.storage.table().copy(), []
        if (may := legal_moves(table)) and not self._has_say(may):
            for move in self.automatic_moves(table):
                moves.append(move)
                play(table, move)
            starts.append(self.storage, moves)

    def _replay(self) -> None:
        entries = self.memo.entries
        if sum(map(len, entries)) > MOST_MOVES:
            raise Rejected("game_too_long", f"A practice game holds {MOST_MOVES:,} moves at most. Start a new one.")
        self.memo.shown = min(self.memo.shown, len(entries))
        for moves in entries:
            starts.append(self.storage, moves)
        for _ in entries[self.memo.shown :]:
            self.undo(self.storage.state().version)

    def respond(self, ask: PracticeAsk) -> Answer | Suggestion:
        return self._suggestion() if isinstance(ask, Hint) else self.answer(ask)

    def why_undo_refused(self, after: int) -> Rejected | None:
        if 0 <= after < self._first:
            return Rejected("nothing_to_undo", "Those moves came before you took over.")
        return super().why_undo_refused(after)

    def answer(self, ask: AnyAsk) -> Answer:
        """A replay numbers its entries afresh, so the version shown counts on from the page's own."""
        if isinstance(ask, Correct):
            raise Rejected("practice_game", "The bots have answered those moves. At the practice table, use Undo.")
        version, memo = self.storage.state().version, self.memo
        if isinstance(ask, TimeUp | SetAside):
            raise Rejected("bad_practice", "The practice table has no clock and no second phone.")
        current = replace(ask, version=version)
        if isinstance(current, Record):
            current.moves = self._answered(self.storage.table(), current.moves)
        elif isinstance(current, Undo):
            current.to = None
        answer = super().answer(current)
        if not isinstance(answer, Screen):
            return answer
        if isinstance(ask, Record):
            [entry] = self.storage.entries(version + 1, version + 1)
            memo.entries[memo.shown :] = [[move_of(step.events, answer.ids) for step in entry.steps]]
        memo.shown += isinstance(ask, Record | Redo) - isinstance(ask, Undo)
        return replace(
            answer, version=ask.version + 1, coach=self._coach(answer.prompt), memo=json.encode(memo).decode()
        )

    def automatic_moves(self, table: Table) -> Iterator[Move]:
        rng = self._chance("bots")
        while moves := [move] if (move := forced(table)) else self._bots_moves(table, rng):
            yield from moves

    def preview(self, move: Move) -> Preview:
        if isinstance(move, Confront) and not super().preview(move).refused:
            statements = confronting.statements(self.storage.table(), move.attacker, move.defender)
            move = replace(move, statements=statements or UNSET)
        return super().preview(move)

    def prompt(self, table: Table) -> Prompt | None:
        """Without what is the bots' to choose."""
        if offered := super().prompt(table):
            offered.attacks = [attack for attack in offered.attacks if attack.attacker == self.seat]
            offered.concede = [
                each for each, seat in zip(offered.concede, table.playing, strict=True) if seat == self.seat
            ]
            if not is_spent(table):
                offered.finish = None
            if table.turn.seat != self.seat:
                offered.mercenary, offered.buy = [], None
        return offered

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self.seed} {self.storage.state().moves} {purpose}")

    def _answered(self, table: Table, moves: list[Move]) -> list[Move]:
        """A series closes only when both decline, so a bot may attack back instead."""
        series = table.series
        if series and series.opener == self.seat and moves == [EndAttacks(table.ids[self.seat])]:
            return [player.counter_attack(table, self.bots, self._chance("counter")) or moves[0]]
        return moves

    def _has_say(self, may: LegalMoves) -> bool:
        if may.confront:
            return self.seat in [side.seat for side in may.confront]
        return may.mover == self.seat or any(attacker == self.seat for attacker, _ in may.attacks)

    def _bots_moves(self, table: Table, rng: Random) -> list[Move]:
        """The next moves, unless the learner has a say in them. A bot that opened a series has first choice."""
        if not (may := legal_moves(table)):
            return []
        if not self._has_say(may):
            return player.next_moves(table, self.bots, rng)
        if may.confront or may.mover == self.seat:
            return []
        moves = player.next_moves(table, self.bots, rng)
        presses_on = isinstance(last := moves[-1], Attack | Mercenary) and last.attacker != table.ids[self.seat]
        return moves if presses_on else []

    def _bots_plays(self, table: Table, offered: Prompt) -> dict[Role, Play]:
        rng, sides = self._chance("learner"), [side for side in offered.confront or () if side.seat != self.seat]
        return {side.role: player.side_play(table, side.role, self.bots[side.seat], rng) for side in sides}

    def _coach(self, offered: Prompt | None) -> Coach:
        table, rng = self.storage.table(), self._chance("learner")
        tip = "You are Learner. The real game is not changed." if self.memo.start else lesson(table, offered)
        coach = Coach(self.seat, tip, [], [], {})
        if offered and offered.slam:
            tube = [offer for offer in self.kaps.offers(table, self.seat) for _ in range(offer.left or 0)]
            coach.flips = rng.sample(tube, flips(min(offered.slam.size, len(tube)), AVERAGE, rng))
        elif offered and offered.confront:
            coach.plays = self._bots_plays(table, offered)
        elif offered and table.battle:
            coach.battle_flips = battlestack_slam(table, rng).flipped
        return coach

    def _suggestion(self) -> Suggestion:
        table = self.storage.table()
        may, offered = legal_moves(table), self.prompt(table)
        if not (may and offered and self._has_say(may)):
            raise Rejected("no_hint", "There is nothing for you to decide.")
        facing = next(iter(self._bots_plays(table, offered).values()), None)
        choice = hint(table, self.seat, self._chance("hint"), facing)
        return Suggestion(
            worded(advice(table, self.seat, choice), self.names),
            faces(table, kaps_used(table, self.seat, choice)),
            [move for move in choice if not isinstance(move, Slam | BattleSlam)],
        )
