"""Queues a request of any task, and stays with it until it is answered."""

import asyncio
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic

from screentell import tracing
from screentell.gateway.cache import Cache, cache_key
from screentell.gateway.calls import Call
from screentell.gateway.metrics import Metrics
from screentell.gateway.queue_limits import QueueLimits
from screentell.jobs.producer import Producer
from screentell.jobs.protocol import Envelope, Lane, Payload, Reply
from screentell.schema.common import ModelInfo
from screentell.schema.errors import Code, ScreentellError
from screentell.schema.options import MB
from screentell.schema.request import RequestT
from screentell.settings import Settings
from screentell.tasks import ResultT, Task


@dataclass(frozen=True)
class Answer(Generic[ResultT]):
    result: ResultT
    lane: Lane | None = None  # None if it came from the cache.
    queue_ms: float = 0

    @property
    def cached(self) -> bool:
        return self.lane is None


@dataclass
class _Pending:
    owner: str
    payload: Payload
    lane: Lane
    deadline: float
    reply: asyncio.Future[Reply] = field(default_factory=asyncio.Future)
    accepted: bool = False
    missed: bool = False


class Dispatcher:
    def __init__(self, settings: Settings, queue: Producer, metrics: Metrics) -> None:
        self._settings = settings
        self._queue = queue
        self._metrics = metrics
        self.cache = Cache(settings.cache_ttl_s)
        self._limits = QueueLimits(settings)
        self._pending: dict[str, _Pending] = {}
        self._removals: set[asyncio.Task[None]] = set()
        self.models: Sequence[ModelInfo] = ()  # One for each ready worker.

    async def run(self, task: Task[RequestT, ResultT], request: RequestT, call: Call) -> Answer[ResultT]:
        """Answer from the cache, as far as the call's Cache-Control allows, or else from a worker."""
        # While two versions run side by side, there is no telling which would answer.
        versions = {model.version for model in self.models}
        parts, key = request.to_parts(), None
        if self._settings.cache_ttl_s and len(versions) == 1 and call.writes_cache:
            key = await _key((call.owner, task.name, *versions), parts)
            if call.reads_cache:
                cached = self.cache.get(key)
                self._metrics.cache.labels("hit" if cached else "miss").inc()
                if cached:
                    return Answer(task.result.model_validate_json(cached))

        lane, queue_ms = task.lane(request), 0.0
        reply = await self._ask(task.name, parts, lane, call)
        if reply.wrong_lane:
            lane, queue_ms = Lane.OCR, reply.queue_ms
            reply = await self._ask(task.name, parts, lane, call)
        if reply.error:
            raise reply.error.error()
        self._limits.observe(lane, reply.work_ms / 1000)
        if key and reply.model_version in versions:
            self.cache.offer(key, reply.result)
        return Answer(task.result.model_validate_json(reply.result), lane, queue_ms + reply.queue_ms)

    async def _ask(self, task: str, parts: Mapping[str, bytes], lane: Lane, call: Call) -> Reply:
        # A call's time starts with its first job, and all its jobs share it.
        call.deadline = min(call.deadline, time.monotonic() + self._settings.request_timeout_s)
        envelope = Envelope(
            task=task, mailbox=self._queue.mailbox, request_id=call.request_id, traceparent=tracing.traceparent()
        )
        if self._settings.cache_ttl_s and call.reads_cache:
            envelope.owner = call.owner
        job = secrets.token_hex(16)
        pending = self._pending[job] = _Pending(call.owner, Payload(envelope, parts), lane, call.deadline)
        try:
            async with asyncio.timeout(call.deadline - time.monotonic()):
                await self._submit(job, pending, self._limits.limit(lane, len(self.models)))
                pending.accepted = True
                return await pending.reply
        except TimeoutError:
            self._abandon(job)
            cause = "" if self.models else " No screens worker is ready."
            raise ScreentellError(Code.DEADLINE_EXCEEDED, f"The request was not answered in time.{cause}") from None
        except asyncio.CancelledError:
            self._abandon(job)
            raise
        finally:
            del self._pending[job]

    async def _submit(self, job: str, pending: _Pending, limit: int | None) -> None:
        ttl_s = pending.deadline - time.monotonic()
        await self._queue.add_request(job, pending.lane, pending.owner, pending.payload, ttl_s, limit)

    def _abandon(self, job: str) -> None:
        """Take a job that nobody waits for out of the queue. Should this fail, its payload expires anyway."""

        async def remove() -> None:
            with suppress(ScreentellError):
                await self._queue.remove(job)

        removal = asyncio.create_task(remove())
        self._removals.add(removal)
        removal.add_done_callback(self._removals.discard)

    def deliver(self, reply: Reply) -> None:
        if (pending := self._pending.get(reply.job)) and not pending.reply.done():
            pending.reply.set_result(reply)

    async def expire_cache(self) -> None:
        """The cache drops entries only when it is used, and a result must not linger on an idle gateway."""
        self.cache.expire()

    async def resubmit_lost(self) -> None:
        """Queue again the jobs that Redis has lost while their callers wait."""
        accepted = [job for job, pending in self._pending.items() if pending.accepted]
        missing = await self._queue.missing(accepted)
        for job in accepted:
            if pending := self._pending.get(job):
                # A job that has just ended is missing too, with its reply on the way, so it takes two looks.
                lost = pending.missed and job in missing
                pending.missed = job in missing
                if lost and not pending.reply.done():
                    await self._submit(job, pending, limit=None)
                    pending.missed = False
                    self._metrics.resubmitted.inc()


async def _key(scope: Sequence[str], parts: Mapping[str, bytes]) -> bytes:
    if sum(map(len, parts.values())) > MB:
        return await asyncio.to_thread(cache_key, scope, parts)
    return cache_key(scope, parts)
