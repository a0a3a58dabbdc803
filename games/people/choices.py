"""Form widgets that list a league's players. Django's own draw a template for each, in a tenth of a millisecond."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.forms.utils import flatatt
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME, folded, searchable

LONGEST_LIST = 60
HOW_TO_SEARCH = "Type a few letters, then choose from the list."

SELECT = '<select name="{}"{}><option value="">{}</option>{}</select>'
_BOX = (
    '<input type="text" name="{}" placeholder="Type a name" autocomplete="off"{}>'
    '<datalist id="{}"></datalist><script type="module" src="{}"></script>'
)


def _choices(players: QuerySet[Player]) -> Iterator[tuple[str, str]]:
    """Ids are read as text, since parsing each would be most of the cost. Names come escaped."""
    for id, name in players.values_list(Cast("id", TextField()), "name"):
        yield id if "-" in id else f"{id[:8]}-{id[8:12]}-{id[12:16]}-{id[16:20]}-{id[20:]}", escape(name)


def options_of(players: QuerySet[Player], chosen: str = "") -> SafeString:
    drawn = (f'<option value="{id}"{" selected" * (id == chosen)}>{name}</option>' for id, name in _choices(players))
    return mark_safe("".join(drawn))


def names_of(players: QuerySet[Player]) -> SafeString:
    """For a <datalist>."""
    return mark_safe("".join(f'<option value="{escape(name)}">' for name in players.values_list("name", flat=True)))


class PlayerChoice(forms.Field):
    """A list to choose from or, where that would be long, a box to search in. It takes an id or a whole name."""

    def __init__(self, league: League, players: QuerySet[Player], nobody: str, **kwargs: Any) -> None:
        self.players = players.order_by("search_name")
        super().__init__(widget=_PlayerBox(league, self.players, nobody), **kwargs)

    def to_python(self, value: Any) -> Player | None:
        if value in self.empty_values:
            return None
        if found := find_among(self.players, str(value)):
            return found
        raise forms.ValidationError(f"No player who can be chosen here has that name. {HOW_TO_SEARCH}")


def find_among(players: QuerySet[Player], text: str) -> Player | None:
    """By id, or by whole name."""
    with suppress(ValueError, Player.DoesNotExist):
        return players.get(pk=UUID(text))
    alike = players.filter(search_name=searchable(text)[:MAX_NAME])  # a visitor's queries cannot reach the key
    return next((each for each in alike if folded(each.name) == folded(text)), None)


class _PlayerBox(forms.Widget):
    def __init__(self, league: League, players: QuerySet[Player], nobody: str) -> None:
        super().__init__()
        self.league, self.players, self.nobody = league, players, nobody

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = find_among(self.players, str(value)) if value else None
        if not self.players[LONGEST_LIST:].exists():
            options = options_of(self.players, str(chosen and chosen.pk))
            return format_html(SELECT, name, flatatt(attrs or {}), self.nobody, options)
        return search_box(self.league, name, chosen or value, attrs)


def search_box(league: League, name: str, text: object, attrs: Any) -> SafeString:
    search = {"data-players": reverse("api-players", args=[league.slug]), "list": f"{name}-names"}
    box = flatatt({"value": text or "", **search, **(attrs or {})})
    return format_html(_BOX, name, box, search["list"], static("people/player_search.js"))


class PlayerTicks(forms.CheckboxSelectMultiple):
    """For a `ModelMultipleChoiceField`."""

    choices: Any

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        ticked, box = set(self.format_value(value) or ()), f'<input type="checkbox" name="{escape(name)}"'
        drawn = (
            f'<div><label>{box} value="{id}"{" checked" * (id in ticked)}> {label}</label></div>'
            for id, label in _choices(self.choices.queryset)
        )
        return format_html('<div id="{}">{}</div>', (attrs or {}).get("id", ""), mark_safe("".join(drawn)))
