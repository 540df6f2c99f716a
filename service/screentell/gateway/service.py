"""The one core behind every protocol."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from opentelemetry.trace import SpanKind, StatusCode

from screentell import logs, tracebacks
from screentell.gateway.access import Access
from screentell.gateway.calls import Call
from screentell.gateway.dispatcher import Dispatcher
from screentell.gateway.memory import LoadShedder, MemoryBudget
from screentell.gateway.metrics import Metrics
from screentell.gateway.narrations import Narrations
from screentell.gateway.screens import Screens
from screentell.jobs.producer import Producer, QueueStats
from screentell.jobs.protocol import Lane, Reply
from screentell.schema.errors import Code, Problem, ScreentellError, SetupError
from screentell.settings import Settings
from screentell.tracing import Tracing

log = logging.getLogger(__name__)

_T = TypeVar("_T")

_TICK_S = 0.25
_STORE_CHECK_S = 2
_SERVER_FAULTS = (Code.INTERNAL, Code.WORKER_CRASHED, Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED)


def shutting_down() -> ScreentellError:
    """What ends a call that could outlast a drain."""
    return ScreentellError(Code.UNAVAILABLE, "The gateway is shutting down. Call again to go on.")


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.access = Access(settings)
        self.metrics = Metrics()
        self.draining = asyncio.Event()
        self._memory = MemoryBudget(settings)
        self.shedder = LoadShedder(self._memory)
        self._tracing = Tracing(settings, "gateway")
        self._queue = Producer(settings)
        self.dispatcher = Dispatcher(settings, self._queue, self.metrics)
        self.screens = Screens(settings, self.dispatcher, self.metrics)
        self.narrations = Narrations(settings, self._queue, self.draining)
        self.stats: QueueStats | None = None  # None while Redis cannot be used.
        self._polled = False
        self._sweep_failed = False
        self._store_writable = True
        self.metrics.store_up.set_function(lambda: self._store_writable and not self._sweep_failed)

    def why_not_ready(self, *, need_worker: bool = True) -> str | None:
        if self.draining.is_set():
            return "The gateway is shutting down."
        if self.stats is None:
            return "Redis cannot be reached."
        if need_worker and not self.stats.models("screens"):
            return "No screens worker is ready."
        return None

    async def authorized(self, call: Call, handler: Callable[[Call], Awaitable[_T]]) -> _T | Problem:
        """The way in for every protocol: check the key, open a memory account, run the handler, map its errors."""
        with self._observed(call):
            try:
                call.owner = self.access.owner(call.headers.get("authorization"))
                with self._memory.account(call.owner) as call.memory:
                    return await handler(call)
            except Exception as error:
                return call.fail(error)
            except asyncio.CancelledError as error:
                call.outcome = "cancelled"
                tracebacks.release(error)
                raise

    @contextmanager
    def _observed(self, call: Call) -> Iterator[None]:
        """Give a call its span, its line in the log and its count."""
        token = logs.request_id.set(call.request_id)
        started = time.monotonic()
        with self._tracing.span(call.protocol, call.headers.get("traceparent"), SpanKind.SERVER) as span:
            try:
                yield
            finally:
                fields = {"protocol": call.protocol, "operation": call.operation, "outcome": str(call.outcome)}
                self.metrics.requests.labels(*fields.values()).inc()
                log.info("call", extra={**fields, "ms": round((time.monotonic() - started) * 1000, 1)})
                span.update_name(call.operation)
                span.set_attributes({"screentell.request_id": call.request_id, "screentell.outcome": fields["outcome"]})
                if call.outcome in _SERVER_FAULTS:
                    span.set_status(StatusCode.ERROR)
                logs.request_id.reset(token)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keep the background work going. Redis need not be up: the gateway is then live, and not ready."""
        await self._poll_queue()
        periodic = (
            (self._listen, 0),
            (self._poll_queue, _TICK_S),
            (self.dispatcher.resubmit_lost, _TICK_S),
            (self.dispatcher.expire_cache, _TICK_S),
            (self.shedder.watch, 0),
            (self._check_store, _STORE_CHECK_S),
            (self._sweep, 4 * _TICK_S),
        )
        tasks = [asyncio.create_task(_repeat(*step)) for step in periodic]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=2)
            await self._queue.close()

    async def _listen(self) -> None:
        for message in await self._queue.receive():
            if isinstance(message, Reply):
                self.dispatcher.deliver(message)
            else:
                self.metrics.narrations.labels(message.outcome).inc()
                self.metrics.narration_timings.observe(Lane.RECORDINGS, message.timings_ms)

    async def _poll_queue(self) -> None:
        was_ready = self.why_not_ready() is None
        try:
            if self.stats is None:
                await self._queue.check_server()
            self.stats = await self._queue.stats()
        except ScreentellError as error:
            if self.stats or not self._polled:
                log.warning("Redis is unavailable; retrying", extra={"reason": type(error.__cause__).__name__})
            self.stats = None
        self._polled = True
        self.dispatcher.models = self.stats.models("screens") if self.stats else ()
        if not was_ready and self.why_not_ready() is None:
            log.info("ready")

    async def _sweep(self) -> None:
        # A sweep that failed may have left jobs out of the queue, so it does not wait for the next interval.
        if await self._queue.claim_sweep() or self._sweep_failed:
            try:
                await self.narrations.sweep()
                await self._queue.prune_consumers()
            except Exception:
                self._sweep_failed = True
                raise
            self._sweep_failed = False

    async def _check_store(self) -> None:
        try:
            await self.narrations.check_store()
        except ScreentellError as error:
            if self._store_writable:
                log.warning("the store cannot take recordings", extra={"reason": error.message})
            self._store_writable = False
        else:
            self._store_writable = True


async def _repeat(step: Callable[[], Awaitable[None]], pause_s: float) -> None:
    while True:
        try:
            await step()
        except ScreentellError:
            await asyncio.sleep(_TICK_S)  # Redis or the store is down, which is logged where it is found.
        except SetupError as error:
            log.error(str(error))
            await asyncio.sleep(10)
        except Exception:
            log.exception("a background task failed")
            await asyncio.sleep(1)
        await asyncio.sleep(pause_s)
