"""What every dashboard does: read the filters, then show its panels or send one as a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from analytics.pages.forms import Filters
from analytics.pages.panels import Links, Panel, Tile
from analytics.reading.league import LeagueStats
from analytics.reading.measures import GLOSSARY
from games.access.pages import LeagueRequest, league_page
from games.common.downloads import download, wants_download


@dataclass
class Dashboard:
    """With no tiles and no panels, it shows its `empty` state."""

    title: str
    tiles: Sequence[Tile] = ()
    panels: Sequence[Panel] = ()
    lead: str = ""
    empty: tuple[str, str] = ("No games to count", "No finished game is within these filters.")
    template: str = "analytics/dashboard.html"
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def has_charts(self) -> bool:
        return any(panel.chart and panel.rows for panel in self.panels)


def show(request: HttpRequest, dashboard: Dashboard, status: int = 200, **context: object) -> HttpResponse:
    if wants_download(request) and status == 200:
        for panel in dashboard.panels:
            if panel.key == request.GET.get("table"):
                return download(request, panel.key, *panel.sheet())
        raise Http404("This page has no such table.")
    return render(
        request, dashboard.template, {"dashboard": dashboard, "terms": {}} | context | dashboard.extra, status=status
    )


def filtered(
    title: str, form_class: type[Filters] = Filters
) -> Callable[[Callable[..., Dashboard]], Callable[..., HttpResponseBase]]:
    """The function takes its `Links`, then the address's parts and the form's own choices by name."""

    def decorate(build: Callable[..., Dashboard]) -> Callable[..., HttpResponseBase]:
        @league_page()
        @wraps(build)
        def view(request: LeagueRequest, **path: object) -> HttpResponse:
            stats = LeagueStats(request.league)
            form = form_class(request.GET, stats)
            if not form.is_valid():
                refused = Dashboard(title, empty=("Those choices cannot be used", "Change them above, and try again."))
                return show(request, refused, 400, form=form, stats=stats)
            links = Links(stats.scope(**form.filters), form.filters)
            chosen = {name: value for name, value in form.cleaned_data.items() if name not in Filters.base_fields}
            return show(request, build(links, **path, **chosen), form=form, stats=stats, query=links.query())

        return view

    return decorate


@league_page()
def definitions(request: LeagueRequest) -> HttpResponse:
    terms = sorted(GLOSSARY.values(), key=lambda term: term.name)
    return render(request, "analytics/definitions.html", {"glossary": terms})
