"""The gRPC shell."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast, get_args

import grpc
from google.protobuf.message import DecodeError, Message
from pydantic import BaseModel

from screentell.gateway import streams
from screentell.gateway.calls import Call
from screentell.gateway.narrations import rendering
from screentell.gateway.service import Service, shutting_down
from screentell.jobs.blobs import UPLOAD_MEMORY_BYTES
from screentell.schema import wire
from screentell.schema.changes import ChangesRequest
from screentell.schema.errors import Code, Problem, ScreentellError
from screentell.schema.renderings import Format
from screentell.schema.request import RequestT
from screentell.schema.summary import Elements, ScreenRequest, Summary
from screentell.v1 import screen_service_pb2 as pb

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["ScreenService"].full_name
_STREAM_WINDOW = 16  # Screens of one stream that are in flight together, and so can share a batch.

_M = TypeVar("_M", bound=Message)
_Context = grpc.aio.ServicerContext[Any, Any]
_Method = Callable[[Call, _Context], Awaitable[Message | None]]


@dataclass
class _StreamItem:
    id: str
    wants_changes: bool
    answer: asyncio.Task[Summary | Problem]


def _message(model: BaseModel, kind: type[_M]) -> _M:
    return kind(**model.model_dump(mode="json", exclude_none=True))


def _parse(raw: bytes, kind: type[_M]) -> _M:
    try:
        return kind.FromString(raw)
    except DecodeError:
        raise ScreentellError(Code.INVALID_REQUEST, f"The message is not a valid {kind.__name__}.") from None


def _fields(message: Message) -> dict[str, Any]:
    return {field.name: value for field, value in message.ListFields()}


class ScreenService:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._settings = service.settings

    def handler(self) -> grpc.GenericRpcHandler:
        """Every method is served as a stream of requests, which looks the same on the wire.

        For a unary method, gRPC would read the whole message before we could check the caller's key.
        """
        methods: dict[str, _Method] = {
            "Summarize": self._summarize,
            "SummarizeStream": self._summarize_stream,
            "Compare": self._compare,
            "CreateNarration": self._create_narration,
            "GetNarration": self._get_narration,
            "DeleteNarration": self._delete_narration,
            "WatchNarration": self._watch_narration,
        }
        handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {}
        for name, descriptor in pb.DESCRIPTOR.services_by_name["ScreenService"].methods_by_name.items():
            make = (
                grpc.stream_stream_rpc_method_handler
                if descriptor.server_streaming
                else grpc.stream_unary_rpc_method_handler
            )
            handlers[name] = make(self._authorized(methods[name]), None, lambda message: message.SerializeToString())
        return grpc.method_handlers_generic_handler(SERVICE_NAME, handlers)

    def _authorized(self, method: _Method) -> Callable[[object, _Context], Awaitable[Message | None]]:
        async def serve(_: object, context: _Context) -> Message | None:
            metadata = {key: value for key, value in context.invocation_metadata() or () if isinstance(value, str)}
            call = Call("grpc", metadata, method.__name__.removeprefix("_"))
            if (remaining_s := context.time_remaining()) is not None:
                call.deadline = time.monotonic() + remaining_s
            trailers = [("x-request-id", call.request_id)]
            context.set_trailing_metadata(trailers)
            result = await self._service.authorized(call, lambda call: method(call, context))
            if isinstance(result, Problem):
                trailers.append(("screentell-code", result.code.value))
                if result.code.retry_after_s:
                    trailers.append(("retry-after", str(result.code.retry_after_s)))
                await context.abort(grpc.StatusCode[result.code.grpc_status], result.detail, tuple(trailers))
            return result

        return serve

    async def _read(self, context: _Context, *, open_stream: bool = False) -> bytes | None:
        return await self._service.shedder.read(context.read, open_stream=open_stream)

    async def _only(self, call: Call, context: _Context, kind: type[_M]) -> _M:
        async with streams.stall_timeout(self._settings.request_timeout_s):
            raw = await self._read(context)
        if raw is None:
            raise ScreentellError(Code.INVALID_REQUEST, "The call has no message.")
        call.memory.charge(len(raw))
        return _parse(raw, kind)

    def _request(self, fields: dict[str, Any], kind: type[RequestT]) -> RequestT:
        return wire.from_fields(
            kind, {name: fields[name] for name in fields.keys() & kind.model_fields}, self._settings
        )

    async def _summarize(self, call: Call, context: _Context) -> pb.Summary:
        request = self._request(_fields(await self._only(call, context, pb.SummarizeRequest)), ScreenRequest)
        return _message((await self._service.screens.summarize(request, call)).result, pb.Summary)

    async def _compare(self, call: Call, context: _Context) -> pb.Changes:
        request = self._request(_fields(await self._only(call, context, pb.CompareRequest)), ChangesRequest)
        return _message((await self._service.screens.compare(request, call)).result, pb.Changes)

    async def _summarize_stream(self, call: Call, context: _Context) -> None:
        window = asyncio.Semaphore(_STREAM_WINDOW)
        items: asyncio.Queue[_StreamItem | None] = asyncio.Queue()
        previous: Summary | None = None

        async def read() -> None:
            for count in itertools.count():
                await window.acquire()
                if (raw := await self._read(context, open_stream=count > 0)) is None:
                    return
                items.put_nowait(self._start_item(call, raw))
                del raw  # The next read may wait for hours.

        reader = asyncio.create_task(read())
        reader.add_done_callback(lambda _: items.put_nowait(None))
        # A stream can stay open for hours. On a drain, answer what was read and send the caller elsewhere.
        drain = asyncio.create_task(self._service.draining.wait())
        drain.add_done_callback(lambda _: reader.cancel())
        try:
            while item := await items.get():
                response, previous = await self._respond(item, previous, call)
                await context.write(response)
                window.release()
            if reader.cancelled():
                raise shutting_down()
            reader.result()
        finally:
            drain.cancel()
            reader.cancel()
            while not items.empty():
                if item := items.get_nowait():
                    item.answer.cancel()

    def _start_item(self, stream: Call, raw: bytes) -> _StreamItem:
        """Each screen of a stream is a call of its own, which fails alone."""
        fields, size = _fields(_parse(raw, pb.SummarizeRequest)), len(raw)
        if fields.get("changes"):
            fields["elements"] = Elements.ALL

        async def summarize(call: Call) -> Summary:
            call.memory.charge(size)
            return (await self._service.screens.summarize(self._request(fields, ScreenRequest), call)).result

        answer = asyncio.create_task(self._service.authorized(stream.child("summarize"), summarize))
        return _StreamItem(fields.get("id", ""), fields.get("changes", False), answer)

    async def _respond(
        self, item: _StreamItem, previous: Summary | None, stream: Call
    ) -> tuple[pb.SummarizeStreamResponse, Summary | None]:
        """An item's response, and the screen to compare the next one with: the last that the caller was told of."""
        summary, changes = await item.answer, None
        if isinstance(summary, Problem):
            return pb.SummarizeStreamResponse(id=item.id, error=_message(summary, pb.Problem)), previous
        if item.wants_changes and previous:
            compare = partial(self._service.screens.compare_summaries, previous, summary)
            answer = await self._service.authorized(stream.child("compare"), compare)
            if isinstance(answer, Problem):
                return pb.SummarizeStreamResponse(id=item.id, error=_message(answer, pb.Problem)), previous
            changes = _message(answer.result, pb.Changes)
        response = pb.SummarizeStreamResponse(id=item.id, summary=_message(summary, pb.Summary), changes=changes)
        return response, summary if item.wants_changes else previous

    async def _create_narration(self, call: Call, context: _Context) -> pb.Job:
        log = streams.InputLogBuffer(call.memory.charge)

        async def messages() -> AsyncIterator[bytes]:
            open_stream = False
            while (raw := await self._read(context, open_stream=open_stream)) is not None:
                open_stream = True
                # A chunk is held until it is stored, and its size is the caller's choice.
                call.memory.charge(max(0, UPLOAD_MEMORY_BYTES + len(log.data) + len(raw) - call.memory.charged))
                message = _parse(raw, pb.CreateNarrationRequest)
                log.add(message.input_log)
                chunk = message.chunk
                del raw, message  # Each is another copy.
                yield chunk
            # gRPC ends the stream in the same way when the caller gives up. Half a recording must not become a job.
            await context.send_initial_metadata(())

        call.memory.charge(UPLOAD_MEMORY_BYTES)
        chunks = streams.timed(messages(), self._settings.upload_idle_timeout_s, self._settings.upload_timeout_s)
        job = await self._service.narrations.create(call.owner, chunks, call.headers.get("idempotency-key"), log=log)
        return _message(job, pb.Job)

    async def _get_narration(self, call: Call, context: _Context) -> pb.Job:
        request = await self._only(call, context, pb.GetNarrationRequest)
        output = request.format or "json"
        if output not in get_args(Format):
            raise ScreentellError(Code.INVALID_REQUEST, f"The format must be one of {', '.join(get_args(Format))}.")
        job = await self._service.narrations.get(call.owner, request.id)
        message = _message(job, pb.Job)
        if output != "json":
            message.rendering = rendering(job, cast(Format, output))
        return message

    async def _delete_narration(self, call: Call, context: _Context) -> pb.DeleteNarrationResponse:
        request = await self._only(call, context, pb.DeleteNarrationRequest)
        await self._service.narrations.delete(call.owner, request.id)
        return pb.DeleteNarrationResponse()

    async def _watch_narration(self, call: Call, context: _Context) -> None:
        request = await self._only(call, context, pb.WatchNarrationRequest)
        async for job in self._service.narrations.watch(call.owner, request.id):
            await context.write(_message(job, pb.Job))
            if job.ended:
                return
        raise shutting_down()
