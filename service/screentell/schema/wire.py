"""Requests as they come from outside the process, where a file is its content and never a path."""

import base64
import binascii
import json
from collections.abc import Mapping
from typing import Any

from screentell.schema.errors import Code, ScreentellError, too_large
from screentell.schema.options import JSON_CONTAINERS_PER_NODE, Options
from screentell.schema.request import FileKind, Request, RequestT, hierarchy_bytes

_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_JSON_FILES: dict[FileKind, dict[str, Any]] = {
    FileKind.SCREENSHOT: {"type": ["string", "null"], "contentEncoding": "base64"},
    FileKind.HIERARCHY: {"type": ["string", "object", "array", "null"]},
}


def from_fields(kind: type[RequestT], fields: Mapping[str, object], limits: Options) -> RequestT:
    """Files are bytes here. An empty field is one that was not sent."""
    if fields.keys() - kind.model_fields.keys():
        raise kind.unknown_field()
    files, given = kind.file_fields(), {}
    for name, value in fields.items():
        if value is None or value in ("", b""):
            continue
        if name in files:
            if not isinstance(value, bytes):
                raise TypeError("a file from outside must be bytes")
            if len(value) > files[name].max_bytes(limits):
                raise too_large(name, files[name].max_bytes(limits))
        elif isinstance(value, bytes):
            value = value.decode(errors="replace")
        given[name] = value
    return kind(**given)


def json_fields(kind: type[Request], document: Mapping[str, object]) -> dict[str, object]:
    """A JSON object's members, ready for `from_fields`."""
    files = kind.file_fields()
    # JSON can hold lone surrogates, which no other transport can carry.
    fields = {
        name: value.encode(errors="replace") if isinstance(value, str) else value for name, value in document.items()
    }
    for name in files.keys() & fields.keys():
        value = fields[name]
        if files[name] is FileKind.HIERARCHY and isinstance(value, dict | list):
            fields[name] = hierarchy_bytes(value)
        elif not isinstance(value, bytes | None):
            types = "a string, an object or an array" if files[name] is FileKind.HIERARCHY else "a string"
            raise ScreentellError(Code.INVALID_REQUEST, f"The field {name} must be {types}.")
        elif files[name] is FileKind.SCREENSHOT and value:
            fields[name] = from_base64(value, name, Code.INVALID_IMAGE)
    return fields


def from_base64(text: bytes, name: str, code: Code) -> bytes:
    """Take either alphabet, with or without padding, line breaks or a data: prefix."""
    if text.startswith(b"data:"):
        text = text.partition(b",")[2]
    text = text.translate(_FROM_URL_SAFE, delete=b" \t\r\n").rstrip(b"=")
    text += b"=" * (-len(text) % 4)
    try:
        return base64.b64decode(text, validate=True)
    except binascii.Error:
        raise ScreentellError(code, f"The {name} is not valid base64. Send the file's content, not its path.") from None


def json_schema(kind: type[Request]) -> dict[str, Any]:
    """The request as a JSON object. It has no references, so that it can be set into any document."""
    schema = kind.model_json_schema()
    definitions, files, properties = schema.get("$defs", {}), kind.file_fields(), {}
    for name, field in schema["properties"].items():
        shape = _JSON_FILES[files[name]] if name in files else _inlined(field, definitions)
        properties[name] = {**shape, "description": field["description"]}
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _inlined(field: dict[str, Any], definitions: Mapping[str, Any]) -> dict[str, Any]:
    """An option's type and default. One that may be left out is shown as its own type."""
    shape = field.get("anyOf", [field])[0]
    shape = definitions[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape
    default = {} if field.get("default") is None else {"default": field["default"]}
    return {key: value for key, value in shape.items() if key not in ("title", "default")} | default


def load_json(body: bytes, limits: Options) -> object:
    """Parse a body that may hold hierarchies, within their limits."""
    check_json_size(body, limits)
    try:
        return json.loads(body, strict=False)
    except RecursionError:
        depth = limits.max_hierarchy_depth
        raise ScreentellError(Code.TOO_LARGE, f"The hierarchy is nested more than {depth} deep.") from None
    except ValueError:
        raise ScreentellError(Code.INVALID_REQUEST, "The body is not valid JSON.") from None


def check_json_size(body: bytes, limits: Options) -> None:
    """Parsed, a body of nothing but brackets takes 30 times its size."""
    if body.count(b"{") + body.count(b"[") > limits.max_hierarchy_nodes * JSON_CONTAINERS_PER_NODE:
        raise ScreentellError(Code.TOO_LARGE, f"The hierarchy has more than {limits.max_hierarchy_nodes:,} nodes.")
