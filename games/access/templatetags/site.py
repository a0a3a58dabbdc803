"""Template tags that every page may use."""

from django import template
from django.template.context import RequestContext
from django.urls import reverse
from django.utils.html import format_html

from games.store.log.models import Game
from games.store.projector.models import Seat

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(
    context: RequestContext,
    label: str,
    name: str,
    *args: object,
    exact: bool = False,
    rare: bool = False,
    query: str = "",
) -> str:
    """A link that is marked as current on its own page and, unless `exact`, on those below it. `rare` is under More."""
    url, here = reverse(name, args=args), context.request.path
    current = here == url or (not exact and here.startswith(url))
    link = '<a href="{}" aria-current="{}"{}>{}</a>'
    return format_html(link, url + query, "page" if current else "false", " data-rare" if rare else "", label)


@register.simple_tag
def cap(name: str, seat: int | None = None) -> str:
    """A player's initial on a round cap, in their seat's colour."""
    return format_html('<span class="cap seat-{}" aria-hidden="true">{}</span>', seat, name[:1].upper())


@register.simple_tag
def seats_of(game: Game) -> list[Seat]:
    return list(game.seats.select_related("player__merged_into"))
