"""What these pages share."""

from django.forms import RadioSelect, TypedChoiceField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.access.network import absolute_url
from games.common.qr import qr_image
from games.leagues.models import Account
from games.leagues.roles import Role

_ROLES = {
    Role.PLAYER: "reads everything, signs off and disputes their own games",
    Role.SCOREKEEPER: "also records games",
    Role.REFEREE: "also rules on disputes",
    Role.ORGANISER: "also runs seasons, people and settings",
}


def role_field() -> TypedChoiceField:
    return TypedChoiceField(
        choices=[(role.value, f"{role.label}: {powers}") for role, powers in _ROLES.items()],
        coerce=lambda value: Role(int(value)),
        initial=Role.PLAYER.value,
        widget=RadioSelect,
    )


def link_to_show(request: HttpRequest, path: str) -> dict[str, object]:
    link = absolute_url(request, path)
    return {"link": link, "qr": qr_image(link, "The link as a QR code"), "local": link.startswith("http://")}


def ask_first(request: HttpRequest, question: str, outcome: str, action: str, back: str) -> HttpResponse:
    """Says what a button that cannot be undone will do. Its form posts to the same address."""
    return render(request, "ask_first.html", {"question": question, "outcome": outcome, "action": action, "back": back})


def account_of(request: HttpRequest) -> Account:
    assert isinstance(request.user, Account), "the page must require signing in"
    return request.user
