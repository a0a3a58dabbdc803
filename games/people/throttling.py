"""Who an attempt at a password is counted against. django-axes does the counting."""

from contextlib import suppress
from ipaddress import IPv6Network, ip_address
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.leagues.names import folded

MOST_FOR_ONE_NAME = 5
MOST_FROM_ONE_ADDRESS = 100  # a whole venue may share the address


def failure_limit(request: HttpRequest, credentials: dict[str, Any] | None) -> int:
    """An address that has tried too many names has no try left for any."""
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    recent = AccessAttempt.objects.filter(ip_address=client_address(request), attempt_time__gte=since)
    failures = recent.aggregate(count=Sum("failures_since_start", default=0))["count"]
    return MOST_FOR_ONE_NAME if failures < MOST_FROM_ONE_ADDRESS else 0


def disguised(text: str) -> str:
    """The same in any letter case. Keyed, since people type their password into the wrong box."""
    return salted_hmac("attempt", folded(text), algorithm="sha256").hexdigest()


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return disguised((credentials or request.POST).get("username") or "")


def client_address(request: HttpRequest) -> str | None:
    """Behind a proxy, only the last forwarded address is the proxy's own word. An IPv6 client owns a whole /64."""
    address = None
    with suppress(ValueError):
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
        if settings.SITE_URL and address.is_private:
            address = ip_address(request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip())
    if address is None:
        return None
    address = getattr(address, "ipv4_mapped", None) or address
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False).network_address)
