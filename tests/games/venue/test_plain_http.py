import pytest
from django.test import Client, RequestFactory
from django.urls import reverse

from games.access.network import absolute_url, may_send_password, reaches_other_devices
from games.leagues.models import League
from games.leagues.roles import Role
from tests.addresses.walk import all_rules, each_address
from tests.support.cast import PASSWORD

PHONE, LAPTOP = "192.168.1.77", "192.168.1.20"


@pytest.mark.parametrize(
    ("request_from", "allowed"),
    [
        ({"REMOTE_ADDR": "127.0.0.1"}, True),
        ({"REMOTE_ADDR": "::1"}, True),
        ({"REMOTE_ADDR": "::ffff:127.0.0.1"}, True),
        ({"REMOTE_ADDR": LAPTOP}, True),
        ({"REMOTE_ADDR": PHONE, "secure": True}, True),
        ({"REMOTE_ADDR": PHONE}, False),
        ({"REMOTE_ADDR": ""}, False),
        ({"REMOTE_ADDR": PHONE, "HTTP_HOST": "localhost", "HTTP_X_FORWARDED_PROTO": "https"}, False),
        ({"REMOTE_ADDR": PHONE, "HTTP_X_FORWARDED_FOR": "127.0.0.1"}, False),
        ({"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": PHONE}, False),
    ],
)
def test_who_may_send_a_password(settings, request_from, allowed):
    settings.LAN_ADDRESSES = [LAPTOP]
    assert may_send_password(RequestFactory().get("/", **request_from)) is allowed


def test_a_phone_cannot_sign_in_even_with_the_right_password(club):
    phone, form = Client(REMOTE_ADDR=PHONE), {"username": "organiser", "password": PASSWORD}
    assert "No passwords on this connection" in phone.post(reverse("sign-in"), form).text
    assert "_auth_user_id" not in phone.session
    assert phone.post(reverse("sign-in"), form, secure=True).status_code == 302


def test_no_page_at_all_shows_a_phone_a_password_field(world):
    asking = {"127.0.0.1": set(), PHONE: set()}
    pages = {name: rule for name, rule in all_rules().items() if rule.get and rule.page}
    for name, rule, url in each_address(world, pages):
        client = world.club.client("visitor" if rule.get == "visitor" else "owner")
        for sender, names in asking.items():
            if b'type="password"' in client.get(url, REMOTE_ADDR=sender).content:
                names.add(name)
    assert "sign-in" in asking["127.0.0.1"] and asking[PHONE] == set()


def test_a_phone_may_watch_and_is_not_invited_to_sign_in(club, game):
    League.objects.update(public=True)
    page = Client(REMOTE_ADDR=PHONE).get(reverse("live", args=[game.uuid]))
    assert page.status_code == 200 and reverse("sign-in") not in page.text


@pytest.mark.parametrize(
    ("site", "addresses", "host", "expected"),
    [
        ("", [LAPTOP, "10.0.0.2"], "localhost:8000", f"http://{LAPTOP}:8000"),
        ("", [LAPTOP], "[::1]:81", f"http://{LAPTOP}:81"),
        ("", [LAPTOP, "10.0.0.2"], "10.0.0.2:8000", "http://10.0.0.2:8000"),
        ("https://kaps.example", [LAPTOP], "localhost:8000", "https://kaps.example"),
        ("", ["127.0.0.1"], "localhost:8000", "http://localhost:8000"),
    ],
)
def test_links_carry_the_address_that_phones_can_reach(settings, site, addresses, host, expected):
    settings.SITE_URL, settings.LAN_ADDRESSES = site, addresses
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *addresses]
    request = RequestFactory().get("/", HTTP_HOST=host)
    assert absolute_url(request, "/a/") == f"{expected}/a/"
    assert reaches_other_devices(request) is ("localhost" not in expected)


@pytest.mark.parametrize(("site", "warned"), [("", True), ("https://league.example.org", False)])
def test_an_organiser_is_told_that_phones_cannot_accept_an_invitation(club, settings, site, warned):
    settings.LAN_ADDRESSES, settings.SITE_URL = [LAPTOP], site
    form = {"role": Role.PLAYER.value, "max_uses": 1, "days": 7}
    page = club.client("organiser").post(reverse("new-invitation", args=["club"]), form, HTTP_HOST="localhost").text
    assert "/link/invitation/" in page and ("only over HTTPS" in page) == warned
