"""What every dashboard does: read the filters, then show its panels or send one as a file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import F
from django.forms.utils import flatatt
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from analytics.pages.caching import Drawn, cached
from analytics.pages.panels import Answer, Links, Panel, Tile
from analytics.pages.wording import covered
from analytics.reading import totals
from analytics.reading.insights import DIMENSIONS, why_not
from analytics.reading.league import LeagueStats
from analytics.reading.measures import GLOSSARY, MEASURES, PLAYER_MEASURES
from games.access.pages import LeagueRequest, league_page
from games.common.downloads import download, wants_download
from games.people.choices import HOW_TO_SEARCH, LONGEST_LIST, SELECT, find_among, search_box

FILTERS = ("season", "opponent", "size", "since", "until")
SIZES = [("", "Any"), *((size, f"{size} players") for size in (2, 3, 4))]


class _Players(forms.Widget):
    """A list of those who have a rating or, where that would be long, a box to search in."""

    nobody = ""
    stats: LeagueStats

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        stats, chosen = self.stats, str(value).replace("-", "")
        if len(players := stats.ratings.ranking.players) > LONGEST_LIST:
            with suppress(ValueError):
                value = stats.names.read([UUID(chosen).hex]).get(chosen, value)
            return search_box(stats.league, name, value, attrs)
        names = stats.names.read(players)
        named = sorted(stats.ratings, key=lambda player: names[player].casefold())
        rows = ((UUID(player), " selected" * (player == chosen), names[player]) for player in named)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html(SELECT, name, flatatt(attrs or {}), self.nobody, options)


class _Player(forms.UUIDField):
    """It takes a whole name too."""

    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, widget=_Players)

    def to_python(self, value: Any) -> Any:
        with suppress(forms.ValidationError):
            return super().to_python(value)
        aliases_last = self.widget.stats.league.players.order_by(F("merged_into").asc(nulls_first=True))
        if found := find_among(aliases_last, value):
            return found.pk
        raise forms.ValidationError(f"No player has that name. {HOW_TO_SEARCH}")


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class Filters(forms.Form):
    """A page's own choices come first, in a subclass. `nobody` names its players' fields, and their empty choices."""

    nobody: dict[str, str] = {}
    notice = ""

    season = forms.UUIDField(required=False, widget=forms.Select)
    opponent = _Player("Opponent")
    size = forms.TypedChoiceField(label="Table size", required=False, coerce=int, empty_value=None, choices=SIZES)
    since = _day("From")
    until = _day("To")

    def __init__(self, data: Any, stats: LeagueStats) -> None:
        super().__init__(data, label_suffix="")
        for name, empty in {"opponent": "Anyone", **self.nobody}.items():
            widget = self.fields[name].widget
            widget.nobody, widget.stats = empty, stats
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

    player = _Player("Player")
    other = _Player("Other player")


class KapOrder(Filters):
    ORDERS = {key: MEASURES[key].name for key in ("kap_played", "kap_attacking", "kap_defending")} | {"edge": "Edge"}
    order = forms.ChoiceField(label="Order the Kaps by", required=False, choices=ORDERS)


class Insight(Filters):
    nobody = {"player": "Whole league"}

    player = _Player("Player")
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

    player = _Player("Player")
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
    answers: Sequence[Answer] = ()  # it opens with these, and then its tiles are under "More statistics"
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


def send_table(request: HttpRequest, dashboard: Dashboard) -> HttpResponse:
    for panel in dashboard.panels:
        if panel.key == request.GET.get("table"):
            return download(request, panel.key, *panel.sheet())
    raise Http404("This page has no such table.")


def _draw(request: HttpRequest, dashboard: Dashboard, context: dict[str, object], status: int = 200) -> Drawn:
    context = {"dashboard": dashboard, "terms": {}} | context | dashboard.extra
    head = render_to_string("analytics/head.html", {"dashboard": dashboard})
    return Drawn(dashboard.title, head, render_to_string(dashboard.template, context, request), status)


def filtered(
    title: str,
    form_class: type[Filters] = Filters,
    *,
    depends_on: Callable[..., object] = lambda **path: None,
) -> Callable[[Callable[..., Dashboard]], Callable[..., HttpResponseBase]]:
    """The function takes its `Links`, then the address's parts and the form's own choices by name.

    The page is drawn again only when the statistics change, or what `depends_on` gives for its address.
    """

    def decorate(build: Callable[..., Dashboard]) -> Callable[..., HttpResponseBase]:
        def built(stats: LeagueStats, form: Filters, path: dict[str, Any], all_rows: bool) -> tuple[Dashboard, Links]:
            links = Links(stats.scope(**form.filters), form.filters, all_rows)
            chosen = {name: value for name, value in form.cleaned_data.items() if name not in Filters.base_fields}
            return build(links, **path, **chosen), links

        def draw(request: LeagueRequest, path: dict[str, Any]) -> Drawn:
            stats, all_rows = LeagueStats(request.league), request.GET.get("rows") == "all"
            form = form_class(request.GET, stats)
            context: dict[str, object] = {"form": form, "stats": stats, "all_rows": all_rows}
            if not form.is_valid():
                refused = Dashboard(title, empty=("Those choices cannot be used", "Change them above, and try again."))
                return _draw(request, refused, context, 400)
            dashboard, links = built(stats, form, path, all_rows)
            who = stats.person((path | form.cleaned_data).get("player"))
            coverage = covered(totals.coverage(links.scope, who)) if dashboard.panels else ""
            return _draw(request, dashboard, context | {"query": links.query(), "coverage": coverage})

        @league_page()
        @wraps(build)
        def view(request: LeagueRequest, **path: Any) -> HttpResponse:
            if wants_download(request):
                stats = LeagueStats(request.league)
                if (form := form_class(request.GET, stats)).is_valid():
                    return send_table(request, built(stats, form, path, all_rows=True)[0])
            return cached(request, lambda: draw(request, path), lambda: depends_on(**path))

        return view

    return decorate


@league_page()
def definitions(request: LeagueRequest) -> HttpResponse:
    terms = sorted(GLOSSARY.values(), key=lambda term: term.name)
    return render(request, "analytics/definitions.html", {"glossary": terms})
