from typing import Any
from urllib.parse import urlencode

from django import template
from django.template.context import RequestContext
from django.template.loader import render_to_string
from django.urls import reverse

from games.access.network import absolute_url
from games.leagues.models import League
from slamopolis.sharing.previews import preview_of
from slamopolis.sharing.things import Kind, Thing

register = template.Library()


@register.simple_tag
def share_url(league: League, kind: str, key: object = "") -> str:
    return f"{reverse('share-one', args=[league.slug])}?{urlencode({'kind': kind, 'key': key})}"


@register.simple_tag(takes_context=True)
def link_preview(context: RequestContext, kind: str, subject: Any, key: object) -> str:
    """Only a visitor's copy of a public page needs one, as that is what a chat fetches."""
    league, caller = context.get("league"), context.get("caller")
    if not (league and caller and subject) or not league.public or caller.is_known:
        return ""
    preview = preview_of(Thing(league, Kind(kind), str(key), subject))
    picture_url = absolute_url(context.request, reverse("embed-picture", args=[kind, key]))
    return render_to_string("recaps/preview.html", preview._asdict() | {"league": league, "picture_url": picture_url})
