"""Every command, page and API call, in a league of BENCH_GAMES games, one of ten times as many, and a huge game."""

import os
import statistics
import time
from functools import partial

import pytest
from django.db import connection, transaction

from games.engine.bots.simulate import simulate
from games.engine.rules.record import write_record
from games.leagues.models import Account, League, Membership
from games.leagues.roles import MEMBER_ROLES, Role
from tests.addresses.walk import World, address, all_rules
from tests.support.cast import Club
from tests.support.timing import interleaved, measured

GAMES = int(os.environ.get("BENCH_GAMES", 1000))
SLOWEST = 14

pytestmark = pytest.mark.django_db(transaction=True)


def test_everything(club, installation, report):
    if connection.vendor != "sqlite":
        pytest.skip("Its commands open the test database's file.")
    installation.env["DATABASE_URL"] = f"sqlite:///{connection.settings_dict['NAME']}"
    club.accounts["owner"] = Account.objects.create_superuser("owner")
    huge = simulate("huge", players=4, tube_size=500)
    (installation.folder / "huge.json").write_bytes(write_record(huge))
    report(f"check, {len(huge.moves):,} moves: {measured(installation, 'check', 'huge.json')}")

    small, large = (by_command(installation, club, report, games) for games in (GAMES, 10 * GAMES))
    usual = simulate(1, tube_size=20)
    worlds = {"small": World(small, small.store(usual)), "large": World(large, large.store(usual))}
    worlds["huge game"] = World(small, small.store(huge))
    for each in small, large:
        installation.run("stats", each.league.slug)
    report_addresses(report, time_addresses(club, worlds))


def by_command(installation, club, report, games):
    slug = f"of-{games}"
    commands = {
        "simulate": ["--games", games, "--seed", games, "--out", slug],
        "import": [slug, slug, "--create"],
        "stats": [slug, "--json"],
        "export": [slug, "--out", f"{slug}-out"],
        "verify": ["--all"],
        "token": [slug, "--role", "player"],
        "backup": [f"{slug}.zip"],
    }
    for name, arguments in commands.items():
        report(f"{name}, {games:,} games: {measured(installation, name, *arguments)}")
    league = League.objects.get(slug=slug)
    for who, role in (MEMBER_ROLES | {"owner": Role.ORGANISER}).items():
        Membership.objects.update_or_create(league=league, account=club.accounts[who], defaults={"role": role})
    return Club(league, club.accounts)


def time_addresses(club, worlds):
    def read(client, url):
        response = client.get(url)
        assert response.status_code < 500, url
        return b"".join(response.streaming_content) if response.streaming else response.content

    def once(rule, name, world):
        # Rolled back, since a rule makes what its address needs and cannot make it twice in one league.
        with transaction.atomic():
            client, url = club.client("owner"), address(name, rule, world)  # afresh, as a pass signs the owner out
            start = time.process_time()
            read(client, url)
            first = time.process_time() - start
            again = partial(read, client, url)
            seconds = first if first > 2 else interleaved({name: again}, 3, time.process_time)[name]
            transaction.set_rollback(True)
        return seconds

    times = {}
    for name, rule in all_rules().items():
        if rule.get:
            rounds = [{label: once(rule, name, world) for label, world in worlds.items()}]
            while len(rounds) < 3 and max(rounds[0].values()) < 2:
                rounds.append({label: once(rule, name, world) for label, world in worlds.items()})
            times[name] = {label: statistics.median(each[label] for each in rounds) for label in worlds}
    return times


def report_addresses(report, times):
    for label in ("small", "large", "huge game"):
        slowest = sorted(times, key=lambda name: -times[name][label])[:SLOWEST]
        middle = statistics.median(each[label] for each in times.values())
        listed = ", ".join(f"{name} {times[name][label] * 1e3:.0f}" for name in slowest)
        report(f"{label}, {len(times)} addresses, CPU: median {middle * 1e3:.1f} ms; the slowest {listed}")
    ratios = {name: each["large"] / each["small"] for name, each in times.items()}
    grown = ", ".join(f"{name} {ratio:.1f}×" for name, ratio in ratios.items() if ratio > 1.5)
    report(f"large against small: median {statistics.median(ratios.values()):.2f}×; over 1.5×: {grown or 'none'}")
