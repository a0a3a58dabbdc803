"""The entry page's side of a stored game."""

from functools import cached_property

from games.catalogue.naming import later_names, unnamed, with_names
from games.catalogue.picker import offers
from games.engine.display.previews import Preview, preview
from games.engine.display.prompts import Prompt, prompt
from games.engine.display.scene import scene
from games.engine.display.steps import Telling, forced
from games.engine.log.entries import Entry
from games.engine.rejections import Rejected
from games.engine.rules.moves import Move, Override
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table
from games.scoring.messages import RECENT, Picker, Record, Redo, Screen, Undo, Write
from games.store.log import store
from games.store.log.models import Game, Status
from games.store.projector import heads, reading, tables
from games.store.service import scoring
from games.store.service.append import Request
from games.store.service.callers import Caller

MOST_NEWS = 6


class GameDesk:
    def __init__(self, game: Game, caller: Caller) -> None:
        self.game, self.caller = game, caller

    @cached_property
    def names(self) -> list[str]:
        return reading.names(self.game)

    def look(self, since: int) -> Screen:
        recent = self._told(max(self.game.moves - RECENT, 0), self.game.moves)
        return self._screen(recent, self._news(since) or recent.sentences[-1:])

    def record(self, ask: Record) -> Screen:
        """A retry rehearses from the version that it names, so it comes to the same moves and is known again."""
        game = self.game
        current = ask.version == game.version
        table = heads.peek(game).copy() if current else tables.table_at(game, version=self._known(ask.version))
        telling, moves = Telling(self._named(table), self.names, game.moves), ask.moves
        try:
            if not self.closed and len(table.seats) == len(self.names) and not _has_ruling(moves):
                moves = telling.play(moves, forced)
        except Refusal:
            pass  # the service decides them again, and words the refusal
        outcome = scoring.record_moves(game, self._request(ask), moves)
        if outcome.repeated or outcome.version > ask.version + 1:  # a retry, or the clock called time just before
            return self.look(ask.version)
        return self._screen(telling, telling.sentences)

    def undo(self, ask: Undo) -> Screen:
        scoring.undo(self.game, self._request(ask), ask.to)
        return self.look(ask.version)

    def redo(self, ask: Redo) -> Screen:
        scoring.redo(self.game, self._request(ask))
        return self.look(ask.version)

    def preview(self, move: Move) -> Preview:
        if self.closed:
            raise Rejected("game_closed", self.closed)
        return preview(self._named(heads.peek(self.game)), self.names, move)

    def prompt(self, table: Table) -> Prompt | None:
        return None if self.closed else prompt(table, self.names)

    def picker(self, seat: int) -> Picker:
        return Picker(offers(self.game, heads.peek(self.game), seat))

    @property
    def closed(self) -> str:
        if self.game.status == Status.VOID:
            return "A referee has voided this game."
        if self.game.result_only:
            return "Only this game’s result was entered, so it has no moves to score."
        return "This league is archived, so its games cannot change." if self.game.league.archived else ""

    def _named(self, table: Table) -> Table:
        return with_names(table, later_names(self.game, table)) if unnamed(table) else table

    def _request(self, ask: Write) -> Request:
        return Request(self.caller, ask.version, ask.key)

    def _known(self, version: int) -> int:
        return min(max(version, 1), self.game.version)

    def _screen(self, telling: Telling, news: list[str]) -> Screen:
        game, table, closed = self.game, telling.table, self.closed
        return Screen(
            game.version,
            game.moves,
            game.player_ids,
            scene(table, self.names),
            self.prompt(table),
            telling.lines,
            news,
            telling.changed,
            undo=not closed and not scoring.bars_undo(game, self.caller, game.moves - 1),
            redo=not closed and game.undone > 0,
            closed=closed,
        )

    def _told(self, start: int, stop: int, version: int | None = None) -> Telling:
        table, steps = tables.stretch(self.game, start, stop, version)
        telling = Telling(self._named(table), self.names, start)
        for step in steps:
            telling.follow(step.events)
        telling.table = self._named(telling.table)
        return telling

    def _news(self, since: int) -> list[str]:
        """The entries after version `since`, in words, going back no further than a ruling."""
        since = self._known(since)
        if since == self.game.version:
            return []
        first = max(since, self.game.version - MOST_NEWS) + 1
        news: list[str] = []
        for entry in reversed(store.entries(self.game, first)):
            if entry.setup or (entry.correction and entry.correction.is_ruling):
                return ["A referee has made a ruling.", *news]
            news.insert(0, self._entry(entry))
        return news if first == since + 1 else ["…", *news]

    def _entry(self, entry: Entry) -> str:
        if entry.steps:
            words = " ".join(self._told(entry.after, entry.after + len(entry.steps), entry.number).sentences)
            return f"Redone: {words}" if entry.correction else words
        undone = self._told(entry.after, entry.after + MOST_NEWS, entry.number - 1).sentences
        return f"Undone: {undone[0]}{' And all that followed.' if len(undone) > 2 else ''}"


def _has_ruling(moves: list[Move]) -> bool:
    return any(isinstance(move, Override) for move in moves)
