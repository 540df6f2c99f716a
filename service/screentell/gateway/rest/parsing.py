"""Reading a request from an HTTP body: multipart, JSON, or one bare file."""

import asyncio
import codecs
import io
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor

from starlette.requests import Request as HttpRequest

from screentell.gateway import streams
from screentell.gateway.memory import Account
from screentell.gateway.rest import multipart
from screentell.schema import media, wire
from screentell.schema.errors import Code, ScreentellError, too_large
from screentell.schema.options import MB
from screentell.schema.request import FileKind, Request, RequestT
from screentell.settings import Settings

# Parsing holds several copies of a body, so large ones take turns.
_LARGE_BODIES = ThreadPoolExecutor(1, "parser")
# Beside a long body, its connection holds the last chunk and the next few reads, of 256 KB each.
_BUFFER_BYTES = 768 * 1024
# JSON is joined, decoded and unescaped, so it needs this much more room for copies than multipart does.
_WHOLE_BODY_COST = 1.4


def declared_length(http: HttpRequest) -> int:
    return int(http.headers.get("content-length", 0))


def is_multipart(http: HttpRequest) -> bool:
    return http.headers.get("content-type", "").lower().startswith("multipart/form-data")


def max_body_bytes(kind: type[Request], settings: Settings) -> int:
    """Base64 adds a third and line breaks, and JSON's escapes can double a hierarchy."""
    growth = {FileKind.SCREENSHOT: 1.5, FileKind.HIERARCHY: 2}
    return MB + sum(int(file.max_bytes(settings) * growth[file]) for file in kind.file_fields().values())


async def body_chunks(http: HttpRequest, limit: int, settings: Settings) -> AsyncIterator[bytes]:
    """The body within its limits of size and time, charged to the call as it arrives."""
    if declared_length(http) > limit:
        raise too_large("request", limit)
    stream = streams.timed(http.stream(), settings.upload_idle_timeout_s, settings.request_timeout_s)
    memory: Account = http.state.call.memory
    memory.expected = round(declared_length(http) * (1 if is_multipart(http) else _WHOLE_BODY_COST))
    uncharged_buffers = _BUFFER_BYTES
    async for chunk in streams.capped(stream, "request", limit):
        buffers = min(len(chunk), uncharged_buffers)
        uncharged_buffers -= buffers
        memory.charge(len(chunk) + buffers)
        yield chunk


async def read_request(http: HttpRequest, kind: type[RequestT], settings: Settings) -> RequestT:
    chunks = body_chunks(http, max_body_bytes(kind, settings), settings)
    content_type = http.headers.get("content-type", "")
    fields: Mapping[str, object]
    if is_multipart(http):
        # Growing in place, a field is never in memory twice.
        parts: defaultdict[str, io.BytesIO] = defaultdict(io.BytesIO)
        async for name, piece in multipart.pieces(content_type, chunks):
            parts[name].write(piece)
        fields = {name: part.getvalue() for name, part in parts.items()}
    else:
        arguments = (await streams.joined(chunks), content_type.lower(), kind, settings)
        if len(arguments[0]) > MB:
            fields = await asyncio.get_running_loop().run_in_executor(_LARGE_BODIES, _from_body, *arguments)
        else:
            fields = _from_body(*arguments)
    in_query = {name: value for name, value in http.query_params.items() if name in kind.option_fields()}
    return wire.from_fields(kind, {**in_query, **fields}, settings)


def _from_body(body: bytes, content_type: str, kind: type[Request], settings: Settings) -> Mapping[str, object]:
    """Go by the bytes, since `curl -d` calls everything a form and `fetch` calls everything text."""
    if not body:
        return {}
    if media.image_format(body) or content_type.startswith("image/"):
        return {"screenshot": body}
    encoding = "utf-16" if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    start = body[:256].decode(encoding, "replace").lstrip()
    if start.startswith("<"):
        return {"hierarchy": body}
    if not start.startswith("{") and "json" not in content_type:
        raise ScreentellError(Code.UNSUPPORTED_MEDIA_TYPE, "Send multipart/form-data or application/json.")
    document = wire.load_json(body, settings)
    if not isinstance(document, dict):
        raise ScreentellError(Code.INVALID_REQUEST, "The JSON body must be an object.")
    return wire.json_fields(kind, document)
