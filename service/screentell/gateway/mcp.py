"""The MCP shell: Streamable HTTP at /mcp. It keeps no sessions, so any gateway can answer any request."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from pathlib import Path

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from screentell.gateway import streams
from screentell.gateway.calls import Call
from screentell.gateway.rest import parsing
from screentell.gateway.rest.middleware import while_connected
from screentell.gateway.service import Service, shutting_down
from screentell.jobs.blobs import UPLOAD_MEMORY_BYTES
from screentell.mcp.server import Context, create_server
from screentell.mcp.tools import Backend, OnProgress, Tools
from screentell.schema import wire
from screentell.schema.changes import Changes, ChangesRequest
from screentell.schema.errors import ScreentellError
from screentell.schema.narration import Narration
from screentell.schema.summary import ScreenRequest, Summary

_EXTRA_COPIES = 3  # The SDK holds a body twice as bytes and once as text, and a tool decodes it.


class _ServiceBackend:
    def __init__(self, service: Service, call: Call) -> None:
        self._service = service
        self._call = call

    async def summarize(self, request: ScreenRequest) -> Summary:
        self._call.operation = "summarize"
        return (await self._service.screens.summarize(request, self._call)).result

    async def compare(self, request: ChangesRequest) -> Changes:
        self._call.operation = "compare"
        return (await self._service.screens.compare(request, self._call)).result

    async def narrate(self, video: Path | bytes, on_progress: OnProgress) -> Narration:
        """Make a job, wait for it, and erase it. A plain JSON response has no room for progress."""
        assert isinstance(video, bytes)
        self._call.operation = "narrate"
        self._call.memory.charge(min(len(video), UPLOAD_MEMORY_BYTES))
        narrations, owner = self._service.narrations, self._call.owner

        async def chunks() -> AsyncIterator[bytes]:
            yield video

        job = await narrations.create(owner, chunks(), None, len(video))
        try:
            async for latest in narrations.watch(owner, job.id):
                if latest.ended:
                    return latest.narration()
            raise shutting_down()
        finally:
            with suppress(ScreentellError):  # The job expires anyway.
                await asyncio.shield(narrations.delete(owner, job.id))


class McpEndpoint:
    """An ASGI app. Like any route, it is reached only through the middleware that checks keys and origins."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._max_bytes = parsing.max_body_bytes(ChangesRequest, service.settings)
        server = create_server(Tools(service.settings, local_files=False), self._backend)
        self._manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=self._max_bytes
        )

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._manager.run()

    @contextmanager
    def _backend(self, context: Context) -> Iterator[Backend]:
        assert isinstance(context.request, Request)
        call: Call = context.request.state.call
        try:
            yield _ServiceBackend(self._service, call)
        except Exception as error:
            raise call.fail(error).error() from None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        http, settings = Request(scope, receive), self._service.settings
        call: Call = http.state.call
        call.protocol, call.operation = "mcp", "protocol"
        # The body is read here, so that it meets the same limits as any other.
        body = await streams.joined(parsing.body_chunks(http, self._max_bytes, settings))
        wire.check_json_size(body, settings)
        call.memory.charge(_EXTRA_COPIES * len(body))
        incoming: asyncio.Queue[Message] = asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": body, "more_body": True})
        incoming.put_nowait({"type": "http.request"})  # The SDK keeps the last message, beside its own copies.
        del body
        # The response is held back, since the server reports a finished one as a hang-up.
        outgoing: asyncio.Queue[Message] = asyncio.Queue()
        await while_connected(receive, self._manager.handle_request(scope, incoming.get, outgoing.put))
        while not outgoing.empty():
            await send(outgoing.get_nowait())
