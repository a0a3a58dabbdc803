from collections.abc import Sequence
from html import escape

from django import template
from django.template.context import Context
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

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
    """A table's body. A template's loop, or `format_html`, would take several times as long over its cells."""
    cells = ['<td class="number">{}</td>' if column.number else "<td>{}</td>" for column in panel.columns[1:]]
    row = f'<tr><th scope="row">{{}}</th>{"".join(cells)}</tr>'
    return SafeString("\n".join(row.format(*[_entry(context, entry) for entry in entries]) for entries in panel.rows))


def _entry(context: Context, entry: Entry) -> str:
    text = f'<a href="{escape(entry.link)}">{escape(entry.text)}</a>' if entry.link else escape(entry.text)
    return text + define(context, entry.term) + note(entry.note)


@register.simple_tag
def moves(entries: Sequence[Entry]) -> str:
    parts = (
        (" info" * (isinstance(total, int) and total > 0), link, who, text) for text, [total], link, who, _ in entries
    )
    return format_html_join("", '<a class="badge{}" href="{}" title="{}">{}</a>', parts)


@register.simple_tag
def note(text: str) -> str:
    """An interval and a sample each get a line of their own where room is short."""
    first, dot, second = escape(text).partition(" · ")
    if dot:
        kind = "extra" if INTERVAL.fullmatch(first) else ""
        first = f'<span class="{kind}">{first}</span><span class="dot {kind}"> · </span><span>{second}</span>'
    return SafeString(f"<small>{first}</small>" if text else "")


@register.simple_tag
def plotly_address() -> str:
    return reverse("plotly-js", args=[VERSION])
