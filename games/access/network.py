"""Where a request comes from, and the address by which other devices reach this server."""

from collections.abc import Callable
from functools import wraps
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port
from django.shortcuts import render

View = Callable[..., HttpResponseBase]

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip("[] "))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    return address.is_loopback if (address := _parse(host)) else host == "localhost"


def client_address(request: HttpRequest) -> str | None:
    """Whom rate limits and lock-outs count a request against. An IPv6 client owns a whole /64, and counts as that."""
    address = _parse(request.META.get("REMOTE_ADDR", ""))
    if address and any(address in proxy for proxy in settings.PROXIES):
        # The proxy wrote the last address. A visitor can write any that come before it.
        address = _parse(request.META.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2]) or address
    if isinstance(address, IPv6Address):
        address = IPv6Address(int(address) >> 64 << 64)
    return str(address) if address else None


def may_send_password(request: HttpRequest) -> bool:
    """True over HTTPS, and for a browser on the server's own machine: nobody on the network can read either."""
    if request.is_secure():
        return True
    # A proxy on this machine makes every device look local.
    if any(header in request.headers for header in _PROXY_HEADERS):
        return False
    sender = request.META.get("REMOTE_ADDR", "")
    return is_loopback(sender) or sender in settings.LAN_ADDRESSES


def asks_for_password(view: View) -> View:
    """For every view that shows or accepts a password. Over plain HTTP, other devices get an explanation instead."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if may_send_password(request):
            return view(request, *args, **kwargs)
        return render(request, "access/no_passwords.html", status=403)

    return guarded


def absolute_url(request: HttpRequest, path: str) -> str:
    """For QR codes and links to hand out. One made at localhost carries the address that phones can reach."""
    if settings.SITE_URL:
        return f"{settings.SITE_URL}{path}"
    host, port = split_domain_port(request.get_host())
    if is_loopback(host) and (address := _lan_address()):
        return http_url(address, int(port or 80)) + path
    return request.build_absolute_uri(path)


def reaches_other_devices(request: HttpRequest) -> bool:
    """False where `absolute_url` can give only a loopback address."""
    host, _ = split_domain_port(request.get_host())
    return bool(settings.SITE_URL or _lan_address()) or not is_loopback(host)


def _lan_address() -> str | None:
    return next((address for address in settings.LAN_ADDRESSES if not is_loopback(address)), None)


def host_of(address: str) -> str:
    return f"[{address}]" if ":" in address else address


def http_url(address: str, port: int) -> str:
    return f"http://{host_of(address)}:{port}"
