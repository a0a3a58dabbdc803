"""Every figure that links to its games or moves is the sum of the list there. The links are found by crawling."""

import re
from html import unescape
from urllib.parse import urlsplit

from analytics.pipeline.work import catch_up
from tests.analytics.support import PAGES, result


def entries_of(dashboard):
    panels = dashboard.panels
    yield from (tile.entry for tiles in (dashboard.tiles, *(panel.tiles for panel in panels)) for tile in tiles)
    yield from (entry for panel in panels for row in panel.rows for entry in row)


def listed(client, link):
    """The rows of every page of a list."""
    page = client.get(link)
    rows = page.context["rows"]
    for earlier in re.findall(r'rel="next" href="([^"]+)"', page.text):
        rows = rows + listed(client, urlsplit(link).path + unescape(earlier))
    return rows


def test_a_streak_lists_just_its_games(club):
    games = [result(club.league, {"Ada": rank, "Bo": 3 - rank}, 0).pk for rank in (2, 1, 1, 1, 2)]
    catch_up(club.league)
    client, ada = club.client("player"), club.league.players.get(name="Ada")
    tiles = {tile.title: tile.entry for tile in client.get(f"{PAGES}players/{ada.pk}/").context["dashboard"].tiles}
    for title, text, expected in (
        ("Longest winning streak", "3 wins", games[1:4]),
        ("Streak now", "1 loss", games[4:]),
    ):
        assert tiles[title].text == text
        assert [row.game.pk for row in listed(client, tiles[title].link)] == expected[::-1]
