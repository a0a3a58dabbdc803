"""Times pages in an installation of its own, as the owner: reads an address's name a line, and answers in JSON.

In one database with a larger league, a small one would pay for every scan of a table too, and so hide it.
"""

import json
import re
import sys
import time
from html import unescape

import django

django.setup()

from django.conf import settings  # noqa: E402
from django.db import transaction  # noqa: E402

from analytics.api import league as api  # noqa: E402
from analytics.pages import caching  # noqa: E402
from analytics.pipeline.work import catch_up  # noqa: E402
from analytics.reading import ladders  # noqa: E402
from games.engine.bots.simulate import simulate  # noqa: E402
from games.engine.log.entries import Placed  # noqa: E402
from games.leagues.models import Account, League, Membership  # noqa: E402
from games.leagues.roles import MEMBER_ROLES, Role  # noqa: E402
from games.people.players import change_player  # noqa: E402
from games.store.log.models import Game  # noqa: E402
from games.store.service import starting  # noqa: E402
from games.store.service.callers import COMMAND_LINE  # noqa: E402
from tests.addresses.walk import World, address, all_rules  # noqa: E402
from tests.support.cast import Club  # noqa: E402

LONG = 1.0  # seconds, past which a page is not read again
NEXT = re.compile(r'"next":"([^"]+)"|rel="next"[^>]*href="([^"]+)"|href="([^"]+)"[^>]*rel="next"')


def prepared():
    """The league gains a member in each role, and a few games with moves among those who have many results."""
    club = Club(League.objects.get(), {})
    for who, role in (MEMBER_ROLES | {"owner": Role.ORGANISER, "outsider": None}).items():
        club.accounts[who], new = Account.objects.get_or_create(username=who, is_superuser=who == "owner")
        if new and role:
            Membership.objects.create(league=club.league, account=club.accounts[who], role=role)
    recorded = club.league.games.exclude(tube_size=None)
    for seed in range(recorded.count(), 12):
        record = simulate(seed, tube_size=20)
        for seat, player in enumerate(record.players):
            record.players[seat] = type(player)(player.id, f"Simulated {(seed + seat) % 6} Player")
        club.store(record)
    catch_up(club.league)
    return World(club, recorded.first())


def read(client, url):
    start = time.process_time()
    response = client.get(url)
    assert response.status_code < 500, url
    body = b"".join(response.streaming_content) if response.streaming else response.content
    return time.process_time() - start, body.decode(errors="replace")


def quickest(client, url, before=lambda: None):
    times = []
    while len(times) < 4 and sum(times) < LONG:
        before()
        times.append(read(client, url)[0])
    return min(times)


def forget_dashboards():
    caching._figures.clear()
    caching._pages.clear()
    api._players.clear()


def forget_earlier_ratings():
    """As for the first reader of a process to choose those dates, or to open the dashboard on a new night."""
    forget_dashboards()
    ladders._kept.cache_clear()


def finish_a_game(league):
    """On the latest night. The worker's share is done before the request is timed."""
    names = list(league.players.order_by("?").values_list("name", flat=True)[:2])
    latest = league.games.latest("played_at").played_at
    starting.store_result(league, COMMAND_LINE, names, [Placed(1, 20), Placed(2, 10)], latest)
    catch_up(league)


def rename_someone(league):
    player = league.players.order_by("?").first()
    change_player(league, player.pk, f"{player.name} Junior")


def timed(world, name, query):
    """Rolled back, since a rule makes what its address needs and cannot make it twice. A refusal is not timed."""
    with transaction.atomic():
        # Signed in afresh, as opening a pass signs the owner out.
        client, url = world.club.client("owner"), address(name, all_rules()[name], world)
        query = query.format(rival=world.game.seats.last().player_id)
        url += f"{'&' if '?' in url else '?'}{query}" if query else ""
        times = {"page": quickest(client, url)}
        if "/statistics/" in url and (name == "api-statistics" or not name.startswith("api-")):
            times["drawn afresh"] = quickest(client, url, forget_dashboards)
        if f"/{world.league.slug}/statistics/" in url:
            times["after a change"] = quickest(client, url, lambda: finish_a_game(world.league))
        if "until=" in url or name == "dashboard":
            times["for new dates"] = quickest(client, url, forget_earlier_ratings)
        if name in ("merges", "api-merge-suggestions"):
            times["after a change of name"] = quickest(client, url, lambda: rename_someone(world.league))
        status = client.get(url).status_code
        transaction.set_rollback(True)
    return times if status < 400 else {}


def first_and_last(world, name, start):
    """Follows a list from the cursor `start` to its end, among games that share one time, as imported records may."""
    client, first = world.club.client("owner"), address(name, all_rules()[name], world)
    url, late = f"{first}?{start}", []
    with transaction.atomic():
        earliest = world.league.games.order_by("played_at")
        tied = earliest[: earliest.count() // 20].values("pk")
        Game.objects.filter(pk__in=tied).update(played_at=earliest.first().played_at)
        while url:
            late.append(quickest(client, url))
            found = NEXT.search(read(client, url)[1])
            url = found and unescape("".join(found.groups("")))
        transaction.set_rollback(True)
    return {"first": quickest(client, first), "last": max(late), "pages": len(late)}


if __name__ == "__main__":
    settings.ALLOWED_HOSTS = ["testserver"]
    world = prepared()
    for line in sys.stdin:
        work, *arguments = json.loads(line)
        print(json.dumps(globals()[work](world, *arguments)), flush=True)
