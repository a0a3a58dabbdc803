"""Walks every address with a browser that has opened shared links: none lets it in, and only embeds may be framed."""

from django.test import Client

from slamopolis.recaps.days import day_before
from tests.addresses.test_every_address import ask, turned_away
from tests.addresses.walk import all_rules, each_address
from tests.slamopolis.sharing.support import share


def test_a_shared_link_opens_no_other_address_and_only_embeds_may_be_framed(world):
    holder, owner, framed = Client(), world.club.client("owner"), set()
    for kind, key in {"replay": world.game.uuid, "recap": day_before(world.league), "calendar": ""}.items():
        assert holder.get(share(world.club, kind, key)["path"]).status_code == 200
    for name, rule, url in each_address(world, all_rules()):
        for method, lowest in rule.methods.items():
            assert lowest == "visitor" or turned_away(ask(holder, method, url)), name
        if rule.get and (rule.page or "embed" in name):
            headers = ask(owner, "get", url).headers
            denied = "frame-ancestors 'none'" in headers["Content-Security-Policy"]
            assert denied == (headers.get("X-Frame-Options") == "DENY"), name
            framed |= set() if denied else {name}
    assert framed == {"embed", "shared-embed"}
