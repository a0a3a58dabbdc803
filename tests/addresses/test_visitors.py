"""Crawls every address as those whom the league does not know, and searches all that comes back for a surname."""

import base64
import html
import re
from contextlib import suppress
from io import BytesIO
from urllib.parse import parse_qsl, urljoin, urlsplit
from zipfile import ZipFile

from django.db.models import Value
from django.db.models.functions import Concat
from django.test import Client
from django.urls import Resolver404, resolve
from msgspec import structs
from PIL import ImageDraw

from analytics.pipeline.work import catch_up
from games.catalogue.models import BroughtTube, Tube
from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Penalty
from games.leagues.models import Account, League, Player
from games.people import merging, players
from games.store.service import rulings
from games.venue import links
from replays.disputes import disputing
from tests.addresses.rules import nights, seasons
from tests.addresses.walk import all_rules, each_address
from tests.support.kaps import add_tube
from tests.support.names import SURNAME, with_surnames

# Their secret makes its holder one of the league's own: a player, a table's scorekeeper, or a member.
TRUSTED = {"pass", "invitation", "table-code", "sign-off-link", "sign-off-link-log"}
NOT_THE_LEAGUES = {"api-schema", "api-docs", "plotly-js", "engine-file", "service-worker"}
LINK = re.compile(r"""["'](?:http://testserver)?([/?][^"'\s<>\\]*)["']""")


def fill(world):
    """Puts the surname wherever a member can type one."""
    club, league = world.club, world.league
    world.game = game = club.store(with_surnames(simulate(2, tube_size=20)))
    dispute = disputing.open_dispute(game, club.caller(), "2", f"{SURNAME} flipped two")
    disputing.comment(dispute, club.caller("referee"), f"I asked Mrs {SURNAME}")
    rulings.override(
        game, club.request(game, "referee"), Penalty(game.player_ids[0], 1), f"{SURNAME} blew on the stack"
    )
    tube = add_tube(league, f"Ada {SURNAME}", {"Brick": 20}, f"{SURNAME} specials")
    record = with_surnames(simulate(3, players=3, tube_size=20))
    in_play = club.store(structs.replace(record, moves=record.moves[:30]))
    for each in (game, in_play):
        BroughtTube.objects.create(game=each, player=tube.player, name=tube.name, contents=b"[]")
        links.issue(league, each, club.caller("organiser"), f"Mr {SURNAME}")
    merging.merge(league, players.add_player(league, SURNAME, f"{SURNAME}@example.org").pk, tube.player_id)
    for who, account in club.accounts.items():
        if who != "outsider":
            Account.objects.filter(pk=account.pk).update(username=f"{who}.{SURNAME}")
    seasons.with_playoff(world)
    seasons.season(world)
    nights.night(world)
    catch_up(league)


def add_surnames(league):
    """To whatever a rule has made."""
    for player in Player.objects.filter(erased=False).exclude(name__contains=SURNAME):
        player.name = f"{player.name} {player.pk.hex[:6]} {SURNAME}"
        player.save()
    for rows, field in ((Tube.objects, "name"), (league.grants, "label")):
        rows.exclude(**{f"{field}__contains": SURNAME}).update(**{field: Concat(field, Value(f" {SURNAME}"))})


def unpacked(content):
    """A workbook is a zip too, and a calendar folds its long lines."""
    if not content.startswith(b"PK\x03\x04"):
        return content.decode(errors="replace").replace("\r\n ", "")
    archive = ZipFile(BytesIO(content))
    return "\n".join(f"{name}\n{unpacked(archive.read(name))}" for name in archive.namelist())


def cursors(url):
    for _, value in parse_qsl(urlsplit(url).query):
        with suppress(ValueError):
            yield base64.b64decode(value).decode()


class Crawler:
    def __init__(self, monkeypatch):
        self.drawn, self.followed = [], set()
        self.opened, self.leaks, self.shown_to_members = set(), {}, set()
        draw = ImageDraw.ImageDraw.text

        def text(canvas, xy, words, *args, **kwargs):
            self.drawn.append(str(words))
            return draw(canvas, xy, words, *args, **kwargs)

        monkeypatch.setattr(ImageDraw.ImageDraw, "text", text)

    def read(self, client, url):
        """The status, all the text of the answer, and the addresses in it."""
        response = client.get(url)
        text = html.unescape(unpacked(response.getvalue()))
        assert response.status_code < 500, url
        found = [urljoin(url, link) for link in [*LINK.findall(text), response.get("Location", url)]]
        decoded = [each for link in found for each in cursors(link)]
        return response.status_code, "\n".join([str(response.headers), text, *decoded]), found

    def is_new(self, who, url):
        """Whether it is an address, a download or a parameter that has not been followed yet."""
        parts = urlsplit(url)
        try:
            match = resolve(parts.path)
        except Resolver404:
            return False
        if parts.netloc or match.url_name in TRUSTED | NOT_THE_LEAGUES:
            return False
        query = dict(parse_qsl(parts.query))
        kinds = {(who, match.url_name, kind) for kind in [(query.get("format"), query.get("table")), *query]}
        new, self.followed = kinds - self.followed, self.followed | kinds
        return bool(new)

    def crawl(self, who, client, start, member=None):
        """The member asks first, so that any cache holds full names."""
        waiting = [start]
        for url in waiting:
            name = resolve(urlsplit(url).path).url_name
            if member and SURNAME in self.read(member, url)[1]:
                self.shown_to_members.add(name)
            status, text, found = self.read(client, url)
            if status == 200:
                self.opened.add((who, name))
            if leak := re.search(f".{{0,60}}{SURNAME}.{{0,30}}", text, re.IGNORECASE | re.DOTALL):
                self.leaks[who, url] = leak[0]
            waiting += [link for link in found if self.is_new(who, link)]


def test_nobody_outside_the_league_is_told_a_surname(world, monkeypatch):
    fill(world)
    league, rules = world.league, all_rules()
    crawler, watcher = Crawler(monkeypatch), Client()
    watcher.get(links.issue(league, None, world.club.caller("organiser"))[1])
    organiser, outsider = world.club.client("organiser"), world.club.client("outsider")
    add_surnames(league)
    # `test_who_gets_in` shows that the rest turn a visitor away.
    readable = {
        name: rule
        for name, rule in rules.items()
        if rule.get in ("visitor", "outsider", "player") and not rule.members_only
        if name not in TRUSTED | NOT_THE_LEAGUES
    }
    for *_, url in each_address(world, readable):
        add_surnames(league)
        crawler.crawl("watcher", watcher, url)
        League.objects.filter(pk=league.pk).update(public=True)
        crawler.crawl("visitor", Client(), url, organiser)
        _, text, _ = crawler.read(outsider, url)
        if SURNAME.lower() in text.lower():
            crawler.leaks["outsider", url] = "signed in"

    assert crawler.leaks == {}
    # A picture is made to be posted, so a member's has none either. It may cut a name short.
    assert [words for words in crawler.drawn if SURNAME[:3] in words] == []
    assert any("Ada Q." in words for words in crawler.drawn)
    # The crawl got in, and it is a surname that it would have found.
    public = {name for name, rule in rules.items() if rule.get == "player" and not rule.members_only}
    assert len({name for name in public if ("visitor", name) in crawler.opened}) > 0.9 * len(public)
    assert {("watcher", "scoreboard"), ("watcher", "live-state")} <= crawler.opened
    expected = {"game", "audit", "log-file", "record-file", "players", "dashboard", "api-table", "api-rulings", "live"}
    assert expected <= crawler.shown_to_members
