import http.client
import re
import socket
from ipaddress import IPv4Address
from types import SimpleNamespace

import psutil
import pytest
import segno

from slamopolis import lan
from slamopolis.commands.support import BadInput
from tests.support.installation import eventually
from tests.support.programs import free_port


@pytest.fixture
def laptop(monkeypatch):
    cards = [
        ("lo", "up,loopback,running", "127.0.0.1"),
        ("tun0", "up,pointopoint,running", "10.8.0.2"),
        ("docker0", "up,running", "172.17.0.1"),
        ("eth0", "up,running", "169.254.3.3"),
        ("eth1", "up", "192.168.122.1"),  # with no cable
        ("wlan0", "up,running", "192.168.1.20"),
    ]
    states = {name: SimpleNamespace(isup="running" in flags, flags=flags) for name, flags, _ in cards}
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, _, address in cards}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)


def test_the_system_lists_its_interfaces():
    assert IPv4Address("127.0.0.1") in [address for _, address in lan._interfaces()]


def test_the_likeliest_network_is_handed_out(laptop):
    listening = lan.listening("127.0.0.1", 8000, lan=True)
    assert (listening.bind, listening.local_url) == ("0.0.0.0", "http://127.0.0.1:8000")
    assert listening.addresses == ["192.168.1.20", "172.17.0.1", "169.254.3.3", "10.8.0.2"]


def test_a_host_picks_the_network(laptop):
    assert lan.listening("10.8.0.2", 80, lan=True).phone_urls[0] == "http://10.8.0.2:80"
    alone = lan.listening("192.168.1.20", 80, lan=False)
    assert (alone.bind, alone.phone_urls) == ("192.168.1.20", [alone.local_url])


def test_nothing_is_opened_by_default(laptop):
    for host in ("127.0.0.1", "localhost", "::1"):
        listening = lan.listening(host, 8000, lan=False)
        assert listening.bind in ("127.0.0.1", "::1") and not listening.phone_urls


@pytest.mark.parametrize(("host", "cause"), [("laptop", "not an address"), ("192.168.9.9", "not one of this")])
def test_a_bad_host_is_explained(laptop, host, cause):
    with pytest.raises(BadInput, match=cause):
        lan.listening(host, 8000, lan=True)


def test_no_network_is_explained(monkeypatch):
    monkeypatch.setattr(lan, "_interfaces", list)
    with pytest.raises(BadInput, match="on no network"):
        lan.listening("127.0.0.1", 8000, lan=True)


def test_the_printed_code_is_the_address():
    lines = [line for line in lan.phone_instructions(["http://192.168.1.20:8000"]).splitlines() if "█" in line]
    halves = ["█▀", "█▄"]  # the characters whose upper, and lower, half is light
    dark = [[char not in light for char in line[2:-2]] for line in lines for light in halves]
    expected = [[bool(module) for module in row] for row in segno.make_qr("http://192.168.1.20:8000/").matrix]
    assert dark[2 : 2 + len(expected)] == expected


def status_of(address, port, path, **headers):
    connection = http.client.HTTPConnection(address, port, timeout=30)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status
    except ConnectionError:
        return None
    finally:
        connection.close()


def test_serve_answers_to_this_machines_addresses(installation):
    if not (own := lan.own_addresses()):
        pytest.skip("this machine is on no network")
    port = free_port()
    installation.serve("--lan", port=port)
    assert f"can open http://{own[0]}:{port}/" in installation.output and "█" in installation.output
    assert status_of("127.0.0.1", port, "/rules/", Host=f"{own[0]}:{port}") == 200
    assert status_of("127.0.0.1", port, "/rules/", Host="elsewhere.example") == 400
    first_account = re.fullmatch(rf"http://127.0.0.1:{port}(/.*)", installation.first_account_link)[1]
    assert status_of("127.0.0.1", port, first_account) == 200


def test_serve_on_one_address(installation):
    port = free_port()
    installation.spawn("serve", "--host", "127.0.0.2", "--port", port)
    assert eventually(lambda: status_of("127.0.0.2", port, "/sign-in/")) == 200
    assert f"Slamopolis is at http://127.0.0.2:{port}/" in installation.output
