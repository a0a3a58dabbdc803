"""Letting phones on the same network in: what to listen on, and which address to hand out."""

import socket
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from ipaddress import IPv4Address, ip_address
from threading import Thread
from typing import NoReturn

import psutil
import segno
from django.conf import settings

from games.access.network import host_of, http_url, is_loopback
from slamopolis.commands.support import BadInput

LOOK_EVERY = 2  # seconds
# Windows marks no interface as a tunnel, and gives these addresses in 192.168 too.
_VIRTUAL = "vEthernet", "VirtualBox", "VMware", "vmnet", "vboxnet", "virbr"
NO_NETWORK = "This machine has left the network. Scoring phones keep their moves, and send them once it is back."


def _interfaces() -> Iterator[tuple[bool, IPv4Address]]:
    """Each working address, and whether it is a tunnel's or a virtual machine's. The usual ways to find one, a DNS
    look-up or a test connection, fail at a venue with no internet."""
    states = psutil.net_if_stats()
    for name, addresses in psutil.net_if_addrs().items():
        if (state := states.get(name.partition(":")[0])) and state.isup:
            is_virtual = "pointopoint" in state.flags or name.startswith(_VIRTUAL)
            yield from ((is_virtual, IPv4Address(each.address)) for each in addresses if each.family == socket.AF_INET)


def own_addresses() -> list[str]:
    """The likeliest to be the venue's network first: tunnels and containers' bridges are seldom 192.168 or 10."""
    found = [(is_virtual, address) for is_virtual, address in _interfaces() if not address.is_loopback]
    found.sort(key=lambda each: (each[0], each[1].is_link_local, {192: 0, 10: 1}.get(each[1].packed[0], 2)))
    return [str(address) for _, address in found]


@dataclass
class Listening:
    bind: str
    port: int
    addresses: list[str]  # this machine's own, by which a request may name it
    preferred: str = ""  # handed out whenever the machine has it

    @property
    def everywhere(self) -> bool:
        return ip_address(self.bind).is_unspecified

    @property
    def local_url(self) -> str:
        """For a browser on this machine."""
        return settings.SITE_URL or http_url("127.0.0.1" if self.everywhere else self.bind, self.port)

    @property
    def phone_urls(self) -> list[str]:
        urls = [http_url(address, self.port) for address in self.addresses if not is_loopback(address)]
        return [settings.SITE_URL] if urls and settings.SITE_URL else urls

    def present_addresses(self) -> list[str]:
        return sorted(own_addresses(), key=lambda each: each != self.preferred) if self.everywhere else [self.bind]

    def allow(self) -> None:
        """Lets this process's requests name the machine's addresses, whatever they become. One that it has lost is
        dropped, since a request from there is trusted with a password."""
        configured, hosts = settings.LAN_ADDRESSES, settings.ALLOWED_HOSTS

        def apply() -> None:
            settings.LAN_ADDRESSES = list(dict.fromkeys([*configured, *self.addresses]))
            settings.ALLOWED_HOSTS = [*hosts, *map(host_of, self.addresses)]

        self.addresses = self.present_addresses()
        apply()
        self.on_change(apply)

    def on_change(self, tell: Callable[[], None]) -> None:
        def watch() -> NoReturn:
            while True:
                time.sleep(LOOK_EVERY)
                with suppress(OSError):  # an interface went away while it was being listed
                    if (present := self.present_addresses()) != self.addresses:
                        self.addresses = present
                        tell()

        if self.everywhere:
            Thread(target=watch, daemon=True).start()


def listening(host: str, port: int, lan: bool) -> Listening:
    """With `lan`, a `host` says only which of this machine's addresses to hand out."""
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise BadInput(f"--host takes one of this machine's IP addresses, and {host!r} is not an address.") from None
    if not lan and not address.is_unspecified:
        return Listening(str(address), port, [str(address)])
    own = own_addresses()
    if lan and not own:
        raise BadInput("This machine is on no network. Join the venue's Wi-Fi or a phone's hotspot, and start again.")
    if not (address.is_loopback or address.is_unspecified or str(address) in own):
        raise BadInput(f"{address} is not one of this machine's addresses, which are {', '.join(own)}.")
    own.sort(key=lambda each: each != str(address))
    return Listening(str(address) if address.is_unspecified else "0.0.0.0", port, own, str(address))


def phone_instructions(urls: list[str]) -> str:
    code = StringIO()
    segno.make_qr(f"{urls[0]}/").terminal(code, compact=True, border=2)
    lines = [f"Phones on this network can open {urls[0]}/", code.getvalue().rstrip("\n")]
    if urls[1:]:
        lines.append(f"If that is the wrong network, add --host with its address. There is also {', '.join(urls[1:])}")
    if urls[0].startswith("http://"):
        lines.append("They can watch public leagues and use links. Passwords are taken only on this machine.")
    return "\n".join(lines)


def news_of(listening: Listening) -> str:
    urls = listening.phone_urls
    return f"The network has changed.\n{phone_instructions(urls)}" if urls else NO_NETWORK
