"""The practice table: one learner against bots, with simulated slams.

It runs in the browser, which keeps the moves in a memo. Until the engine has started there, the server decides the memo
afresh at every request, and stores nothing. Chance comes from the seed and the number of moves, so both answer alike.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from random import Random
from typing import Annotated
from uuid import UUID

from msgspec import UNSET, Meta, Struct, json
from msgspec.structs import asdict, replace

from games.engine.bots import attacking, confronting
from games.engine.bots.cast import CAST, Bot
from games.engine.bots.kaps import INVENTED_KAPS
from games.engine.bots.players import choose
from games.engine.bots.slams import AVERAGE, battlestack_slam, flips
from games.engine.display.picker import KnownKaps, Offer
from games.engine.display.previews import Preview
from games.engine.display.prompts import Prompt, forced, is_spent
from games.engine.log.entries import LOG_FORMAT, Actor, Entry, Seated, Setup
from games.engine.messages import Answer, AnyAsk, Coach, Correct, Count, Record, Redo, Screen, SetAside, TimeUp, Undo
from games.engine.rejections import Rejected
from games.engine.rules.legal_moves import legal_moves
from games.engine.rules.moves import Attack, Confront, EndAttacks, Mercenary, Move
from games.engine.rules.options import LATEST, Options
from games.engine.rules.readback import move_of
from games.engine.rules.record import decode
from games.engine.rules.table import Table
from games.engine.session import EntrySession
from games.engine.storage import MemoryStorage, MovePlan

LEARNER = 0
MOST_MOVES = 2_000


class Memo(Struct):
    """Each entry is one request's moves, with the bots' replies. Those from `shown` on are undone."""

    entries: list[Annotated[list[Move], Meta(min_length=1)]] = []
    shown: Count = 0


class PracticeSession(EntrySession):
    def __init__(self, seed: int, opponents: int, tube_size: int, memo: str = "") -> None:
        rng, self.seed = Random(seed), seed
        self.bots = [Bot("Learner"), *rng.sample([bot for bot in CAST if bot.skill <= AVERAGE], opponents)]
        tube = [
            Offer(kap.name, kap.attack, kap.defense, kap.kind or "character", kap.statement or "", left=1)
            for kap in sorted(rng.sample(INVENTED_KAPS, tube_size), key=lambda kap: kap.name)
        ]
        super().__init__(_new_game([bot.name for bot in self.bots], tube_size), KnownKaps(tubes={LEARNER: tube}))
        self.memo = decode(memo.encode(), Memo) if memo else Memo()
        self._replay()

    def _replay(self) -> None:
        entries, storage = self.memo.entries, self.storage
        if sum(map(len, entries)) > MOST_MOVES:
            raise Rejected("game_too_long", f"A practice game holds {MOST_MOVES:,} moves at most. Start a new one.")
        self.memo.shown = min(self.memo.shown, len(entries))
        try:
            for moves in entries:
                plan = partial(MovePlan, storage.state().moves, [(None, move) for move in moves])
                storage.append(storage.state().version, None, moves, plan)
            for _ in entries[self.memo.shown :]:
                self.undo(storage.state().version)
        except Rejected:
            raise Rejected("bad_memo", "This practice game cannot be read. Start a new one.") from None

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
        while move := forced(table) or self._bot_move(table, rng):
            yield move

    def preview(self, move: Move) -> Preview:
        if isinstance(move, Confront) and not super().preview(move).refused:
            statements = confronting.statements(self.storage.table(), move.attacker, move.defender)
            move = replace(move, statements=statements or UNSET)
        return super().preview(move)

    def prompt(self, table: Table) -> Prompt | None:
        """Without what is the bots' to choose."""
        if offered := super().prompt(table):
            offered.attacks = [attack for attack in offered.attacks if attack.attacker == LEARNER]
            offered.concede = offered.concede[:1]
            if not is_spent(table):
                offered.finish = None
            if table.turn.seat != LEARNER:
                offered.mercenary, offered.buy = [], None
        return offered

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self.seed} {self.storage.state().moves} {purpose}")

    def _answered(self, table: Table, moves: list[Move]) -> list[Move]:
        """A series closes only when both decline, so a bot may attack back instead."""
        series = table.series
        if series and series.opener == LEARNER and moves == [EndAttacks(table.ids[LEARNER])]:
            return [attacking.attack(table, series.opponent, self.bots, self._chance("counter")) or moves[0]]
        return moves

    def _bot_move(self, table: Table, rng: Random) -> Move | None:
        """The next move, unless the learner has a say in it."""
        if not (may := legal_moves(table)):
            return None
        if may.confront:
            return None if LEARNER in [side.seat for side in may.confront] else choose(table, self.bots, rng)
        if may.mover == LEARNER:
            return None
        move = choose(table, self.bots, rng)
        presses_on = isinstance(move, Attack | Mercenary) and move.attacker != table.ids[LEARNER]
        return move if presses_on or all(attacker != LEARNER for attacker, _ in may.attacks) else None

    def _coach(self, offered: Prompt | None) -> Coach:
        table, rng = self.storage.table(), self._chance("learner")
        coach = Coach(_hint(table, offered), [], [], {})
        if offered and offered.slam:
            tube = self.kaps.offers(table, LEARNER)
            coach.flips = rng.sample(tube, flips(min(offered.slam.size, len(tube)), AVERAGE, rng))
        elif offered and offered.confront:
            for side in offered.confront:
                if side.seat != LEARNER:
                    coach.plays[side.role] = confronting.side_play(table, side.role, self.bots[side.seat], rng)
        elif offered and table.battle:
            coach.battle_flips = battlestack_slam(table, rng).flipped
        return coach


