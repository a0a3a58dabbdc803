"""The base of every API call: access, reading the request into a shape, failures, and describing all in the schema."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.db.models import Model, QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from msgspec import Struct
from rest_framework.exceptions import NotAuthenticated, NotFound
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from games.access.lookup import find_game, find_league
from games.access.models import Grant
from games.api.authentication import LeagueToken, SignedIn
from games.api.schema import parameters_of, schema_of
from games.common.idempotency.requests import answer_once
from games.common.paging import page_of
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.record import Malformed, decode
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.log.models import Game
from games.store.service.callers import Caller

T = TypeVar("T")
M = TypeVar("M", bound=Model)
S = TypeVar("S", bound=msgspec.Struct)

MAX_KEY = 255
_PROBLEMS = {
    400: "The request is malformed.",
    401: "No valid token was sent.",
    403: "The role is too low.",
    404: "There is no such thing, or it is not yours to see.",
    409: "It has changed since you last saw it.",
    413: "The request is too large.",
    422: "The request is well formed, but is refused.",
    429: "Too many requests.",
    503: "The database is unavailable.",
}


class Paging(msgspec.Struct, kw_only=True):
    """Subclass it to add filters."""

    cursor: str | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=200)] = 50


class Paged(msgspec.Struct, Generic[T]):
    results: list[T]
    next: str | None
    previous: str | None


class ShapeRenderer(BaseRenderer):
    media_type, format, charset = "application/json", "json", None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


class Endpoint(APIView):
    """`league`, `game` and `caller` are set from the `<slug:league>` or `<uuid:game>` in the address."""

    authentication_classes = [LeagueToken, SignedIn]
    renderer_classes = [ShapeRenderer]
    metadata_class = None

    league: League
    game: Game
    caller: Caller

    @property
    def token(self) -> Grant | None:
        return self.request.auth if isinstance(self.request.auth, Grant) else None

    @property
    def key(self) -> str:
        key = self.request.headers.get("Idempotency-Key", "")
        if not 0 < len(key) <= MAX_KEY:
            raise Malformed(f"it needs an Idempotency-Key header of 1 to {MAX_KEY} characters")
        return key

    def admit(self, role: Role, path: dict[str, Any]) -> None:
        try:
            if "game" in path:
                self.game, self.caller = find_game(self.request._request, path.pop("game"), self.token, role)
                self.league = self.game.league
            elif "league" in path:
                self.league, self.caller = find_league(self.request._request, path.pop("league"), self.token)
            else:
                return
            if (self.caller.by_link or self.caller.by_pass) and not self.token:
                SignedIn().enforce_csrf(self.request)  # it rides on a cookie, and DRF checks only those of accounts
            if self.caller.role < role:
                raise NotAllowed("role_needed", f"This call needs the {role.word} role.")
        except (Http404, NotAllowed):
            if self.request.successful_authenticator:
                raise
            raise NotAuthenticated from None

    def paged(self, rows: QuerySet[M], query: Paging, shape: Callable[[M], T], *ordering: str) -> Paged[T]:
        page = page_of(self.request._request, rows, *ordering, size=query.limit)
        return Paged([shape(row) for row in page.items], page.next, page.previous)


class Download(Endpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only the file's type still gets it, and a problem as JSON."""
        return super().perform_content_negotiation(request, force=True)


def matching(rows: QuerySet[M], **filters: object) -> QuerySet[M]:
    """Applies the filters that were given: None is one that was left out."""
    return rows.filter(**{name: value for name, value in filters.items() if value is not None})


def shaped(shape: type[S], row: Model, **given: object) -> S:
    """Each field that is not given is the row's attribute of that name or, for a foreign key, its id."""
    read = {name: row.serializable_value(name) for name in shape.__struct_fields__ if name not in given}
    return shape(**read, **given)


