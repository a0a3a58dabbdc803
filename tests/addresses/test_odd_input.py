"""No page fails on an odd value in any field of its forms or links. ODD_VALUES sets how many each field is given."""

import os
import random
from copy import deepcopy
from urllib.parse import parse_qsl, urljoin, urlsplit

from bs4 import BeautifulSoup

from analytics.pipeline.work import catch_up
from tests.addresses.walk import all_rules, each_address, rolled_back

ODD = ["", " ", "null", "-1", "0", "1.5", "nan", "²", "9" * 12, "9" * 5000, "a\0b", "a\r\nb", "🥛 %s {0} '\"\\", "on"]
ODD += ["0001-01-01", "9999-12-31", "9999-12-31T23:59", "0" * 32, "[]", "{}", "x" * 300]
EACH = int(os.environ.get("ODD_VALUES", 2))
PAGES = {name: rule for name, rule in all_rules().items() if rule.page and rule.get not in (None, "nobody")}


def filled_in(form):
    """The form as a browser would send it, with something in each field that must have it."""
    values = {}
    for field in form.select("input[name], textarea[name], select[name]"):
        kind = field.get("type")
        if field.name == "select":
            options = field.select("option[selected]") or field.select("option:not([value=''])")
            values[field["name"]] = options[0].get("value", "") if options else ""
        elif kind not in ("radio", "checkbox") or field.has_attr("checked") or field["name"] not in values:
            usual = {"number": "1", "date": "2027-01-01"}.get(kind, "Some text") if field.has_attr("required") else ""
            values[field["name"]] = field.get("value") or field.text.strip() or usual
    values |= {button["name"]: button.get("value", "") for button in form.select("button[name]")[:1]}
    values.pop("csrfmiddlewaretoken", None)
    return values


def ways_on(url, html):
    """A method, path and values for each form and link of a page, each set of fields once."""
    page, ways = BeautifulSoup(html, "html.parser"), {}
    for link in page.select("main a[href*='?']"):
        target = urlsplit(urljoin(url, link["href"]))
        values = dict(parse_qsl(target.query))
        ways["get", *values] = "get", target.path, values
    for form in page.select("main form"):
        method, path = form.get("method", "get").lower(), urljoin(url, form.get("action", ""))
        values = filled_in(form)
        ways[method, *values] = method, path, values
    return [way for way in ways.values() if way[0] != "dialog"]


def tries(client, url, rng):
    """What was sent, and the answer's status, for some odd values in each field."""
    for method, path, values in ways_on(url, client.get(url, follow=True).text):
        for field, value in [(field, value) for field in values for value in rng.sample(ODD, EACH)]:
            cookies = deepcopy(client.cookies)
            with rolled_back():
                status = getattr(client, method)(path, values | {field: value}).status_code
            client.cookies = cookies
            yield (method, path, field, value[:20]), status


def test_no_page_fails_on_an_odd_value(world):
    catch_up(world.league)
    statuses = {}
    for name, _, url in each_address(world, PAGES):
        client = world.club.client("owner")
        client.raise_request_exception = False
        statuses.update(tries(client, url, random.Random(name)))
    assert [sent for sent, status in statuses.items() if status >= 500] == []
    assert len(statuses) > 200
    assert {200, 302} <= set(statuses.values())
