"""The practice table: one learner against bots, with simulated slams.

Nothing is stored. The browser carries the moves in a memo, which is decided afresh at every request, and chance comes
from the seed and the number of moves. So a retry gets the same answer, and a visitor can fill no disk.
"""

from collections import Counter
from itertools import chain
from random import Random

from msgspec import UNSET, Struct, json
from msgspec.structs import replace

from games.catalogue.picker import Offer
from games.engine.bots import attacking, confronting
from games.engine.bots.kaps import INVENTED_KAPS
from games.engine.bots.players import CAST, Bot, choose
from games.engine.bots.slams import AVERAGE, battlestack_slam, flips
from games.engine.display.hints import hint
from games.engine.display.previews import Preview, preview
from games.engine.display.prompts import Prompt, prompt
from games.engine.display.scene import scene
from games.engine.display.steps import Telling, forced, is_spent
from games.engine.rejections import Illegal, Rejected
from games.engine.rules.decide import play
from games.engine.rules.kaps import Role
from games.engine.rules.moves import Attack, Confront, EndAttacks, Mercenary, Move, Play
from games.engine.rules.options import Options
from games.engine.rules.prospects import prospects
from games.engine.rules.record import decode
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import SEAT_IDS, Table
from games.scoring.messages import RECENT, Coach, Count, Picker, Record, Redo, Screen, Undo

LEARNER = 0
MOST_MOVES = 2_000


class Memo(Struct):
    """Each entry is one request's moves, with the bots' replies. Those from `shown` on are undone."""

    entries: list[list[Move]] = []
    shown: Count = 0

    @property
    def moves(self) -> list[Move]:
        return list(chain.from_iterable(self.entries[: self.shown]))


