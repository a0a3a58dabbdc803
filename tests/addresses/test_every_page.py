"""Opens every page in Chromium.

None has a serious axe finding, a sideways scroll or a script error, turns a name into markup, or passes its address on.
"""

from urllib.parse import urlsplit

import pytest

from analytics.pipeline.work import catch_up
from games.leagues.models import League, Player
from tests.addresses.walk import address, all_rules
from tests.support.browser import scrolls_sideways, serious_findings
from tests.support.installation import eventually

MARKUP = "<i id=marked>"
PAGES = {name: rule for name, rule in all_rules().items() if rule.page and rule.get not in (None, "nobody")}
PARTS = 6  # so that a failure comes sooner, and the world is not built again for each page


@pytest.mark.parametrize("part", range(PARTS))
def test_every_page(world, visit, part):
    League.objects.filter(pk=world.league.pk).update(name=f"Club {MARKUP}")
    for number, player in enumerate(Player.objects.all()):
        player.name = f"{MARKUP}{number}"
        player.save()
    catch_up(world.league)
    devices = {"phone, dark": visit("owner", "/", phone=True, dark=True), "desktop, light": visit("owner", "/")}

    faults, referrers = {}, set()
    for page in devices.values():
        page.on("request", lambda request: referrers.add(urlsplit(request.headers.get("referer", "")).path))
    for name, rule in list(PAGES.items())[part::PARTS]:
        url = address(name, rule, world)
        for device, page in devices.items():
            response = page.goto(url)
            eventually(lambda page=page: page.evaluate("!document.querySelector('[aria-busy=true]')"))
            found = [
                *([f"status {response.status}"] if response.status >= 400 else []),
                *([] if "default-src 'self'" in response.headers["content-security-policy"] else ["no policy"]),
                *(["scrolls sideways"] if scrolls_sideways(page) else []),
                *(["a name became markup"] if page.evaluate("!!document.querySelector('#marked')") else []),
                *serious_findings(page),
            ]
            if found:
                faults[name, device] = found
    assert not faults
    assert {path for path in referrers if not path.endswith(".css")} == {"", "/"}
