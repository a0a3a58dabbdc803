"""Takes one ruling back and leaves the rest of the game's history in force.

It compares the game just before the ruling with the game just after it, and undoes each difference that is still there.
"""

from collections import defaultdict
from dataclasses import replace

from games.engine.rejections import Rejected
from games.store.log.models import Game
from replays.rulings.history import rulings_of
from replays.rulings.script import Item, Script, script_of


def overturned(game: Game, version: int, now: Script, entry: int) -> Script:
    ruling = rulings_of(game, version).get(entry)
    if not ruling:
        raise Rejected("no_such_ruling", f"Entry {entry} of this game's log is not a ruling.")
    if ruling.overturned_by:
        raise Rejected("already_overturned", f"That ruling was already overturned, in entry {ruling.overturned_by}.")
    before, after = script_of(game, entry - 1), script_of(game, entry)
    script = replace(now, items=_put_back(before, after, _taken_out(before, after, now)))
    if (now.setup, now.result) == (after.setup, after.result):
        script = replace(script, setup=before.setup, ids=before.ids, players=before.players, result=before.result)
    return replace(script, void=before.void) if now.void == after.void else script


def _taken_out(before: Script, after: Script, now: Script) -> list[Item]:
    """Without the moves that the ruling inserted, and with those that it changed as they were."""
    was, ruled = dict(before.items), dict(after.items)
    return [
        Item(key, was[key] if ruled.get(key) == move else move)
        for key, move in now.items
        if key in was or key not in ruled
    ]


def _put_back(before: Script, after: Script, items: list[Item]) -> list[Item]:
    """Each move that the ruling removed returns behind the nearest earlier move that is still there."""
    present = {item.key for item in items}
    behind: dict[str | None, list[Item]] = defaultdict(list)
    anchor = None
    for item in before.items:
        if item.key in present:
            anchor = item.key
        elif item.key not in after.positions:
            behind[anchor].append(item)
    return [*behind[None], *(each for item in items for each in (item, *behind.get(item.key, ())))]
