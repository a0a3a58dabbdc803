"""Serves plotly.js from the plotly package. Its version is in the address, so a browser need only fetch it once."""

import gzip
import re
from functools import cache
from importlib.metadata import version

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from plotly.offline import get_plotlyjs

VERSION = version("plotly")


@cache
def _compressed() -> bytes:
    return gzip.compress(get_plotlyjs().encode(), 6, mtime=0)


@cache
def map_styles_id() -> str:
    """On loading, the bundle injects the styles of its maps unless the page has an element with this id."""
    return "".join(re.findall(r'if\(!document\.getElementById\("([0-9a-f]{64})"\)\)', get_plotlyjs())[:1])


@require_safe
def plotly_js(request: HttpRequest, version: str) -> HttpResponse:
    if version != VERSION:
        raise Http404
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(
            _compressed(), "text/javascript; charset=utf-8", headers=headers | {"Content-Encoding": "gzip"}
        )
    return HttpResponse(get_plotlyjs(), "text/javascript; charset=utf-8", headers=headers)
