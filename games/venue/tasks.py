from games.common.background import sweeper
from games.venue import clocks


@sweeper
def call_time_when_due() -> None:
    """One short write, made in the sweep itself: time must not wait in the queue behind an import."""
    for game in clocks.due():
        clocks.call_time(game)
