"""A recap as text to paste into a chat. No line starts with a user's words, so none becomes a list or a command."""

from collections.abc import Iterator

from django.contrib.humanize.templatetags.humanize import ordinal

from games.seasons.standings import as_figure, listed
from slamopolis.recaps.days import in_words
from slamopolis.recaps.plain import plain, plain_name
from slamopolis.recaps.shapes import Recap, RecapPlace, RecapResult, RecapTable

MOST_RESULTS = 20
MOST_CLIMBERS = 3
MOST_BESTS = 6
TOP = 3
_SIGNS = {"upset": "⚡", "comeback": "🔥", "best_slam": "💥"}


def title_of(recap: Recap) -> str:
    return f"{recap.title}: {plain_name(recap.league)}"


def text_of(recap: Recap, url: str = "") -> str:
    """Give it a recap with a visitor's names. `url` leads to the whole of it."""
    parts = [
        [title_of(recap), recap.summary],
        [
            f"👑 King of Kaps in {plain_name(each.name)}: {listed([*map(plain_name, each.kings)])}"
            for each in recap.crowns
        ],
        [f"{_SIGNS[each.kind]} {each.title}: {plain_name(each.name)} {plain(each.words)}" for each in recap.highlights],
        _list("Results", [_result(each) for each in recap.results], MOST_RESULTS),
        *(list(_table(each)) for each in recap.tables),
        _list("Personal bests", [f"{plain_name(each.name)} {each.words}" for each in recap.personal_bests], MOST_BESTS),
        [f"The whole night: {url}"] if url else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _list(heading: str, lines: list[str], most: int) -> list[str]:
    more = [f"and {len(lines) - most} more"] if len(lines) > most else []
    return [heading, *(f"• {line}" for line in lines[:most] + more)] if lines else []


def result_in_words(result: RecapResult) -> str:
    return ", ".join(f"{plain_name(seat.name)} {seat.score}" for seat in result.seats)


def _result(result: RecapResult) -> str:
    return result_in_words(result) + (" (disputed)" if result.disputed else "")


def _table(table: RecapTable) -> Iterator[str]:
    yield f"Table: {plain_name(table.name)}" + (f" (moves since {in_words(table.since)})" if table.since else "")
    climbers = sorted((each for each in table.places[TOP:] if each.climb > 0), key=lambda each: -each.climb)
    yield from map(_place, table.places[:TOP] + sorted(climbers[:MOST_CLIMBERS], key=lambda each: each.rank))


def _place(place: RecapPlace) -> str:
    points = f"{as_figure(place.points)} point{'' if place.points == 1 else 's'}"
    return f"• {ordinal(place.rank)} {plain_name(place.name)}, {points}" + (
        f" ({place.movement})" if place.climb else ""
    )
