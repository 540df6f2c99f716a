"""`screentell mcp`: the MCP tools on stdio, over models in this process or a service."""

import argparse
import asyncio
import io
import threading
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mcp.server.stdio import stdio_server

from screentell.client import AsyncClient
from screentell.mcp.server import Context, create_server
from screentell.mcp.tools import Backend, OnProgress, Tools
from screentell.schema.changes import Changes, ChangesRequest
from screentell.schema.errors import Code, ScreentellError, SetupError
from screentell.schema.narration import Narration
from screentell.schema.summary import ScreenRequest, Summary
from screentell.settings import Settings

if TYPE_CHECKING:
    from screentell import Narrator, RecentLines, Runtime, Summarizer


class _LocalBackend:
    """Each model is loaded when first needed, so that a client's handshake does not wait for any."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _runtime(self) -> "Runtime":
        from screentell import Runtime

        return Runtime(self._settings)

    @cached_property
    def _summarizer(self) -> "Summarizer":
        from screentell import Summarizer

        summarizer = Summarizer(self._runtime)
        summarizer.warm_up()
        return summarizer

    @cached_property
    def _recent(self) -> "RecentLines":
        from screentell import RecentLines

        return RecentLines(self._settings.cache_ttl_s)

    @cached_property
    def _narrator(self) -> "Narrator":
        from screentell import Narrator

        return Narrator(self._runtime)

    async def summarize(self, request: ScreenRequest) -> Summary:
        return await asyncio.to_thread(lambda: self._summarizer.summarize(request, recent=self._recent))

    async def compare(self, request: ChangesRequest) -> Changes:
        return await asyncio.to_thread(
            lambda: self._summarizer.compare(request.before, request.after, recent=self._recent)
        )

    async def narrate(self, video: Path | bytes, on_progress: OnProgress) -> Narration:
        given_up = threading.Event()

        def report(progress: float) -> None:
            if given_up.is_set():
                raise InterruptedError
            on_progress(progress)

        def narrate() -> Narration:
            with video.open("rb") if isinstance(video, Path) else io.BytesIO(video) as file:
                return self._narrator.narrate(file, on_progress=report)

        try:
            return await asyncio.to_thread(narrate)
        finally:
            given_up.set()  # Cancelling the call does not stop its thread.


class _RemoteBackend:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client

    async def summarize(self, request: ScreenRequest) -> Summary:
        return await self._client.summarize(**dict(request))

    async def compare(self, request: ChangesRequest) -> Changes:
        return await self._client.compare(request.before, request.after)

    async def narrate(self, video: Path | bytes, on_progress: OnProgress) -> Narration:
        return await self._client.narrate(video, on_progress)


async def _serve(arguments: argparse.Namespace, settings: Settings) -> None:
    @contextmanager
    def backend_for(_: Context) -> Iterator[Backend]:
        """The caller is on this machine, and is the one to mend a file's permissions or a setting."""
        try:
            yield backend
        except OSError as error:
            raise ScreentellError(Code.INVALID_REQUEST, f"A file cannot be read: {error.strerror}.") from None
        except SetupError as error:
            raise ScreentellError(Code.UNAVAILABLE, str(error)) from None

    async with AsyncExitStack() as stack:
        backend: Backend = _LocalBackend(settings)
        if arguments.url:
            client = AsyncClient(arguments.url, arguments.api_key, retries=3)
            backend = _RemoteBackend(await stack.enter_async_context(client))
        server = create_server(Tools(settings, local_files=True), backend_for)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


def serve_mcp(arguments: argparse.Namespace, settings: Settings) -> None:
    asyncio.run(_serve(arguments, settings))
