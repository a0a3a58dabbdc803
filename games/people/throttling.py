"""Who an attempt at a password is counted against. django-axes does the counting."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.access.network import client_address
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
