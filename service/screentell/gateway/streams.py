"""Bounds on a stream of bytes from a caller, whichever protocol brings it."""

import asyncio
import io
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import asynccontextmanager

from screentell.schema import input_log, media
from screentell.schema.errors import Code, ScreentellError, invalid_video, too_large


async def joined(chunks: AsyncIterable[bytes]) -> bytes:
    """Unlike a list of chunks and its join, this never holds the bytes twice."""
    buffer = io.BytesIO()
    async for chunk in chunks:
        buffer.write(chunk)
    return buffer.getvalue()


class InputLogBuffer:
    """Collects the input log that may come beside a recording. `charge` is told of each piece's size."""

    def __init__(self, charge: Callable[[int], None]) -> None:
        self._charge = charge
        self.data = bytearray()

    def add(self, piece: bytes) -> None:
        if len(self.data) + len(piece) > input_log.MAX_BYTES:
            raise too_large("input log", input_log.MAX_BYTES)
        self._charge(len(piece))
        self.data += piece

    async def without_log(self, fields: AsyncIterable[tuple[str, bytes]]) -> AsyncIterator[bytes]:
        """The pieces of the field `video`. Those of `input_log`, before or after it, are kept here."""
        async for name, piece in fields:
            if name == "video":
                yield piece
            elif name == "input_log":
                self.add(piece)


async def capped(chunks: AsyncIterable[bytes], name: str, limit: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise too_large(name, limit)
        yield chunk


@asynccontextmanager
async def stall_timeout(seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise ScreentellError(Code.UPLOAD_TIMEOUT, "The upload stalled, or took too long.") from None


async def timed(chunks: AsyncIterable[bytes], idle_s: float, total_s: float) -> AsyncIterator[bytes]:
    deadline = time.monotonic() + total_s
    iterator = aiter(chunks)
    while True:
        async with stall_timeout(min(idle_s, deadline - time.monotonic())):
            chunk = await anext(iterator, None)
        if chunk is None:
            return
        yield chunk


async def video(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Pass a stream on if it starts like a recording. Whether it decodes is for a worker to find."""
    head, chunk = b"", None
    while len(head) < media.SIGNATURE_BYTES and (chunk := await anext(chunks, None)) is not None:
        head += chunk
    if not head:
        raise ScreentellError(Code.MISSING_INPUT, "Send a recording, as the body or as the multipart field `video`.")
    if media.is_still(head):
        raise invalid_video(media.STILL_PICTURE)
    if not media.video_format(head):
        raise invalid_video(f"The file is not an {media.VIDEO_FORMAT_NAMES} recording.")
    yield head
    del head, chunk  # Over gRPC, the first chunk can be large.
    async for chunk in chunks:
        yield chunk
