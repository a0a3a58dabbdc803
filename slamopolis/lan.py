"""Letting phones on the same network in: what to listen on, and which address to hand out."""

import ctypes
import os
import socket
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from ipaddress import IPv4Address, ip_address

import segno
from django.conf import settings

from games.access.network import host_of, http_url, is_loopback
from slamopolis.commands.support import BadInput

_RUNNING, _LOOPBACK, _TUNNEL = 0x40, 0x8, 0x10  # interface flags, the same on Linux, macOS and the BSDs


class _Interface(ctypes.Structure):
    """The start of C's `struct ifaddrs`."""


_Interface._fields_ = [
    ("next", ctypes.POINTER(_Interface)),
    ("name", ctypes.c_char_p),
    ("flags", ctypes.c_uint),
    ("address", ctypes.c_void_p),
]


def _interfaces() -> Iterator[tuple[int, IPv4Address]]:
    """Asks the system. The usual ways, a DNS look-up or a test connection, fail at a venue with no internet."""
    libc, first = ctypes.CDLL(None), ctypes.POINTER(_Interface)()
    libc.getifaddrs(ctypes.byref(first))
    each = first
    while each:
        if each.contents.address:
            head = ctypes.string_at(each.contents.address, 8)
            family = int.from_bytes(head[:2], sys.byteorder) if sys.platform == "linux" else head[1]
            if family == socket.AF_INET:
                yield each.contents.flags, IPv4Address(head[4:])
        each = each.contents.next
    libc.freeifaddrs(first)


def own_addresses() -> list[str]:
    """The likeliest to be the venue's network first: tunnels and containers' bridges are seldom 192.168 or 10."""
    found = [(flags, address) for flags, address in _interfaces() if flags & _RUNNING and not flags & _LOOPBACK]
    found.sort(key=lambda each: (each[0] & _TUNNEL, each[1].is_link_local, {192: 0, 10: 1}.get(each[1].packed[0], 2)))
    return [str(address) for _, address in found]


@dataclass
class Listening:
    bind: str
    port: int
    addresses: list[str]  # this machine's own, by which a request may name it

    @property
    def local_url(self) -> str:
        """For a browser on this machine."""
        everywhere = ip_address(self.bind).is_unspecified
        return settings.SITE_URL or http_url("127.0.0.1" if everywhere else self.bind, self.port)

    @property
    def phone_urls(self) -> list[str]:
        urls = [http_url(address, self.port) for address in self.addresses if not is_loopback(address)]
        return [settings.SITE_URL] if urls and settings.SITE_URL else urls

    def allow(self) -> None:
        """Lets requests name these addresses: in this process, and in the server process that it starts."""
        settings.LAN_ADDRESSES = list(dict.fromkeys([*settings.LAN_ADDRESSES, *self.addresses]))
        settings.ALLOWED_HOSTS += [host_of(address) for address in self.addresses]
        os.environ["SLAMOPOLIS_LAN_ADDRESSES"] = ",".join(settings.LAN_ADDRESSES)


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
    return Listening(str(address) if address.is_unspecified else "0.0.0.0", port, own)


def phone_instructions(urls: list[str]) -> str:
    code = StringIO()
    segno.make_qr(f"{urls[0]}/").terminal(code, compact=True, border=2)
    lines = [f"Phones on this network can open {urls[0]}/", code.getvalue().rstrip("\n")]
    if urls[1:]:
        lines.append(f"If that is the wrong network, add --host with its address. There is also {', '.join(urls[1:])}")
    if urls[0].startswith("http://"):
        lines.append("They can watch public leagues and use links. Passwords are taken only on this machine.")
    return "\n".join(lines)
