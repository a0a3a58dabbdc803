"""Describes msgspec shapes to drf-spectacular, so that the API's types are written once."""

from typing import Any

import msgspec
from drf_spectacular.utils import OpenApiParameter

_REF = "#/components/schemas/{name}"
_components: dict[str, Any] = {}


def schema_of(shape: Any) -> dict[str, Any]:
    (schema,), components = msgspec.json.schema_components([shape], ref_template=_REF)
    for name, component in components.items():
        if _components.setdefault(name, component) != component:
            raise TypeError(f"Two of the API's shapes are called {name}")
    return schema


def parameters_of(query: type[msgspec.Struct]) -> list[OpenApiParameter]:
    def without_null(schema: dict[str, Any]) -> dict[str, Any]:
        return next((each for each in schema.get("anyOf", []) if each != {"type": "null"}), schema)

    return [
        OpenApiParameter(field.encode_name, without_null(schema_of(field.type)), required=field.required)
        for field in msgspec.structs.fields(query)
    ]


def add_shapes(result: dict[str, Any], **_: object) -> dict[str, Any]:
    result["components"].setdefault("schemas", {}).update(_components)
    for call in (call for path in result["paths"].values() for call in path.values()):
        for parameter in call.get("parameters", []):
            if parameter["in"] == "query" and not parameter.get("required"):
                parameter["allowEmptyValue"] = True  # a blank filter is no filter
    return result
