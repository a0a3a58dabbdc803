"""What every dashboard does: read the filters, then show its panels or send one as a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from analytics.pages.panels import Links, Panel, Tile
from analytics.pages.wording import covered
from analytics.reading import totals
from analytics.reading.insights import DIMENSIONS, why_not
from analytics.reading.league import LeagueStats
from analytics.reading.measures import GLOSSARY, MEASURES, PLAYER_MEASURES
from games.access.pages import LeagueRequest, league_page
from games.common.downloads import download, wants_download

FILTERS = ("season", "opponent", "size", "since", "until")
SIZES = [("", "Any"), *((size, f"{size} players") for size in (2, 3, 4))]


def _player(label: str) -> forms.UUIDField:
    return forms.UUIDField(label=label, required=False, widget=forms.Select)


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class Filters(forms.Form):
    """A page's own choices come first, in a subclass. `nobody` names its players' fields, and their empty choices."""

    nobody: dict[str, str] = {}
    notice = ""

    season = forms.UUIDField(required=False, widget=forms.Select)
    opponent = _player("Opponent")
    size = forms.TypedChoiceField(label="Table size", required=False, coerce=int, empty_value=None, choices=SIZES)
    since = _day("From")
    until = _day("To")

    def __init__(self, data: Any, stats: LeagueStats) -> None:
        super().__init__(data, label_suffix="")
        people = sorted(((UUID(each), stats.name(each)) for each in stats.ratings), key=lambda each: each[1].casefold())
        for name, empty in {"opponent": "Anyone", **self.nobody}.items():
            self.fields[name].widget.choices = [("", empty), *people]
        seasons = [(pk, each.name) for pk, each in stats.seasons.items()]
        self.fields["season"].widget.choices = [("", "All time"), *seasons]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the first date.")

    @property
    def filters(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in FILTERS if self.cleaned_data.get(name)}

    @property
    def filter_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FILTERS]

    @property
    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in FILTERS]


class Comparison(Filters):
    nobody = {"player": "Choose…", "other": "Choose…"}

    player = _player("Player")
    other = _player("Other player")


class KapOrder(Filters):
    ORDERS = {key: MEASURES[key].name for key in ("kap_played", "kap_attacking", "kap_defending")} | {"edge": "Edge"}
    order = forms.ChoiceField(label="Order the Kaps by", required=False, choices=ORDERS)


class Insight(Filters):
    nobody = {"player": "Whole league"}

    player = _player("Player")
    measure = forms.ChoiceField(required=False, choices=[(key, each.name) for key, each in PLAYER_MEASURES.items()])
    by = forms.ChoiceField(required=False, choices=list(DIMENSIONS.items()))

    def __init__(self, data: Any, stats: LeagueStats) -> None:
        """Choosing another measure is never an error: if it lacks the dimension, it is shown by one that it has."""
        chosen = {"measure": "flip_rate"} | {name: value for name, value in data.dict().items() if value}
        if measure := PLAYER_MEASURES.get(chosen["measure"]):
            usual = "stack" if "stack" in measure.splits else "opponent"
            if chosen.setdefault("by", usual) in DIMENSIONS and (reason := why_not(measure, chosen["by"])):
                chosen["by"], self.notice = usual, reason
        super().__init__(chosen, stats)


class Drilldown(Filters):
    nobody = {"player": "Whole league"}

    player = _player("Player")
    measure = forms.ChoiceField(required=False, choices=[(key, key) for key in MEASURES], widget=forms.HiddenInput)
    part = forms.CharField(required=False, max_length=20, widget=forms.HiddenInput)
    kap = forms.SlugField(required=False, max_length=32, widget=forms.HiddenInput)
    streak = forms.ChoiceField(
        required=False, choices=[(each, each) for each in ("current", "longest")], widget=forms.HiddenInput
    )
    before = forms.UUIDField(required=False, widget=forms.HiddenInput)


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
    folded_from: int | None = None  # the panels from this one on are under "More statistics"

    @property
    def shown(self) -> Sequence[Panel]:
        return self.panels[: self.folded_from]

    @property
    def folded(self) -> Sequence[Panel]:
        return self.panels[len(self.shown) :]

    @property
    def has_charts(self) -> bool:
        return any(panel.chart and panel.rows for panel in self.panels)


def show(request: HttpRequest, dashboard: Dashboard, status: int = 200, **context: object) -> HttpResponse:
    if wants_download(request) and status == 200:
        for panel in dashboard.panels:
            if panel.key == request.GET.get("table"):
                return download(request, panel.key, *panel.sheet())
        raise Http404("This page has no such table.")
    context = {"dashboard": dashboard, "terms": {}} | context | dashboard.extra
    return render(request, dashboard.template, context, status=status)


def filtered(
    title: str, form_class: type[Filters] = Filters
) -> Callable[[Callable[..., Dashboard]], Callable[..., HttpResponseBase]]:
    """The function takes its `Links`, then the address's parts and the form's own choices by name."""

    def decorate(build: Callable[..., Dashboard]) -> Callable[..., HttpResponseBase]:
        @league_page()
        @wraps(build)
        def view(request: LeagueRequest, **path: Any) -> HttpResponse:
            stats = LeagueStats(request.league)
            form = form_class(request.GET, stats)
            if not form.is_valid():
                refused = Dashboard(title, empty=("Those choices cannot be used", "Change them above, and try again."))
                return show(request, refused, 400, form=form, stats=stats)
            links = Links(stats.scope(**form.filters), form.filters)
            chosen = {name: value for name, value in form.cleaned_data.items() if name not in Filters.base_fields}
            dashboard, who = build(links, **path, **chosen), stats.person((path | chosen).get("player"))
            coverage = covered(totals.coverage(links.scope, who)) if dashboard.panels else ""
            return show(request, dashboard, form=form, stats=stats, query=links.query(), coverage=coverage)

        return view

    return decorate


@league_page()
def definitions(request: LeagueRequest) -> HttpResponse:
    terms = sorted(GLOSSARY.values(), key=lambda term: term.name)
    return render(request, "analytics/definitions.html", {"glossary": terms})
