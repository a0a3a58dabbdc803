"""Sends phones the engine: the runtime as it was fetched, and this installation's own `games.engine` as a zip.

Each address holds a hash of what it gives, so a browser fetches it once. A new release seldom changes the runtime.
"""

from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games import engine
from games.scoring import runtime

RULES_ZIP = "rules.zip"
MEDIA_TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm", ".json": "application/json"}


@cache
def _rules() -> bytes:
    package, packed = Path(engine.__file__).parent, BytesIO()
    with ZipFile(packed, "w") as archive:
        for path in sorted(package.rglob("*.py")):
            archive.writestr(ZipInfo(path.relative_to(package.parents[1]).as_posix()), path.read_bytes(), ZIP_DEFLATED)
    return packed.getvalue()


@cache
def release() -> str:
    """A page that hears of another one has been open across an upgrade."""
    return sha256(runtime.VERSION.encode() + _rules()).hexdigest()[:12]


def addresses() -> dict[str, object] | None:
    """For a page's `engine.js`. None where the runtime has not been fetched."""
    if not runtime.is_fetched(settings.PYODIDE_DIR):
        return None
    files = {name: reverse("engine-file", args=[runtime.VERSION, name]) for name in runtime.FILES}
    return {
        "release": release(),
        "files": files | {RULES_ZIP: reverse("engine-file", args=[release(), RULES_ZIP])},
        "serviceWorker": reverse("service-worker"),
        "offlinePage": reverse("on-this-phone"),
    }


@require_safe
@cache_control(public=True, max_age=365 * 24 * 3600, immutable=True)
def engine_file(request: HttpRequest, version: str, name: str) -> HttpResponseBase:
    if (version, name) == (release(), RULES_ZIP):
        return HttpResponse(_rules(), "application/zip")
    if version != runtime.VERSION or name not in runtime.FILES or not runtime.is_fetched(settings.PYODIDE_DIR):
        raise Http404
    # Every browser that can run it takes gzip.
    file, media_type = (
        runtime.path_of(name, settings.PYODIDE_DIR),
        MEDIA_TYPES.get(Path(name).suffix, "application/zip"),
    )
    response = FileResponse(
        file.open("rb"), filename=name, content_type=media_type, headers={"Content-Encoding": "gzip"}
    )
    response.block_size = 2**16
    return response


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """From the top of the site, as a service worker serves only the addresses below its own."""
    script = Path(__file__).with_name("static") / "scoring" / "service_worker.js"
    return HttpResponse(script.read_bytes(), "text/javascript")


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icon = {"src": static("slamopolis/icon.svg"), "sizes": "any", "type": "image/svg+xml"}
    app = {"name": "Slamopolis", "start_url": "/", "scope": "/", "display": "standalone", "icons": [icon]}
    return JsonResponse(app, content_type="application/manifest+json")
