"""One player's dashboard, and two players compared."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from uuid import UUID

from django.contrib.humanize.templatetags.humanize import ordinal

from analytics.facts.tally import Tally
from analytics.pages.answers import of_player, reviews_of
from analytics.pages.dashboard import Comparison, Dashboard, filtered
from analytics.pages.league import best_entry, record_entry, streak_entry
from analytics.pages.over_time import ratings_over_time
from analytics.pages.panels import (
    FIGURE_PARTS,
    KAP,
    Column,
    Entry,
    Links,
    Panel,
    Tile,
    column_of,
    defined,
    heading,
    plain,
    rating_entry,
    share,
    sliced,
)
from analytics.pages.wording import counted
from analytics.pipeline.rollups import EVERYONE
from analytics.reading import totals
from analytics.reading.games import best, form
from analytics.reading.insights import split
from analytics.reading.kaps import best_kaps
from analytics.reading.measures import FEWEST_FOR_A_KAP, MEASURES
from analytics.reading.players import Meetings, favourite, meetings, nemesis, place_of

BEST_KAPS = 6
PLAY = (
    *("win_rate", "circle", "flip_rate", "chill_rate", "attack_success", "defense_success"),
    *("battle_flip_rate", "attack_gain", "won_attacking", "won_defending"),
)
EXTRAS = (
    *("board_cost", "board_gain", "board_decisive", "board_success", "board_lost"),
    *("slammer_cost", "slammer_gain", "slammer_decisive"),
)


@filtered("Player", depends_on=reviews_of)
def player(links: Links, player: UUID) -> Dashboard:
    scope = links.scope
    who = scope.stats.person(player)
    name, own = scope.stats.name(who), totals.total(scope, who, "kaps", "rivals")
    page = Dashboard(name, template="analytics/player.html", extra={"player": UUID(who)})
    if not own.games:
        return page
    both, met = {who: own, EVERYONE: totals.total(scope)}, meetings(own)
    page.extra["form_games"] = games = form(scope, who)
    page.answers = of_player(links, who, own, both[EVERYONE], met, games)
    page.tiles = [*_standing(links, who, own), *_rivalries(links, who, met)]
    page.panels, page.folded_from = [ratings_over_time(links, [who]), _opponents(links, who, met)], 1
    if own.of("played")["games"] or own.of("partial")["games"]:
        if comeback := best(scope, "comeback", who):
            page.tiles.append(Tile("Biggest comeback", "comeback", best_entry(comeback)))
        page.panels += [*_side_by_side(links, "Against the league", both, _spending(own)), _best_kaps(links, who, own)]
    return page


def _standing(links: Links, who: str, own: Tally) -> Iterator[Tile]:
    scope, wins = links.scope, MEASURES["win_rate"]
    rating, among = scope.ratings[who], place_of(scope, who)
    place = f"{ordinal(among[0])} of {among[1]}" if among else "provisional"
    entry = rating_entry(rating, Links(scope, {}).games(player=who, until=scope.until))
    yield Tile("Rating", "rating", entry._replace(note=f"{entry.note} after {counted(rating.games, 'game')} · {place}"))
    record = record_entry(own, links.games(player=who))
    yield Tile("Won–drew–lost", "games", record._replace(note=counted(own.games, "game")))
    yield links.tile(wins, own, who)
    if streaks := scope.stats.progress.streaks.get(who):
        length, link = streaks.current.length, Links(scope, {}).games(player=who, streak="current")
        now = counted(length, "win") if length > 0 else counted(-length, "loss", "losses")
        entry = plain(now, link) if length else plain("None", note="the last game was a draw")
        yield Tile("Streak now", "streak", entry)
        yield Tile("Longest winning streak", "streak", streak_entry(links, who))


def _rivalries(links: Links, who: str, met: dict[str, Meetings]) -> Iterator[Tile]:
    for title, other in (("Nemesis", nemesis(met)), ("Favourite foe", favourite(met))):
        if other:
            each = met[other]
            how = f"lost to them in {each.behind}" if each.behind > each.ahead else f"beat them in {each.ahead}"
            entry = plain(links.whose(other), _comparison(links, who, other), f"{how} of {each.pairs} meetings")
            yield Tile(title, "nemesis", entry, words=True)


def _comparison(links: Links, who: str, other: str) -> str:
    return links.page("compare-players", player=UUID(who), other=UUID(other), opponent=None)


def _spending(own: Tally) -> str:
    bought, board, slammer = own.of("purchase"), own.of("board"), own.of("slammer")
    spent = (("board", bought["bought"], bought, board), ("Grand Slammer", slammer["used"], slammer, slammer))
    boards, slammers = (
        f"{counted(count, noun)} cost {counted(cost['paid'], 'Kap')} and won {gain['taken']:,}"
        for noun, count, cost, gain in spent
    )
    return f"In all, {boards}, and {slammers}."


def _best_kaps(links: Links, who: str, own: Tally) -> Panel:
    won = MEASURES["kap_won"]
    rows = [[links.kap(kap), links.kap_measure(won, kap, who)] for kap in best_kaps(own, BEST_KAPS)]
    empty = f"No Kap of theirs has been in {FEWEST_FOR_A_KAP} confrontations yet."
    return Panel("kaps", "Best Kaps", won.key, [KAP, column_of(won, won.name)], rows, empty=empty, ranked=True)


def _opponents(links: Links, who: str, met: dict[str, Meetings]) -> Panel:
    ahead, stats = MEASURES["ahead"], links.scope.stats
    rows = [
        [
            Entry(stats.name(other), [stats.name(other), *each[1:]], _comparison(links, who, other), str(each)),
            links.ahead(each, who, other),
            share(links.scope.ladder.chance(who, other)),
        ]
        for other, each in islice(met.items(), links.most)
    ]
    opponent = Column("Opponent", "", ("", "ahead", "level", "behind"), number=False)
    columns = [opponent, column_of(ahead), Column("Next time", "forecast")]
    note = "With meetings ahead, level and behind. Choose one to compare."
    return Panel("opponents", "Opponents", "ahead", columns, rows, note=note, left_out=len(met) - len(rows))


@filtered("Compare", Comparison)
def compare(links: Links, player: UUID | None, other: UUID | None) -> Dashboard:
    scope, stats = links.scope, links.scope.stats
    one, two = stats.person(player), stats.person(other)
    if not one or not two or one == two:
        hint = "See how they have done against each other, and where each is stronger."
        return Dashboard("Compare", empty=("Choose two players", hint))
    tallies = {who: totals.total(scope, who) for who in (one, two)}
    title = f"{stats.name(one)} v {stats.name(two)}"
    if not any(tally.games for tally in tallies.values()):
        return Dashboard(title)
    ratings = scope.ratings
    met = meetings(totals.total(replace(scope, opponent=two), one, "rivals")).get(two, Meetings())
    ahead_in = links.ahead(met, one, two)
    note = f"ahead in {ahead_in.text}, {ahead_in.note}" if met.pairs else "they have not met"
    forecast = share(scope.ladder.chance(one, two))._replace(note=f"for {stats.name(one)}")
    tiles = [
        *(Tile(stats.name(who), "rating", rating_entry(ratings[who], links.player(who).link)) for who in tallies),
        Tile("Ahead–level–behind", "ahead", ahead_in._replace(text=str(met), note=note)),
        Tile("Chance to finish ahead", "forecast", forecast),
    ]
    panels = [ratings_over_time(links, list(tallies)), *_side_by_side(links, "Side by side", tallies)]
    return Dashboard(title, tiles, panels, folded_from=2)


def _side_by_side(links: Links, title: str, tallies: dict[str, Tally], spending: str = "") -> list[Panel]:
    """What nobody has a sample of is left out, so results with no moves have few rows and no charts."""
    panels = [
        _measures(links, "play", title, PLAY, tallies),
        _measures(links, "extras", "Boards and Grand Slammers", EXTRAS, tallies, spending),
        *_splits(links, tallies),
    ]
    return [panel for panel in panels if panel.rows]


def _measures(
    links: Links, key: str, title: str, keys: Sequence[str], tallies: dict[str, Tally], note: str = ""
) -> Panel:
    rows = [
        [defined(measure.name, measure.key), *(links.measure(measure, tally, who) for who, tally in tallies.items())]
        for measure in (MEASURES[each] for each in keys)
        if any(measure.of(tally).sample for tally in tallies.values())
    ]
    columns = [heading("Measure"), *(Column(links.whose(who), "", FIGURE_PARTS) for who in tallies)]
    return Panel(key, title, "interval", columns, rows, note=note)


def _splits(links: Links, tallies: dict[str, Tally]) -> Iterator[Panel]:
    for key, dimension, title, label in (
        ("flip_rate", "stack", "Flip rate by stack size", "Kaps in the Basestack"),
        ("battle_flip_rate", "stack", "Battle flip rate by stack size", "Kaps in the Battlestack"),
        ("confrontations_won", "role", "Confrontations by role", "Role"),
        ("battles_won", "role", "Battlestacks by role", "Role"),
    ):
        slices = {who: split(tally, MEASURES[key], dimension) for who, tally in tallies.items()}
        yield sliced(links, key, title, MEASURES[key], label, slices, upright=dimension == "stack")
