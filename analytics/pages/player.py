"""One player's dashboard."""

from collections.abc import Iterator
from uuid import UUID

from django.contrib.humanize.templatetags.humanize import ordinal

from analytics.facts.tally import Tally
from analytics.pages.league import best_entry, record_entry, streak_entry
from analytics.pages.over_time import rating_history
from analytics.pages.panels import (
    KAP,
    Column,
    Entry,
    Links,
    Panel,
    Tile,
    column_of,
    plain,
    rating_entry,
    share,
)
from analytics.pages.showing import Dashboard, filtered
from analytics.pages.side_by_side import side_by_side
from analytics.pages.wording import counted
from analytics.pipeline.rollups import EVERYONE
from analytics.reading import games, history, kaps, records, rivals, totals
from analytics.reading.measures import FEWEST_FOR_A_KAP, MEASURES
from analytics.reading.rivals import Meetings
from games.access.pages import LeagueRequest

BEST_KAPS = 6


@filtered("Player")
def player(request: LeagueRequest, links: Links, player: UUID) -> Dashboard:
    scope = links.scope
    who = scope.stats.person(player)
    name, own = scope.stats.name(who), totals.total(scope, who, "kaps", "rivals")
    page = Dashboard(name, template="analytics/player.html", extra={"player": UUID(who)})
    if not own.games:
        return page
    both, met = {who: own, EVERYONE: totals.total(scope)}, rivals.meetings(own)
    page.extra["form_games"] = games.form(scope, who)
    page.tiles = [*_standing(links, who, own), *_rivalries(links, who, met)]
    page.panels = [rating_history(links, [who])]
    if own.of("played")["games"]:
        if comeback := records.best(scope, "comeback", who):
            page.tiles.append(Tile("Biggest comeback", "comeback", best_entry(comeback)))
        page.panels += [*side_by_side(links, "Against the league", both, _spending(own)), _best_kaps(links, who, own)]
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
    entry = rating_entry(rating, Links(scope, {}).games(player=who, until=scope.until))
    yield Tile("Rating", "rating", entry._replace(note=f"{entry.note} after {counted(rating.games, 'game')} · {place}"))
    yield Tile(
        "Won–drew–lost", "games", record_entry(own, links.games(player=who))._replace(note=counted(own.games, "game"))
    )
    yield links.tile(wins, own, who)
    if streaks := scope.stats.progress.streaks.get(who):
        length, link = streaks.current.length, Links(scope, {}).games(player=who, streak="current")
        now = counted(length, "win") if length > 0 else counted(-length, "loss", "losses")
        yield Tile(
            "Streak now", "streak", plain(now, link) if length else plain("None", note="the last game was a draw")
        )
        yield Tile("Longest winning streak", "streak", streak_entry(links, who))


def _rivalries(links: Links, who: str, met: dict[str, Meetings]) -> Iterator[Tile]:
    for title, other in (("Nemesis", rivals.nemesis(met)), ("Favourite foe", rivals.favourite(met))):
        if other:
            each = met[other]
            how = f"lost to them in {each.behind}" if each.behind > each.ahead else f"beat them in {each.ahead}"
            note = f"{how} of {each.pairs} meetings"
            yield Tile(
                title, "nemesis", plain(links.scope.stats.name(other), _comparison(links, who, other), note), words=True
            )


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
    rows = [
        [links.kap(kap), links.figure(won, kap.figure(won.key), who, kap=kap.id)]
        for kap in kaps.best_kaps(own, BEST_KAPS)
    ]
    empty = f"No Kap of theirs has been in {FEWEST_FOR_A_KAP} confrontations yet."
    return Panel("kaps", "Best Kaps", won.key, [KAP, column_of(won, won.name)], rows, empty=empty, ranked=True)


def _opponents(links: Links, who: str, met: dict[str, Meetings]) -> Panel:
    ahead, stats = MEASURES["ahead"], links.scope.stats
    rows = [
        [
            Entry(stats.name(other), [stats.name(other), *each[1:]], _comparison(links, who, other), str(each)),
            links.figure(ahead, each.figure, who, opponent=UUID(other)),
            share(links.scope.ladder.chance(who, other)),
        ]
        for other, each in met.items()
    ]
    columns = [
        Column("Opponent", "", ("", "ahead", "level", "behind"), number=False),
        column_of(ahead),
        Column("Next time", "forecast"),
    ]
    return Panel(
        "opponents",
        "Opponents",
        "ahead",
        columns,
        rows,
        note="With meetings ahead, level and behind. Choose one to compare.",
    )
