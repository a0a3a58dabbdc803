"""All of the league's Kaps, and one of them."""

from collections.abc import Sequence
from dataclasses import replace

from analytics.facts.tally import ATTACKER, DEFENDER, SPLITS
from analytics.pages import charts
from analytics.pages.charts import Series, axis, scatter, words
from analytics.pages.dashboard import Dashboard, KapOrder, filtered
from analytics.pages.panels import KAP, Column, Entry, Links, Panel, Tile, column_of, heading, plain, rounded, share
from analytics.pages.wording import counted, signed
from analytics.pipeline.rollups import EVERYONE
from analytics.reading import totals
from analytics.reading.kaps import ROLE_MEASURES, Curve, KapRecord, curves_of, kap_records
from analytics.reading.measures import FEWEST_FOR_A_KAP, MEASURES

MOST_KAPS = 300
PLAYED, WON = MEASURES["kap_played"], MEASURES["kap_won"]
NO_KAPS = ("No Kaps to count", "Kaps are counted in finished games that were recorded move by move.")
EDGE = Column("Edge", "expected", ("", "low", "high", "expected"))


def _edge(kap: KapRecord, curves: Sequence[Curve], role: int | None = None) -> Entry:
    figure = kap.figure(WON.key if role is None else ROLE_MEASURES[role].key)
    expected = kap.expected(curves, role)
    if figure.value is None or figure.low is None or figure.high is None or expected is None:
        return Entry("–", [None] * len(EDGE.parts))
    edges = [each - expected for each in (figure.value, figure.low, figure.high)]
    edge, low, high = (signed(100 * each) for each in edges)
    return Entry(f"{edge} pp", [*map(rounded, (*edges, expected))], note=f"{low} to {high} · exp. {expected:.0%}")


@filtered("Kaps", KapOrder)
def all_kaps(links: Links, order: str) -> Dashboard:
    every = list(kap_records(totals.total(links.scope, EVERYONE, "kaps")).values())
    if not every:
        return Dashboard("Kaps", empty=NO_KAPS)
    curves, kaps = curves_of(every), every[:MOST_KAPS]
    ordered = sorted(kaps, key=lambda kap: _standing(kap, order or PLAYED.key, curves))
    measures = [replace(each, unit="") for each in (PLAYED, *ROLE_MEASURES.values())]  # so that a phone fits them
    rows = [
        [links.kap(kap), *(links.kap_measure(measure, kap) for measure in measures), _edge(kap, curves)]
        for kap in ordered
    ]
    note = f"The {len(kaps):,} most played of {len(every):,}." if len(every) > len(kaps) else ""
    columns = [KAP, *map(column_of, measures), EDGE]
    table = Panel("kaps", "Every Kap", "interval", columns, rows, note=note, width="full")
    panels = [_against_points(links, kaps, curves, role) for role in (ATTACKER, DEFENDER)]
    return Dashboard("Kaps", panels=[*panels, table], lead="Which Kaps win more often than their points would predict?")


def _standing(kap: KapRecord, order: str, curves: Sequence[Curve]) -> tuple[bool, float]:
    """The best first, and those with too small a sample last."""
    figure = kap.figure(WON.key if order == "edge" else order)
    expected = kap.expected(curves) if order == "edge" else None
    return figure.sample < FEWEST_FOR_A_KAP, (expected or 0) - (figure.value or 0)


def _against_points(links: Links, kaps: Sequence[KapRecord], curves: Sequence[Curve], role: int) -> Panel:
    measure, points = ROLE_MEASURES[role], ("Attack points", "Defense points")[role]
    shown = [(kap, figure) for kap in kaps if (figure := kap.figure(measure.key)).sample >= FEWEST_FOR_A_KAP]
    shown.sort(key=lambda each: (each[0].expected(curves, role) or 0) - (each[1].value or 0))
    x = [kap.points[role] for kap, _ in shown]
    span = range(min(x, default=0), max(x, default=0) + 1)
    hover = [f"{words(kap.name)}<br>{charts.stated(measure, each)}" for kap, each in shown]
    predicted, won = [rounded(curves[role](each)) for each in span], [rounded(each.value) for _, each in shown]
    data = [
        scatter(span, predicted, "lines", name="Expected", line={"color": charts.MUTED, "dash": "dot"}),
        scatter(x, won, "markers", hover, name="A Kap", marker=charts.marker(role, opacity=0.75)),
    ]
    rows = [[links.kap(kap), links.kap_measure(measure, kap), _edge(kap, curves, role)] for kap, _ in shown]
    drawn = charts.chart(data, axis(points, showgrid=False, dtick=1 + len(span) // 12), charts.scale(measure), 320)
    note = f"Kaps in at least {FEWEST_FOR_A_KAP} confrontations. Those above the line beat their points."
    columns = [KAP, column_of(measure, measure.name), EDGE]
    empty = f"No Kap has been in {FEWEST_FOR_A_KAP} confrontations in this role yet."
    return Panel(measure.key, f"{measure.name}, by points", measure.key, columns, rows, drawn, note, empty=empty)


@filtered("Kap")
def one_kap(links: Links, kap: str) -> Dashboard:
    every = kap_records(totals.total(links.scope, EVERYONE, "kaps"))
    if not (record := every.get(kap)):
        return Dashboard(
            "Kap", empty=("This Kap has not been played", "Not in any finished game within these filters.")
        )
    curves = curves_of(every.values())
    tiles = [
        *(Tile(each.name, each.key, links.kap_measure(each, record)) for each in (PLAYED, WON)),
        Tile("Edge", "expected", _edge(record, curves)),
    ]
    lead = (
        f"Attack {record.points[0]}, Defense {record.points[1]}. Flipped {counted(record.counts['flipped'], 'time')}."
    )
    return Dashboard(record.name, tiles, [_by_role(links, record, curves), _players(links, record)], lead)


def _by_role(links: Links, kap: KapRecord, curves: Sequence[Curve]) -> Panel:
    figures = [kap.figure(measure.key) for measure in ROLE_MEASURES.values()]
    expected = [kap.expected(curves, role) for role in ROLE_MEASURES]
    figure = charts.intervals(WON, SPLITS["role"], [Series("Won", figures)])
    charts.add_reference(figure, "Expected by points", expected)
    figure["layout"]["xaxis"] |= {"range": [0, 1.02], "title": {"text": "Confrontations won"}}
    rows = [
        [plain(SPLITS["role"][role]), links.kap_measure(measure, kap), share(expected[role])]
        for role, measure in ROLE_MEASURES.items()
    ]
    columns = [heading("Role"), column_of(WON, "Won"), Column("Expected by points", "expected")]
    return Panel("roles", "Confrontations by role", "expected", columns, rows, figure)


def _players(links: Links, played: KapRecord) -> Panel:
    kap, (among, left_out) = played.id, totals.regulars(links.scope, links.most)
    tallies = totals.by_player(links.scope, "kaps", among=among, only=[each.key for each in played.printings])
    records = {player: record for player, tally in tallies.items() if (record := kap_records(tally).get(kap))}
    order = sorted(records, key=lambda player: (-(records[player].figure(PLAYED.key).value or 0), links.whose(player)))
    rows = [
        [links.player(player), *(links.kap_measure(each, records[player], player) for each in (PLAYED, WON))]
        for player in order
    ]
    columns = [heading("Player"), column_of(PLAYED, PLAYED.name), column_of(WON)]
    return Panel("players", "Who plays it", PLAYED.key, columns, rows, left_out=left_out)
