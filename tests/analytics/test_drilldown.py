"""Every figure that links to its games or moves is the sum of the list there. The links are found by crawling."""

import re
from collections import Counter
from functools import cache
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.http import HttpResponse

from analytics.pages import dashboard, kaps
from analytics.pipeline.work import catch_up
from analytics.reading import games as finding
from analytics.reading.measures import MEASURES
from games.engine.rules.events import BattleEnded
from games.store.log.models import Game
from games.store.projector import tables
from tests.analytics.support import PAGES, result


def entries_of(page):
    panels = page.panels
    yield from (tile.entry for tiles in (page.tiles, *(panel.tiles for panel in panels)) for tile in tiles)
    yield from (entry for panel in panels for row in panel.rows for entry in row)


def listed(client, link):
    """The rows of every page of a list."""
    page = client.get(link)
    rows = page.context["rows"]
    for earlier in re.findall(r'rel="next" href="([^"]+)"', page.text):
        rows = rows + listed(client, urlsplit(link).path + unescape(earlier))
    return rows


def numbers(text):
    return [int(each.replace(",", "").replace("−", "-")) for each in re.findall(r"−?\d[\d,]*", text)]


def crawl(client, starts):
    """Every linked entry of the pages that `starts` lead to, opening one page of each kind: a player's, a Kap's."""
    queue, kinds, entries = list(starts), set(), {}
    for address in queue:
        for entry in entries_of(client.get(address).context["dashboard"]):
            path = urlsplit(entry.link).path
            if path == f"{PAGES}games/" or path.startswith("/games/"):
                entries[entry.link, entry.text] = entry
            elif path and (kind := path.split("/")[4]) not in kinds:
                kinds.add(kind)
                queue.append(entry.link)
    return list(entries.values())


def check_list(entry, rows):
    """Returns what kind of figure it was."""
    query = dict(parse_qsl(urlsplit(entry.link).query))
    if measure := query.get("measure"):
        total, sample = (sum(numbers(row.text)[at] for row in rows) for at in (0, 1))
        assert ([sample, total], round(total / sample, 4)) == (list(entry.values[3:]), entry.values[0]), entry
        for row in filter(lambda row: row.moves, rows):
            assert sum(numbers(move.text)[1] for move in row.moves) == numbers(row.text)[0], entry
            ids = move_ids(row.game.uuid)
            assert all(move.link.endswith(f"?step={ids[numbers(move.text)[0] - 1]}") for move in row.moves), entry
        return measure
    if "player" not in query:
        assert [len(rows)] == numbers(entry.text), entry
        return "games"
    outcomes = Counter(outcome(row.game, query["player"]) for row in rows)
    if "streak" in query:
        assert outcomes == {"win" if "win" in entry.text else "loss": numbers(entry.text)[0]}, entry
        return "streak"
    if "±" in entry.note:
        assert len(rows) == numbers(entry.note)[1], entry
        return "rating"
    assert [outcomes[each] for each in ("win", "draw", "loss")] == numbers(entry.text), entry
    return "results"


def outcome(game, player):
    ranks = {str(seat.player_id): seat.rank for seat in game.seats.all()}
    return "loss" if ranks[player] > 1 else "win" if list(ranks.values()).count(1) == 1 else "draw"


@cache
def steps_of(uuid):
    return tables.line(Game.objects.get(uuid=uuid)).steps


def move_ids(uuid):
    return [step.id for step in steps_of(uuid)]


def check_game(client, entry):
    """A record, a turning point or a row of chances, against the game or the move that it opens."""
    address = urlsplit(entry.link)
    game = Game.objects.get(uuid=address.path.split("/")[2])
    step = dict(parse_qsl(address.query)).get("step")
    move = move_ids(game.uuid).index(step) + 1 if step else 0
    if entry.text.startswith("from"):
        winner = game.seats.get(rank=1).position
        assert client.get(f"/api/v1/games/{game.uuid}/chances/").json()["chances"][move][winner] == entry.values[0]
        return "comeback"
    if "Kaps" in entry.text and step:
        [ended] = [each for each in steps_of(game.uuid)[move - 1].events if isinstance(each, BattleEnded)]
        assert abs(ended.attacker_took - ended.defender_took) == entry.values[0]
        return "haul"
    if address.query:
        assert numbers(entry.text) == [move]
        return "move"
    first, second, *_ = circles = [seat.circle for seat in game.seats.order_by("rank")]
    assert entry.values[0] in ([game.moves] if "moves" in entry.text else [max(circles), first - second])
    return "record"


@pytest.mark.parametrize("narrowed", [False, True])
def test_every_linked_figure_is_the_sum_of_its_list(club, league, monkeypatch, narrowed):
    monkeypatch.setattr(kaps, "MOST_KAPS", 4)  # the rows are all alike
    client, game = club.client("player"), league.games.order_by("pk").last()
    player, opponent = (seat.player_id for seat in game.seats.all()[:2])
    query = f"opponent={opponent}&since=2025-12-24&until=2026-02-09" if narrowed else ""
    questions = [f"measure=attack_gain&by={by}" for by in ("opponent", "month", "size", "phase")]
    starts = [f"{PAGES}?{query}", f"{PAGES}kaps/?{query}", f"/games/{game.uuid}/statistics/"]
    entries = crawl(client, starts + [f"{PAGES}insights/?player={player}&{each}&{query}" for each in questions])

    # Drawing hundreds of lists would take most of the time, and another test reads the drawn ones.
    def undrawn(request, page, context):
        assert not page.extra["more"]
        response = HttpResponse()
        response.rows = page.extra["rows"]
        return response

    monkeypatch.setattr(dashboard, "_draw", undrawn)
    monkeypatch.setattr(dashboard, "cached", lambda request, draw, depends_on: draw())
    kinds = {
        check_list(entry, client.get(entry.link).rows) if entry.link.startswith(PAGES) else check_game(client, entry)
        for entry in entries
    }
    assert kinds >= {"games", "streak", "rating", "results", "comeback", "haul", "move", "record", "kap_played"}
    assert narrowed or kinds >= set(MEASURES)


def test_a_kaps_games_include_those_in_which_it_was_not_flipped(club, league, monkeypatch):
    monkeypatch.setattr(finding, "GAMES_A_PAGE", 5)
    client = club.client("player")
    played = client.get(f"{PAGES}kaps/").context["dashboard"].panels[-1].rows[0][1]
    rows = listed(client, played.link)
    assert check_list(played, rows) == "kap_played" and played.values[0] < 1
    assert f'href="{rows[0].moves[0].link}"' in client.get(played.link).text and len(rows) == 12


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
