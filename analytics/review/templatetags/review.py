from collections.abc import Sequence

from django import template

from analytics.review import wording

register = template.Library()
register.filter(wording.wins)


@register.filter
def columns(times: Sequence[int]) -> str:
    """An SVG path with a column for each game, 10 units apart and at most 30 high."""
    top = max(3, *times)
    return "".join(f"M{10 * at + 1} 31v-{1 + 30 * count / top:.0f}h8V31z" for at, count in enumerate(times))
