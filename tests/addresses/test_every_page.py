"""Opens every page in Chromium, on a desktop and on a 360 px phone, with every name as long as it may be.

None has a serious axe finding, a sideways scroll or a script error, turns a name into markup, or passes its address on.
"""

from urllib.parse import urlsplit

import pytest
from django.apps import apps
from msgspec import structs

from analytics.pipeline.work import catch_up
from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Slam
from games.leagues.names import MAX_NAME
from tests.addresses.walk import address, all_rules
from tests.support.browser import scrolls_sideways, serious_findings
from tests.support.installation import eventually

MARKUP = "<i id=marked>"
PAGES = {name: rule for name, rule in all_rules().items() if rule.page and rule.get not in (None, "nobody")}
PARTS = 6  # so that a failure comes sooner, and the world is not built again for each page
NAMED = ["leagues.League", "leagues.Player", "catalogue.CatalogueKap", "catalogue.Tube", "seasons.Season"]
FIELDS = [*((model, "name") for model in NAMED), ("leagues.Account", "username"), ("access.Grant", "label")]
UNFOLD = """() => {
  for (const part of document.querySelectorAll("main details:not(.more-tabs)")) part.open = true;
  for (const box of document.querySelectorAll(".reveal")) box.checked = true;
}"""
# The API's reference has hundreds of items from one template, on which axe would spend a quarter of a minute.
THIN_OUT = 'document.querySelectorAll(".api-item").forEach((item, place) => place % 12 && item.replaceChildren())'
TOO_WIDE = """() => [...document.querySelectorAll("body *")]
  .filter((each) => each.scrollWidth > 360 && getComputedStyle(each).overflowX === "visible")
  .filter((each) => !each.closest(".table-wrap")).slice(-2).map((each) => each.outerHTML.slice(0, 150))"""


def longest(start, length=MAX_NAME):
    """The widest letter, and no space to break at."""
    return f"{start}".ljust(length, "W")[:length]


def with_long_kaps(move):
    if not isinstance(move, Slam):
        return move
    return structs.replace(move, flipped=[structs.replace(kap, name=longest(kap.id)) for kap in move.flipped])


def lengthen_names():
    """Before each page, since finding its address may have made a season, a tube or a link."""
    for label, field in FIELDS:
        model = apps.get_model(label)
        length = model._meta.get_field(field).max_length
        for row in model.objects.exclude(**{f"{field}__endswith": "WW"}):
            setattr(row, field, longest(f"{MARKUP}{row.pk}", length))
            row.save()


@pytest.mark.parametrize("part", range(PARTS))
def test_every_page(world, visit, part):
    record = simulate(1, tube_size=20)
    world.game = world.club.store(structs.replace(record, moves=[with_long_kaps(move) for move in record.moves]))
    phone = visit("owner", "/", phone=True, dark=True, viewport={"width": 360, "height": 740})
    devices = {"phone, dark": phone, "desktop, light": visit("owner", "/")}

    faults, referrers = {}, set()
    for page in devices.values():
        page.on("request", lambda request: referrers.add(urlsplit(request.headers.get("referer", "")).path))
    for name, rule in list(PAGES.items())[part::PARTS]:
        world.league.players.update(account=None)  # another page's rule may have made the owner a player
        url = address(name, rule, world)
        lengthen_names()
        catch_up(world.league)
        for device, page in devices.items():
            response = page.goto(url)
            eventually(lambda page=page: page.evaluate("!document.querySelector('[aria-busy=true]')"))
            page.evaluate(UNFOLD)
            found = [
                *([f"status {response.status}"] if response.status >= 400 else []),
                *([] if "default-src 'self'" in response.headers["content-security-policy"] else ["no policy"]),
                *(["scrolls sideways", *page.evaluate(TOO_WIDE)] if scrolls_sideways(page) else []),
                *(["a name became markup"] if page.evaluate("!!document.querySelector('#marked')") else []),
            ]
            page.evaluate(THIN_OUT)
            found += serious_findings(page)
            if found:
                faults[name, device] = found
    assert not faults
    assert {path for path in referrers if not path.endswith(".css")} == {"", "/"}
