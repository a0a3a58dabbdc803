"""The panels that set a player beside the league, or beside another player."""

from collections.abc import Iterator, Sequence

from analytics.facts.tally import Tally
from analytics.pages.panels import FIGURE_PARTS, Column, Links, Panel, heading, plain, sliced
from analytics.reading.insights import split
from analytics.reading.measures import MEASURES

PLAY = (
    *("win_rate", "circle", "flip_rate", "chill_rate", "attack_success", "defense_success"),
    *("battle_flip_rate", "attack_gain", "won_attacking", "won_defending"),
)
EXTRAS = (
    *("board_cost", "board_gain", "board_decisive", "board_success", "board_lost"),
    *("slammer_cost", "slammer_gain", "slammer_decisive"),
)


def side_by_side(links: Links, title: str, tallies: dict[str, Tally], spending: str = "") -> list[Panel]:
    """What nobody has a sample of is left out, so results with no moves have few rows and no charts."""
    panels = [
        _measures(links, "play", title, PLAY, tallies),
        _measures(links, "extras", "Boards and Grand Slammers", EXTRAS, tallies, spending),
        *_splits(links, tallies),
    ]
    return [panel for panel in panels if panel.rows]


def _measures(
    links: Links, key: str, title: str, keys: Sequence[str], tallies: dict[str, Tally], note: str = ""
) -> Panel:
    rows = [
        [
            plain(measure.name)._replace(term=measure.key),
            *(links.figure(measure, measure.of(tally), who) for who, tally in tallies.items()),
        ]
        for measure in (MEASURES[each] for each in keys)
        if any(measure.of(tally).sample for tally in tallies.values())
    ]
    columns = [heading("Measure"), *(Column(links.whose(who), "", FIGURE_PARTS) for who in tallies)]
    return Panel(key, title, "interval", columns, rows, note=note)


def _splits(links: Links, tallies: dict[str, Tally]) -> Iterator[Panel]:
    for key, dimension, title, label in (
        ("flip_rate", "stack", "Flip rate by stack size", "Kaps in the Basestack"),
        ("battle_flip_rate", "stack", "Battle flip rate by stack size", "Kaps in the Battlestack"),
        ("confrontations_won", "role", "Confrontations by role", "Role"),
        ("battles_won", "role", "Battlestacks by role", "Role"),
    ):
        slices = {who: split(tally, MEASURES[key], dimension) for who, tally in tallies.items()}
        yield sliced(links, key, title, MEASURES[key], label, slices, upright=dimension == "stack")