def _new_game(names: list[str], tube_size: int) -> MemoryStorage:
    now, nobody, learner = datetime.now(UTC), UUID(int=0), Actor("account")
    setup = Setup(
        LOG_FORMAT, LATEST.version, now, [Seated(nobody, "")] * len(names), tube_size, asdict(Options()), True
    )
    return MemoryStorage(
        [Entry(0, setup=setup, game=nobody, number=1, at=now, actor=learner, previous=None)], names, learner
    )


def _hint(table: Table, offered: Prompt | None) -> str:
    """One short lesson for each moment of the game."""
    if not offered:
        return "Most Kaps in the Winner’s Circle wins. Kaps left in Lines and Armorystacks count for nothing."
    match offered.panel:
        case "slam":
            return _slam_hint(table, offered)
        case "build":
            return _build_hint(table, offered)
        case "battle_slam":
            return "The two stacks are now one. A flipped Kap waits until the other side has one to fight."
        case "confront":
            return (
                "The attacker adds up Attack points, the defender Defense points, and the latest slam is worth 1. "
                "The higher total takes every Kap that was sent."
            )
        case "series":
            return "Either side may attack again. Leftover Kaps go to whoever attacked last."
        case "finish":
            return "The tubes are empty and nobody can fight again, so the scores are final."


def _slam_hint(table: Table, offered: Prompt) -> str:
    if table.turn.slams:
        return "All ten flipped: that is a Chill, and it earns one more slam."
    if offered.attacks:
        return "Only battles win Kaps, and an attack must come before your slam. Pick a stack with high Attack."
    if table.seats[offered.seat].has_filled:
        return "You have a filled Armorystack. You can attack once an opponent has one too."
    if table.turn.number == 1:
        return "Throw the Slammer at ten of your Kaps. Those that flip join your army. Each shows Attack/Defense."
    return "Six Kaps fill an Armorystack, and only a filled one can fight."


def _build_hint(table: Table, offered: Prompt) -> str:
    seat = table.seats[offered.seat]
    if any(table.kaps[kap].is_action for kap in seat.unplaced):
        return "A starred Kap is an Action Kap. From the Enforcement Line it can be thrown into any confrontation."
    if seat.unplaced:
        return "Armorystacks fight. The Enforcement Line pays for extras, with its Kaps’ Attack points."
    if offered.attacks:
        return "Your tube is empty, and a stack that never fights ends in the trash. Attack while you can."
    if offered.buy:
        return "Your Line can pay for a Bonus Battleboard, which adds its points once in each battle that you start."
    if offered.build:
        return "Kaps may still move from the Line to an Armorystack, but never back."
    return "Once the tubes are empty, the game ends when everyone has passed in a row."
