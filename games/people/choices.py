"""Form widgets that list a league's players. Django's own draw a template for each, in a tenth of a millisecond."""

from collections.abc import Iterator
from html import escape
from typing import Any

from django import forms
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from games.leagues.models import Player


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


class PlayerSelect(forms.Select):
    """For a `ModelChoiceField`."""

    choices: Any

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        select = '<select name="{}"{}><option value="">{}</option>{}</select>'
        options = options_of(self.choices.queryset, str(value))
        return format_html(select, name, flatatt(attrs or {}), self.choices.field.empty_label, options)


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