class PracticeDesk:
    def __init__(self, seed: int, opponents: int, tube_size: int, memo: str = "", version: int = 0) -> None:
        rng = Random(seed)
        self.seed, self.tube_size, self.version = seed, tube_size, version
        self.bots = [Bot("Learner"), *rng.sample([bot for bot in CAST if bot.skill <= AVERAGE], opponents)]
        self.names = [bot.name for bot in self.bots]
        self.tube = sorted(rng.sample(INVENTED_KAPS, tube_size), key=lambda kap: kap.name)
        self.memo = decode(memo.encode(), Memo) if memo else Memo()
        if sum(map(len, self.memo.entries)) > MOST_MOVES:
            raise Rejected("game_too_long", f"A practice game holds {MOST_MOVES:,} moves at most. Start a new one.")

    def look(self, since: int) -> Screen:
        telling = self._replayed(RECENT)
        return self._screen(telling, telling.sentences[-1:])

    def record(self, ask: Record) -> Screen:
        telling = self._replayed()
        moves = self._played(telling, self._answered(telling.table, ask.moves))
        self.memo = Memo([*self.memo.entries[: self.memo.shown], moves], self.memo.shown + 1)
        return self._screen(telling, telling.sentences)

    def undo(self, ask: Undo) -> Screen:
        if self.memo.shown < 1:
            raise Rejected("nothing_to_undo", "There is no such move to undo.")
        self.memo.shown = min(self.memo.shown, len(self.memo.entries)) - 1
        return self._screen(self._replayed(RECENT), ["Undone, with the bots’ replies."])

    def redo(self, ask: Redo) -> Screen:
        if self.memo.shown >= len(self.memo.entries):
            raise Rejected("nothing_to_redo", "There is no undone move to bring back.")
        self.memo.shown += 1
        return self._screen(self._replayed(RECENT), ["Redone, with the bots’ replies."])

    def preview(self, move: Move) -> Preview:
        table = self._replayed().table
        if isinstance(move, Confront) and not preview(table, self.names, move).refused:
            move = replace(move, statements=confronting.statements(table, move.attacker, move.defender) or UNSET)
        return preview(table, self.names, move)

    def picker(self, seat: int) -> Picker:
        return Picker(self._in_tube(self._replayed().table))

    def _in_tube(self, table: Table) -> list[Offer]:
        played = Counter(table.kaps[kap].name for kap in table.owned(LEARNER, table.kaps))
        return [
            Offer(kap.name, kap.attack, kap.defense, kap.kind or "character", kap.statement or "", left=1)
            for kap in self.tube
            if not played[kap.name]
        ]

    def _replayed(self, told: int = 0) -> Telling:
        """The table as it stands, with its last `told` moves in words."""
        moves, table = self.memo.moves, Table.new(SEAT_IDS[: len(self.bots)], self.tube_size, Options())
        silent = max(len(moves) - told, 0)
        try:
            for move in moves[:silent]:
                play(table, move)
            telling = Telling(table, self.names, silent)
            telling.play(moves[silent:], lambda _: None)
        except Refusal:
            raise Rejected("bad_memo", "This practice game cannot be read. Start a new one.") from None
        return telling

    def _played(self, telling: Telling, moves: list[Move]) -> list[Move]:
        rng = self._chance("bots")
        try:
            return telling.play(moves, lambda table: forced(table) or self._bot_move(table, rng))
        except Refusal as refusal:
            raise Illegal(refusal, self.names, telling.start + len(telling.lines) + 1) from None

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self.seed} {len(self.memo.moves)} {purpose}")

    def _answered(self, table: Table, moves: list[Move]) -> list[Move]:
        """A series closes only when both decline, so a bot may attack back instead."""
        series = table.series
        if series and series.opener == LEARNER and moves == [EndAttacks(table.ids[LEARNER])]:
            return [attacking.attack(table, series.opponent, self.bots, self._chance("counter")) or moves[0]]
        return moves

    def _bot_move(self, table: Table, rng: Random) -> Move | None:
        """The next move, unless the learner has a say in it."""
        if not (may := prospects(table)):
            return None
        if may.confront:
            return None if LEARNER in [side.seat for side in may.confront] else choose(table, self.bots, rng)
        if may.mover == LEARNER:
            return None
        move = choose(table, self.bots, rng)
        presses_on = isinstance(move, Attack | Mercenary) and move.attacker != table.ids[LEARNER]
        return move if presses_on or all(attacker != LEARNER for attacker, _ in may.attacks) else None

    def _screen(self, telling: Telling, news: list[str]) -> Screen:
        table, memo = telling.table, self.memo
        if offered := prompt(table, self.names):
            _for_learner(table, offered)
        return Screen(
            self.version + 1,
            len(memo.moves),
            list(table.ids),
            scene(table, self.names),
            offered,
            telling.lines,
            news,
            telling.changed,
            undo=memo.shown > 0,
            redo=memo.shown < len(memo.entries),
            coach=self._coach(table, offered),
            memo=json.encode(memo).decode(),
        )

    def _coach(self, table: Table, offered: Prompt | None) -> Coach:
        rng, coach = self._chance("learner"), Coach(hint(table, offered), [], [], {})
        if offered and offered.slam:
            tube = self._in_tube(table)
            coach.flips = rng.sample(tube, flips(min(offered.slam.size, len(tube)), AVERAGE, rng))
        elif offered and offered.confront:
            bots = [side for side in offered.confront if side.seat != LEARNER]
            plays: dict[Role, Play] = {
                side.role: confronting.side_play(table, side.role, self.bots[side.seat], rng) for side in bots
            }
            coach.plays = plays
        elif offered and table.battle:
            coach.battle_flips = battlestack_slam(table, rng).flipped
        return coach


def _for_learner(table: Table, offered: Prompt) -> None:
    """Takes away what is the bots' to choose."""
    offered.attacks = [attack for attack in offered.attacks if attack.attacker == LEARNER]
    offered.concede = offered.concede[:1]
    if not is_spent(table):
        offered.finish = None
    if table.turn.seat != LEARNER:
        offered.mercenary, offered.buy = [], None
