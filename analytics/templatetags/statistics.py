from django import template
from django.template.context import Context, RequestContext
from django.urls import reverse
from django.utils.html import format_html

from analytics.pages.panels import Entry, signed
from analytics.pages.plotly_js import VERSION, map_styles_id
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
def entry(context: Context, entry: Entry) -> str:
    text = format_html('<a href="{}">{}</a>', entry.link, entry.text) if entry.link else entry.text
    return format_html("{}{}{}", text, define(context, entry.term), note(entry.note))


@register.simple_tag
def note(text: str) -> str:
    """An interval and a sample each get a line of their own on a phone."""
    first, dot, second = text.partition(" · ")
    if dot:
        return format_html('<small>{}<span class="dot"> · </span><span>{}</span></small>', first, second)
    return format_html("<small>{}</small>", text) if text else ""


@register.simple_tag
def plotly_address() -> str:
    return reverse("plotly-js", args=[VERSION])


@register.simple_tag(takes_context=True)
def section(context: RequestContext, label: str, name: str, exact: bool = False) -> str:
    """A tab that keeps the filters."""
    url, here = reverse(name, args=[context["league"].slug]), context.request.path
    current = "page" if here == url or (not exact and here.startswith(url)) else "false"
    return format_html('<a href="{}{}" aria-current="{}">{}</a>', url, context.get("query", ""), current, label)
