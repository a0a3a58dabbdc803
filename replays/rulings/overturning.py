"""Takes one ruling back and leaves the rest of the game's history in force.

This is a three-way merge of the game before the ruling, after it and now. Each value that the ruling changed gets its
old value back, unless something later has changed that very value again.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from msgspec import UNSET, Struct, convert, structs, to_builtins

from games.engine.corrections.revision import KeyedMove
from games.engine.log.entries import Placed
from games.engine.rejections import Rejected
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.store.log.models import Game
from games.store.service.results import placings
from replays.rulings.history import rulings_of
from replays.rulings.revision import GameRevision, revision_of

T = TypeVar("T")

# What makes an element of a list the same one in another version.
_IDENTITY: dict[type, Callable[[Any], Hashable]] = {
    str: str,
    Kap: lambda kap: kap.id,
    m.Statement: lambda statement: statement.kap,
    m.NewStack: lambda new: new.stack,
    m.SeatRepair: lambda repair: repair.player,
    m.Placing: lambda placing: placing.kaps[0],
}


def overturned(game: Game, version: int, now: GameRevision, entry: int) -> GameRevision:
    rulings = rulings_of(game, version)
    if not (ruling := rulings.get(entry)):
        raise Rejected("no_such_ruling", f"Entry {entry} of this game's log is not a ruling.")
    if ruling.overturned_by:
        raise Rejected("already_overturned", f"That ruling was already overturned, in entry {ruling.overturned_by}.")
    before, after = revision_of(game, entry - 1), revision_of(game, entry)
    # Going back must not bring back the values of an earlier ruling that has been overturned since.
    for earlier in reversed(rulings.values()):
        if earlier.entry < entry < (earlier.overturned_by or 0):
            was, ruled = revision_of(game, earlier.entry - 1), revision_of(game, earlier.entry)
            before, after = _reverted(was, ruled, before), _reverted(was, ruled, after)
    return _reverted(before, after, now)


def _reverted(before: GameRevision, after: GameRevision, now: GameRevision) -> GameRevision:
    moves = _keyed(dict(before.items), dict(after.items), dict(now.items), _move)
    revision = _seating(before, after, now)
    tube_size = _whole(before.setup.tube_size, after.setup.tube_size, now.setup.tube_size)
    return replace(
        revision,
        items=[KeyedMove(*each) for each in moves.items()],
        setup=structs.replace(revision.setup, tube_size=tube_size),
        void=_whole(before.void, after.void, now.void),
        kap_names={**before.kap_names, **now.kap_names},
    )


def _whole(before: T, after: T, now: T) -> T:
    return before if now == after else now


def _seating(before: GameRevision, after: GameRevision, now: GameRevision) -> GameRevision:
    """Seat by seat, unless the number of players changed or someone would sit twice."""
    versions = before, after, now
    was, ruled, present = (list(zip(each.ids, each.players, strict=True)) for each in versions)
    if len(was) == len(ruled) == len(present):
        sources = [before if was[seat] != ruled[seat] == present[seat] else now for seat in range(len(was))]
        ids = [each.ids[seat] for seat, each in enumerate(sources)]
        players = [each.players[seat] for seat, each in enumerate(sources)]
        if len(set(ids)) == len(set(players)) == len(sources):
            seats = [each.setup.players[seat] for seat, each in enumerate(sources)]
            setup = structs.replace(now.setup, players=before.setup.players if present == ruled else seats)
            return replace(now, setup=setup, ids=ids, players=players, result=_result(*versions))
    source = before if present == ruled else now
    return replace(now, setup=source.setup, ids=source.ids, players=source.players, result=source.result)


def _result(before: GameRevision, after: GameRevision, now: GameRevision) -> list[Placed] | None:
    """Score by score, where the ranks follow from the scores."""
    if not (before.ranked_by_score and after.ranked_by_score and now.ranked_by_score):
        return _whole(before.result, after.result, now.result)
    seats = zip(before.result or (), after.result or (), now.result or (), strict=True)
    scores = [_whole(was.circle, ruled.circle, present.circle) for was, ruled, present in seats]
    return placings(now.names, scores, [None] * len(scores))


def _move(before: m.Move, after: m.Move, now: m.Move) -> m.Move:
    if now == after or before == after:
        return _whole(before, after, now)
    if isinstance(before, m.SetTable) and isinstance(after, m.SetTable) and isinstance(now, m.SetTable):
        players = dict.fromkeys(each.player for move in (now, after, before) for each in move.players)
        before, after, now = (_kap_by_kap(move, list(players)) for move in (before, after, now))
    try:
        return convert(to_builtins(_merged(before, after, now)), type(now))
    except ValueError:  # the parts make no move together, so the later ruling holds
        return now


def _kap_by_kap(move: m.SetTable, players: list[str]) -> m.SetTable:
    """The same setting of the table, with a part for each of these players and a placing for each Kap."""
    repairs = {player: m.SeatRepair(player) for player in players}
    for repair in move.players:
        single = [structs.replace(placing, kaps=[kap]) for placing in repair.placings for kap in placing.kaps]
        repairs[repair.player] = structs.replace(repair, placings=single)
    return structs.replace(move, players=list(repairs.values()))


def _merged(before: Any, after: Any, now: Any) -> Any:
    versions = before, after, now
    if now == after or before == after:
        return _whole(*versions)
    if isinstance(now, Struct) and type(before) is type(after) is type(now):
        return type(now)(*map(_merged, *map(structs.astuple, versions)))
    if all(isinstance(each, list) or each is UNSET for each in versions):
        was, ruled, present = ({_IDENTITY[type(part)](part): part for part in each or ()} for each in versions)
        return list(_keyed(was, ruled, present, _merged).values())
    return _keyed(before, after, now, _merged) if all(isinstance(each, dict) for each in versions) else now


def _keyed(before: dict[Any, T], after: dict[Any, T], now: dict[Any, T], merge: Callable[[T, T, T], T]) -> dict[Any, T]:
    """What the ruling added goes. What it removed returns, following the nearest earlier element that is left."""
    kept = {
        key: merge(before[key], after[key], value) if key in after else value
        for key, value in now.items()
        if key in before or key not in after
    }
    following, anchor = defaultdict[Any, dict[Any, T]](dict), None
    for key, value in before.items():
        if key in kept:
            anchor = key
        elif key not in after:
            following[anchor][key] = value
    merged = following[None]
    for key, value in kept.items():
        merged |= {key: value, **following[key]}
    return merged