def operation(
    role: Role = Role.VISITOR,
    *,
    body: Any = None,
    query: type[msgspec.Struct] | None = None,
    answer: Any = None,
    files: Sequence[str] = (),
    status: int = 200,
    keyed: bool = False,
    later: bool = False,
    name: str | None = None,
) -> Callable[[Callable[..., Any]], Callable[..., HttpResponseBase]]:
    """The method takes `body` and `query` as shapes, and any other parts of the path. It returns its answer's shape.

    One that answers with a file returns the response itself, and lists the media types in `files`.
    One that is answered `later` returns a 202 of its own until then.
    Any write is carried out once for an `Idempotency-Key`. A `keyed` one needs a key, which the log keeps.
    """

    def decorate(method: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
        writes = method.__name__ != "get"

        @wraps(method)
        def run(self: Endpoint, request: Request, **path: Any) -> HttpResponseBase:
            self.admit(role, path)
            if body:
                path["body"] = _read_body(request._request.body, body)
            if query:
                path["query"] = _read_query(request, query)

            def respond() -> HttpResponseBase:
                result = method(self, **path)
                if isinstance(result, HttpResponseBase):
                    return result
                return HttpResponse(ShapeRenderer().render(result), ShapeRenderer.media_type, status)

            if keyed or not writes or "Idempotency-Key" not in request.headers:
                return respond()
            actor, league = (self.caller.actor, self.league.pk) if hasattr(self, "league") else (None, None)
            return answer_once(request._request, (actor, self.key), (request.method, path), respond, league)

        problems = {code: OpenApiResponse(schema_of(Problem), text) for code, text in _PROBLEMS.items()}
        file = OpenApiResponse({"type": "string", "format": "binary"}, "The file.")
        done = OpenApiResponse(schema_of(answer) if answer else None, "Done.")
        answers: dict[Any, OpenApiResponse] = {(status, media): file for media in files} or {status: done}
        if later:
            answers[202] = OpenApiResponse(schema_of(Problem), "It is not ready. Ask again after `Retry-After`.")
        return extend_schema(
            operation_id=name,
            request={"application/json": schema_of(body)} if body else None,
            responses=answers | problems,
            parameters=[*(parameters_of(query) if query else []), *([_key_header(keyed)] if writes else [])],
            extensions={"x-role": role.word},
        )(run)

    return decorate


def _key_header(required: bool) -> OpenApiParameter:
    shape = {"type": "string", "minLength": 1, "maxLength": MAX_KEY}
    description = "Any text that you have not used here before. Send the same one again to retry safely."
    return OpenApiParameter("Idempotency-Key", shape, OpenApiParameter.HEADER, required, description)


def _read_body(data: bytes, shape: Any) -> Any:
    body = decode(data, shape)
    # PostgreSQL cannot store one. JSON spells it only this way, once the escaped backslashes are out of it.
    if (place := data.replace(b"\\\\", b"  ").find(b"\\u0000")) >= 0:
        raise Malformed(f"a text has a NUL character (byte {place})")
    return body


def _read_query(request: Request, shape: type[msgspec.Struct]) -> msgspec.Struct:
    given = {name: value for name, value in request.query_params.items() if value}  # a form sends its blank fields
    if any("\0" in value for value in given.values()):
        raise Malformed("a parameter has a NUL character")
    # A misspelt filter that was ignored would give a wrong answer that looks right.
    if unknown := given.keys() - set(known := shape.__struct_encode_fields__):
        raise Malformed(f"it takes no parameter {min(unknown)[:50]!r}, only {', '.join(known)}")
    try:
        query = msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise Malformed(str(error)) from None
    # msgspec reads the word "null" as None, which would switch the filter off.
    for name, value in zip(known, msgspec.structs.astuple(query), strict=True):
        if value is None and name in given:
            raise Malformed(f"`{name}` cannot be null. Leave it out instead")
    return query


class Problem(Struct):
    """`code` is stable. An illegal move also has `rule` and `move`, and a stale write the game's `version`."""

    code: str
    message: str


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case Rejected():
            return Response(error.as_dict(), error.status)
        case Malformed():
            return Response(Problem("malformed", f"The request cannot be read: {error}"), 400)
    if response := exception_handler(NotFound() if isinstance(error, Http404) else error, context):
        detail = response.data["detail"]
        response.data = {"code": detail.code, "message": str(detail)}
    return response
