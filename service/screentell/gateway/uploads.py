"""Bounds on a stream of bytes from a caller, whichever protocol brings it."""

import asyncio
import time
from collections.abc import AsyncIterable, AsyncIterator

from screentell.schema.errors import Code, ScreentellError

# Enough to refuse a playlist or a picture before it is stored. Whether a file decodes is for a worker to find.
_MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"free", b"skip", b"wide", b"pnot", b"styp", b"moof", b"uuid")
_MATROSKA, _GIF = b"\x1a\x45\xdf\xa3", b"GIF8"
_HEAD_BYTES = 8


def too_large(name: str, limit: int) -> ScreentellError:
    return ScreentellError(Code.TOO_LARGE, f"The {name} is over the limit of {limit:,} bytes.")


async def capped(chunks: AsyncIterable[bytes], name: str, limit: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise too_large(name, limit)
        yield chunk


async def timed(chunks: AsyncIterable[bytes], idle_s: float, total_s: float) -> AsyncIterator[bytes]:
    deadline = time.monotonic() + total_s
    iterator = aiter(chunks)
    while True:
        try:
            async with asyncio.timeout(min(idle_s, deadline - time.monotonic())):
                chunk = await anext(iterator)
        except StopAsyncIteration:
            return
        except TimeoutError:
            raise ScreentellError(Code.UPLOAD_TIMEOUT, "The upload stalled, or took too long.") from None
        yield chunk


async def video(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Pass a stream on if it starts like a recording."""
    head = b""
    while len(head) < _HEAD_BYTES and (chunk := await anext(chunks, None)) is not None:
        head += chunk
    if not head:
        raise ScreentellError(Code.MISSING_INPUT, "Send a recording, as the body or as the multipart field `video`.")
    if head[4:8] not in _MP4_BOXES and not head.startswith((_MATROSKA, _GIF)):
        raise ScreentellError(Code.INVALID_VIDEO, "The file is not an MP4, MOV, MKV, WebM or GIF recording.")
    yield head
    async for chunk in chunks:
        yield chunk
