"""One player's dashboard, and two players compared."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from django.contrib.humanize.templatetags.humanize import ordinal

from analytics.facts.tally import Tally
from analytics.pages.forms import Comparison
from analytics.pages.league import best_entry, record_entry, streak_entry
from analytics.pages.over_time import rating_history
from analytics.pages.panels import (
    FIGURE_PARTS,
    Column,
    Links,
    Panel,
    Tile,
    column_of,
    counted,
    heading,
    plain,
    rating_entry,
    share,
    sliced,
)
from analytics.pages.showing import Dashboard, filtered
from analytics.pipeline.cells import EVERYONE
from analytics.reading import games, history, kaps, rivals, totals
from analytics.reading.insights import split
from analytics.reading.measures import FEWEST_FOR_A_KAP, MEASURES
from analytics.reading.rivals import Meetings
from games.access.pages import LeagueRequest

HEADLINES = ("flip_rate", "chill_rate", "attack_success", "defense_success")
PLAY = ("win_rate", "circle", *HEADLINES, "battle_flip_rate", "attack_gain", "won_attacking", "won_defending")
BOARDS = ("board_cost", "board_gain", "board_decisive", "board_success", "board_lost")
SLAMMERS = ("slammer_cost", "slammer_gain", "slammer_decisive")
BEST_KAPS = 6


@filtered("Player")
def player(request: LeagueRequest, links: Links, player: UUID) -> Dashboard:
    scope = links.scope
    who = scope.books.person(player)
    name, own = scope.books.name(who), totals.total(scope, who, "kaps", "rivals")
    page = Dashboard(name, template="analytics/player.html", extra={"player": UUID(who)})
    if not own.games:
        return page
    both, met = {who: own, EVERYONE: totals.total(scope)}, rivals.meetings(own)
    page.extra["form_games"] = games.form(scope, who)
    page.tiles = [*_standing(links, who, own), *_rivalries(links, who, met)]
    page.panels = [rating_history(links, [who])]
    if own.of("played")["games"]:
        if comeback := games.best(scope, "comeback", who):
            page.tiles.append(Tile("Biggest comeback", "comeback", best_entry(comeback)))
        page.panels += [
            _measures(links, "play", "Against the league", PLAY, both),
            _measures(links, "extras", "Boards and Grand Slammers", (*BOARDS, *SLAMMERS), both, note=_spending(own)),
            *_splits(links, both),
            _best_kaps(links, who, own),
        ]
    page.panels.append(_opponents(links, who, met))
    return page


def _standing(links: Links, who: str, own: Tally) -> Iterator[Tile]:
    scope, wins = links.scope, MEASURES["win_rate"]
    ratings = history.ratings_at_end(scope)
    rating = ratings[who]
    settled = [each.value for each in ratings.values() if not each.provisional]
    place = (
        "provisional"
        if rating.provisional
        else f"{ordinal(1 + sum(each > rating.value for each in settled))} of {len(settled)}"
    )
    entry = rating_entry(rating)
    yield Tile("Rating", "rating", entry._replace(note=f"{entry.note} · {place}"))
    yield Tile(
        "Won–drew–lost", "games", record_entry(own, links.games(player=who))._replace(note=counted(own.games, "game"))
    )
    yield links.tile(wins, own, who)
    if streaks := scope.books.progress.streaks.get(who):
        now = counted(streaks.current, "win") if streaks.current > 0 else counted(-streaks.current, "loss", "losses")
        link = Links(scope, {}).games(player=who, since=streaks.since)
        yield Tile(
            "Streak now",
            "streak",
            plain(now, link) if streaks.current else plain("None", note="the last game was a draw"),
        )
        yield Tile("Longest streak", "streak", streak_entry(links, who))


def _rivalries(links: Links, who: str, met: dict[str, Meetings]) -> Iterator[Tile]:
    for title, other in (("Nemesis", rivals.nemesis(met)), ("Favourite foe", rivals.favourite(met))):
        if other:
            note = f"ahead {met[other].ahead}, behind {met[other].behind} of {met[other].pairs}"
            yield Tile(
                title, "nemesis", plain(links.scope.books.name(other), _comparison(links, who, other), note), words=True
            )


def _comparison(links: Links, who: str, other: str) -> str:
    return links.page("compare-players", player=UUID(who), other=UUID(other), opponent=None)


def _measures(
    links: Links, key: str, title: str, keys: Sequence[str], tallies: dict[str, Tally], note: str = ""
) -> Panel:
    rows = [
        [
            plain(measure.name)._replace(term=measure.key),
            *(links.figure(measure, measure.of(tally), who) for who, tally in tallies.items()),
        ]
        for measure in (MEASURES[each] for each in keys)
    ]
    columns = [heading("Measure"), *(Column(links.whose(who), "", FIGURE_PARTS) for who in tallies)]
    return Panel(key, title, "interval", columns, rows, note=note)


def _spending(own: Tally) -> str:
    bought, board, slammer = own.of("purchase"), own.of("board"), own.of("slammer")
    spent = (("board", bought["bought"], bought, board), ("Grand Slammer", slammer["used"], slammer, slammer))
    boards, slammers = (
        f"{counted(count, noun)} cost {counted(cost['paid'], 'Kap')} and won {gain['taken']:,}"
        for noun, count, cost, gain in spent
    )
    return f"In all, {boards}, and {slammers}."


def _splits(links: Links, tallies: dict[str, Tally]) -> Iterator[Panel]:
    for key, dimension, title, label in (
        ("flip_rate", "stack", "Flip rate by stack size", "Kaps in the Basestack"),
        ("battle_flip_rate", "stack", "Battle flip rate by stack size", "Kaps in the Battlestack"),
        ("confrontations_won", "role", "Confrontations by role", "Role"),
        ("battles_won", "role", "Battlestacks by role", "Role"),
    ):
        slices = {who: split(tally, MEASURES[key], dimension) for who, tally in tallies.items()}
        yield sliced(links, key, title, MEASURES[key], label, slices, upright=dimension == "stack")


def _best_kaps(links: Links, who: str, own: Tally) -> Panel:
    won = MEASURES["kap_won"]
    rows = [
        [links.kap(kap), links.figure(won, kap.figure(won.key), who, kap=kap.id)]
        for kap in kaps.best_kaps(own, BEST_KAPS)
    ]
    empty = f"No Kap of theirs has been in {FEWEST_FOR_A_KAP} confrontations yet."
    return Panel(
        "kaps", "Best Kaps", won.key, [heading("Kap"), column_of(won, won.name)], rows, empty=empty, ranked=True
    )


def _opponents(links: Links, who: str, met: dict[str, Meetings]) -> Panel:
    ahead, books = MEASURES["ahead"], links.scope.books
    rows = [
        [
            plain(books.name(other), _comparison(links, who, other), str(each)),
            links.figure(ahead, each.figure, who, opponent=UUID(other)),
            share(books.progress.ladder.chance(who, other)),
        ]
        for other, each in met.items()
    ]
    columns = [heading("Opponent"), column_of(ahead), Column("Next time", "forecast")]
    return Panel(
        "opponents",
        "Opponents",
        "ahead",
        columns,
        rows,
        note="With meetings ahead, level and behind. Choose one to compare.",
    )


@filtered("Compare", Comparison)
def compare(request: LeagueRequest, links: Links, player: UUID | None, other: UUID | None) -> Dashboard:
    scope, books = links.scope, links.scope.books
    one, two = books.person(player), books.person(other)
    if not one or not two or one == two:
        return Dashboard(
            "Compare",
            empty=("Choose two players", "See how they have done against each other, and where each is stronger."),
        )
    tallies = {who: totals.total(scope, who, "rivals") for who in (one, two)}
    title = f"{books.name(one)} v {books.name(two)}"
    if not any(tally.games for tally in tallies.values()):
        return Dashboard(title)
    ratings, ahead = history.ratings_at_end(scope), MEASURES["ahead"]
    met = rivals.meetings(totals.total(replace(scope, opponent=two), one, "rivals")).get(two, Meetings())
    meetings = links.figure(ahead, met.figure, one, opponent=UUID(two))
    forecast = share(books.progress.ladder.chance(one, two))._replace(note=f"for {books.name(one)}")
    tiles = [
        *(Tile(books.name(who), "rating", rating_entry(ratings[who], links.player(who).link)) for who in tallies),
        Tile("Ahead–level–behind", "ahead", meetings._replace(text=str(met))),
        Tile("Chance to finish ahead", "forecast", forecast),
    ]
    panels = [
        rating_history(links, list(tallies)),
        _measures(links, "play", "Side by side", PLAY, tallies),
        _measures(links, "extras", "Boards and Grand Slammers", (*BOARDS, *SLAMMERS), tallies),
        *_splits(links, tallies),
    ]
    return Dashboard(title, tiles, panels)
