"""The one core behind both protocols."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

from opentelemetry.trace import SpanKind, StatusCode

from screentell import logs
from screentell.gateway.access import Access
from screentell.gateway.budget import Budget
from screentell.gateway.metrics import Metrics
from screentell.gateway.narrations import Narrations
from screentell.gateway.summaries import Summaries
from screentell.jobs.producer import Producer, Survey
from screentell.jobs.protocol import Lane, Reply
from screentell.schema.errors import Code, Problem, ScreentellError, SetupError
from screentell.settings import Settings
from screentell.tracing import Tracing

log = logging.getLogger(__name__)

_TICK_S = 0.25
_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_SERVER_FAULTS = (Code.INTERNAL, Code.WORKER_CRASHED, Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED)


@dataclass
class Call:
    """One call on either protocol."""

    request_id: str
    operation: str = "unknown"
    outcome: str = "ok"

    def fail(self, error: Exception) -> Problem:
        if not isinstance(error, ScreentellError):
            log.error("a call failed", exc_info=error)
        problem = Problem.of(error)
        self.outcome = problem.code
        return problem


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.access = Access(settings)
        self.budget = Budget(settings)
        self.metrics = Metrics()
        self.draining = asyncio.Event()
        self._tracing = Tracing(settings, "gateway")
        self._queue = Producer(settings)
        self.summaries = Summaries(settings, self._queue, self.metrics)
        self.narrations = Narrations(settings, self._queue, self.draining)
        self.survey: Survey | None = None  # None while Redis cannot be used.
        self._surveyed = False
        self._sweep_failed = False

    def why_not_ready(self, *, need_worker: bool = True) -> str | None:
        if self.draining.is_set():
            return "The gateway is shutting down."
        if self.survey is None:
            return "Redis cannot be reached."
        if need_worker and not self.survey.models("screens"):
            return "No screens worker is ready."
        return None

    @contextmanager
    def call(self, protocol: str, headers: Mapping[str, str]) -> Iterator[Call]:
        """Give a call its request id, its span, its line in the log and its count."""
        offered = headers.get("x-request-id", "")
        call = Call(offered if _REQUEST_ID.fullmatch(offered) else secrets.token_hex(8))
        token = logs.request_id.set(call.request_id)
        started = time.monotonic()
        with self._tracing.span(protocol, headers.get("traceparent"), SpanKind.SERVER) as span:
            try:
                yield call
            except asyncio.CancelledError:
                call.outcome = "cancelled"
                raise
            finally:
                fields = {"protocol": protocol, "operation": call.operation, "outcome": str(call.outcome)}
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
        await self._survey()
        chores = (
            (self._listen, 0),
            (self._survey, _TICK_S),
            (self.summaries.tend, _TICK_S),
            (self._sweep, 4 * _TICK_S),
        )
        tasks = [asyncio.create_task(_repeat(*chore)) for chore in chores]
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
                self.summaries.deliver(message)
            else:
                self.metrics.narrations.labels(message.outcome).inc()
                self.metrics.narration_timings.observe(Lane.RECORDINGS, message.timings_ms)

    async def _survey(self) -> None:
        was_ready = self.why_not_ready() is None
        try:
            if self.survey is None:
                await self._queue.check_server()
            self.survey = await self._queue.survey()
        except ScreentellError as error:
            if self.survey or not self._surveyed:
                log.warning("Redis is unavailable; retrying", extra={"reason": type(error.__cause__).__name__})
            self.survey = None
        self._surveyed = True
        self.summaries.models = self.survey.models("screens") if self.survey else ()
        if not was_ready and self.why_not_ready() is None:
            log.info("ready")

    async def _sweep(self) -> None:
        # A sweep that failed may have left jobs out of the queue, so it does not wait for the next interval.
        if await self._queue.claim_sweep() or self._sweep_failed:
            self._sweep_failed = True
            try:
                await self.narrations.sweep()
                await self._queue.tidy()
                self._sweep_failed = False
            finally:
                self.metrics.store_up.set(not self._sweep_failed)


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
