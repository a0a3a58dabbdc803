from django.contrib.auth.models import AnonymousUser
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from games.access import grants
from games.access.models import Grant, Scope


class LeagueToken(TokenAuthentication):
    """A token stands for a role in one league, not for an account. A player's pass is sent the same way."""

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Grant]:
        if token := grants.find(Scope.PASS if key.startswith(grants.PASS_PREFIX) else Scope.TOKEN, key):
            return AnonymousUser(), token
        raise AuthenticationFailed("That token is unknown or has been revoked.")


class SignedIn(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # Given DRF's request, the check would parse the body and leave none to read.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


class SignedInScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = f"{__name__}.SignedIn"


class LeagueTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = LeagueToken
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        description = "`Token slam_…`, or a player's pass: `Token pass_…`"
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": description}
