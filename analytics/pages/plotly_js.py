"""Serves plotly.js from the plotly package. Its version is in the address, so a browser need only fetch it once."""

import gzip
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

VERSION = version("plotly")
# As bytes: plotly's own reader decodes its 5 MB, which holds the GIL for as long as four moves take.
_script = (files("plotly") / "package_data" / "plotly.min.js").read_bytes


@cache
def _compressed() -> bytes:
    return gzip.compress(_script(), 6, mtime=0)


@cache
def map_styles_id() -> str:
    """On loading, the bundle injects the styles of its maps unless the page has an element with this id."""
    return "".join(re.findall(r'if\(!document\.getElementById\("([0-9a-f]{64})"\)\)', _script().decode())[:1])


@require_safe
def plotly_js(request: HttpRequest, version: str) -> HttpResponse:
    if version != VERSION:
        raise Http404
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(
            _compressed(), "text/javascript; charset=utf-8", headers=headers | {"Content-Encoding": "gzip"}
        )
    return HttpResponse(_script(), "text/javascript; charset=utf-8", headers=headers)
