from collections.abc import Sequence

from django import template
from django.template.context import Context
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from analytics.pages.panels import Entry, Panel
from analytics.pages.plotly_js import VERSION, map_styles_id
from analytics.pages.wording import INTERVAL, signed
from analytics.reading.measures import GLOSSARY

register = template.Library()
register.filter("signed", signed)
register.simple_tag(map_styles_id, name="map_styles_id")


@register.simple_tag(takes_context=True)
def define(context: Context, key: str) -> str:
    """A button that opens a definition. analytics/terms.html ends the page with those that were asked for."""
    if not key:
        return ""
    term = context["terms"][key] = GLOSSARY[key]
    button = '<button type="button" class="define" popovertarget="term-{}" aria-label="What is meant by {}?">?</button>'
    return format_html(button, key, term.name)


@register.simple_tag(takes_context=True)
def rows(context: Context, panel: Panel) -> str:
    """A table's body. A template's loop would take several times as long over its cells."""
    cells = ['<td class="number">{}</td>' if column.number else "<td>{}</td>" for column in panel.columns[1:]]
    row = f'<tr><th scope="row">{{}}</th>{"".join(cells)}</tr>'
    return format_html_join("\n", row, ([_entry(context, entry) for entry in entries] for entries in panel.rows))


def _entry(context: Context, entry: Entry) -> str:
    text = format_html('<a href="{}">{}</a>', entry.link, entry.text) if entry.link else entry.text
    if not entry.term and not entry.note:
        return text
    return format_html("{}{}{}", text, define(context, entry.term), note(entry.note))


@register.simple_tag
def moves(entries: Sequence[Entry]) -> str:
    parts = (
        (" info" * (isinstance(total, int) and total > 0), link, who, text) for text, [total], link, who, _ in entries
    )
    return format_html_join("", '<a class="badge{}" href="{}" title="{}">{}</a>', parts)


@register.simple_tag
def note(text: str) -> str:
    """An interval and a sample each get a line of their own where room is short."""
    first, dot, second = text.partition(" · ")
    if dot:
        parts = '<small><span class="{0}">{1}</span><span class="dot {0}"> · </span><span>{2}</span></small>'
        return format_html(parts, "extra" if INTERVAL.fullmatch(first) else "", first, second)
    return format_html("<small>{}</small>", text) if text else ""


@register.simple_tag
def plotly_address() -> str:
    return reverse("plotly-js", args=[VERSION])
