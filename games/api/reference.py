"""The OpenAPI schema, and a page that reads it out. The page needs no script and nothing from the internet."""

from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

Schema = dict[str, Any]
_BOUNDS = {
    "format": "{}",
    "minimum": "from {}",
    "maximum": "up to {}",
    "maxLength": "{} characters at most",
    "minItems": "at least {}",
    "maxItems": "at most {}",
}


class Field(NamedTuple):
    name: str
    type: SafeString
    required: bool
    note: SafeString
    place: str = ""


@cache
def _schema() -> Schema:
    generator: Any = SchemaGenerator
    return dict(generator().get_schema(public=True))


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(OpenApiJsonRenderer().render(_schema(), renderer_context={}), content_type="application/json")


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    calls = [
        _call(method, path, call) for path, methods in _schema()["paths"].items() for method, call in methods.items()
    ]
    shapes = [
        {"name": name, "note": _note(shape), "fields": _fields(shape), "type": _type(shape)}
        for name, shape in sorted(_schema()["components"]["schemas"].items())
    ]
    calls.sort(key=itemgetter("area", "topic"))
    return render(request, "api/reference.html", {"calls": calls, "shapes": shapes})


def _note(described: Schema) -> SafeString:
    """Descriptions are docstrings, with code between backticks."""
    parts = enumerate(described.get("description", "").split("`"))
    return format_html_join("", "{}", ((format_html("<code>{}</code>", part) if n % 2 else part,) for n, part in parts))


def _call(method: str, path: str, call: Schema) -> dict[str, object]:
    status, answer = min(call["responses"].items())
    area, *below = [part for part in path.split("/")[3:] if part and not part.startswith("{")]
    return {
        "area": area,
        "topic": below[0] if below else "",
        "method": method.upper(),
        "path": path.removeprefix("/api/v1"),
        "note": _note(call),
        "role": call.get("x-role"),
        "fields": [
            Field(each["name"], _type(each["schema"]), each.get("required", False), _note(each), each["in"])
            for each in call.get("parameters", [])
            if each["in"] != "path"
        ],
        "body": _content(call.get("requestBody", {})),
        "status": status,
        "answer": _content(answer),
    }


def _content(part: Schema) -> SafeString:
    kinds = part.get("content", {}).items()
    return _either([_type(each["schema"]) if kind == "application/json" else kind for kind, each in kinds])


def _fields(shape: Schema) -> list[Field]:
    properties, required = shape.get("properties", {}), shape.get("required", [])
    return [Field(name, _type(each), name in required, _note(each)) for name, each in properties.items()]


def _either(kinds: list[Any]) -> SafeString:
    return format_html_join(" or ", "{}", ((kind,) for kind in kinds))


def _type(schema: Schema) -> SafeString:
    if "$ref" in schema:
        return format_html('<a href="#{0}">{0}</a>', schema["$ref"].rpartition("/")[2])
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return _either([_type(each) for each in options])
    if "enum" in schema:
        return _either([format_html("<code>{}</code>", value) for value in schema["enum"]])
    kind = schema.get("type", "anything")
    if "prefixItems" in schema:
        kind = format_html("[{}]", format_html_join(", ", "{}", ((_type(each),) for each in schema["prefixItems"])))
    elif isinstance(inner := schema.get("items") or schema.get("additionalProperties"), dict):
        kind = format_html("{} of {}", "list" if kind == "array" else "map", _type(inner))
    bounds = ", ".join(words.format(schema[key]) for key, words in _BOUNDS.items() if key in schema)
    return format_html("{} ({})", kind, bounds) if bounds else format_html("{}", kind)
