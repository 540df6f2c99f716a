"""The gateway's end of the queue."""

import math
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import OutOfMemoryError, RedisError

from screentell.jobs import protocol
from screentell.jobs.protocol import Lane, Payload, Reply, Report, WorkerInfo, WorkerKind, job_key, payload_key, script
from screentell.schema.common import ModelInfo
from screentell.schema.errors import Code, ScreentellError
from screentell.schema.options import MB
from screentell.settings import Settings

_BULK_BYTES = 2 * MB

QUEUE_FULL = "The queue is full. Try again shortly."
SHARE_USED = "This API key has used its share of the queue. Try again when some of its jobs have ended."


@dataclass(frozen=True)
class Depth:
    waiting: int
    running: int
    oldest_s: float


@dataclass(frozen=True)
class QueueStats:
    workers: list[WorkerInfo]
    lanes: dict[Lane, Depth]

    def models(self, kind: WorkerKind) -> list[ModelInfo]:
        """The model of each ready worker of a kind."""
        return [worker.model for worker in self.workers if worker.kind == kind]


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except OutOfMemoryError as error:
        raise ScreentellError(Code.UNAVAILABLE, "The queue is out of memory. Try again shortly.") from error
    except (RedisError, OSError) as error:
        raise ScreentellError(Code.UNAVAILABLE, "The queue cannot be reached. Try again shortly.") from error


class Producer:
    """Every method raises ScreentellError(UNAVAILABLE) when Redis fails."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # One retry replaces a connection that a restart has closed. It cannot queue a job twice, as jobs have names.
        retry = Retry(NoBackoff(), 1, supported_errors=(RedisConnectionError,))
        options = protocol.connection_options(settings)
        self._redis = Redis.from_pool(BlockingConnectionPool.from_url(**options, retry=retry, timeout=2))
        # A gateway that is busy copying large payloads is late for every step of sending one, through no fault of
        # Redis. So only the call's own deadline ends the wait for a free connection, a new one, or a write.
        waits = ("timeout", "socket_connect_timeout", "socket_timeout")
        patient: dict[str, Any] = options | dict.fromkeys(waits, settings.request_timeout_s)
        self._bulk = Redis.from_pool(BlockingConnectionPool.from_url(**patient, retry=retry))
        self.mailbox = f"{protocol.PREFIX}:mailbox:{secrets.token_hex(8)}"

    async def close(self) -> None:
        await self._redis.aclose()
        await self._bulk.aclose()

    async def _call(self, *command: Any) -> Any:
        with _reachable():
            return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]

    async def check_server(self) -> None:
        protocol.check_server(str((await self._call("INFO", "server"))["redis_version"]))

    async def add_request(
        self, job: str, lane: Lane, owner: str, payload: Payload, ttl_s: float, limit: int | None
    ) -> None:
        """Queue a request, unless its lane holds `limit` jobs. None is for one that was accepted before."""
        size = sum(map(len, payload.parts.values()))
        limits: tuple[int, ...] = ()
        if limit is not None:
            settings = self._settings
            key_bytes = max(settings.key_limit(settings.max_queued_bytes), settings.max_screen_bytes)
            limits = (limit, settings.key_limit(limit), settings.max_queued_bytes, key_bytes)
        # A transaction, not arguments to the script, so that the bytes are never copied into Lua.
        with _reachable():
            pipeline = (self._bulk if size > _BULK_BYTES else self._redis).pipeline(transaction=True)
            pipeline.hset(payload_key(job), mapping=payload.to_hash())
            pipeline.pexpire(payload_key(job), max(1, math.ceil(ttl_s * 1000)))
            pipeline.execute_command(*script("admit", job, lane, owner, size, *limits))
            verdict = (await pipeline.execute())[-1]
        if verdict != b"queued":
            raise ScreentellError(Code.OVERLOADED, QUEUE_FULL if verdict == b"full" else SHARE_USED)

    async def add_recording(self, job: str, owner: str) -> None:
        """Queue a recording that is in the store. Doing so twice is harmless."""
        await self._call(*script("admit", job, Lane.RECORDINGS, owner, 0))

    async def recordings_held(self, owner: str) -> tuple[int, int]:
        """How many recordings are waiting or running: in all, and for this owner."""
        with _reachable():
            pipeline = self._redis.pipeline(transaction=False)
            pipeline.set(f"{protocol.PREFIX}:probe", "", px=1)  # Fails if Redis is full, and could not take the job.
            pipeline.xlen(Lane.RECORDINGS.stream)
            pipeline.hget(protocol.USAGE, f"{Lane.RECORDINGS}:{owner}")
            _, total, own = await pipeline.execute()
        return total, int(own or 0)

    async def remove(self, job: str) -> None:
        """Drop a job and its payload. A worker that is running it finds out at its next heartbeat."""
        await self._call(*script("remove", job))

    async def missing(self, jobs: Sequence[str]) -> set[str]:
        with _reachable():
            pipeline = self._redis.pipeline(transaction=False)
            for job in jobs:
                pipeline.exists(job_key(job))
            return {job for job, found in zip(jobs, await pipeline.execute(), strict=True) if not found}

    async def progress(self, job: str) -> tuple[bool, float] | None:
        """Whether a worker has the job, and how far it has got. None if it is not in the queue."""
        lane, token, progress = await self._call("HMGET", job_key(job), "lane", "token", "progress")
        return (token is not None, float(progress or 0)) if lane else None

    async def receive(self) -> Sequence[Reply | Report]:
        """Wait briefly for this gateway's replies, or for reports. One listener serves every request."""
        keys = (protocol.REPORTS, self.mailbox)
        popped = await self._call("BLMPOP", protocol.BLOCK_S, len(keys), *keys, "LEFT", "COUNT", 256)
        if not popped:
            return []
        key, messages = popped
        kind = Reply if key.decode() == self.mailbox else Report
        return [kind.model_validate_json(message) for message in messages]

    async def stats(self) -> QueueStats:
        workers, lanes = await self._call(*script("stats"))
        return QueueStats(
            [WorkerInfo.model_validate_json(worker) for worker in workers],
            {Lane(lane.decode()): Depth(length - taken, taken, age / 1000) for lane, length, taken, age in lanes},
        )

    async def claim_sweep(self) -> bool:
        """True for one gateway in each interval, and at once after Redis has been emptied, as the lock goes too."""
        interval_ms = math.ceil(self._settings.sweep_interval_s * 1000)
        return bool(await self._call("SET", protocol.SWEEP_LOCK, 1, "NX", "PX", interval_ms))

    async def prune_consumers(self) -> None:
        await self._call(*script("prune_consumers"))
