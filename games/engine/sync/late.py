"""Moves that were played before time ran out, and reach the server after its clock has called.

A player cannot take back that call. Their phone may lift it, to put those moves before it, if the call then comes back
or the game is over by then. The phone and the server hold it to the same terms.
"""

from datetime import datetime, timedelta

from games.engine.log.entries import Entry
from games.engine.messages import AnyWrite, TimeUp
from games.engine.rejections import NotAllowed
from games.engine.rules.table import Table
from games.engine.session import TIME_STANDS

SLOW_NETWORK = timedelta(seconds=30)  # a move is dated later by as long as its request was on the way


def too_late() -> NotAllowed:
    return NotAllowed(TIME_STANDS, "Time had run out before these moves were played.")


def require_in_time(call: Entry, write: AnyWrite, entered_at: datetime | None) -> None:
    """`entered_at` is by the server's clock."""
    if not isinstance(write, TimeUp) and (not entered_at or entered_at > call.at + SLOW_NETWORK):
        raise too_late()


def is_settled(table: Table) -> bool:
    return table.time_called or table.finished
