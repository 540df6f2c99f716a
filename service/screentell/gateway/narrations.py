"""Narrations: store a recording, queue it, and report on its job."""

import asyncio
import hashlib
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from screentell import logs, tracing
from screentell.gateway import streams
from screentell.jobs.producer import QUEUE_FULL, SHARE_USED, Producer
from screentell.jobs.store import JobStore, Record
from screentell.schema import input_log
from screentell.schema.errors import Code, ScreentellError, too_large
from screentell.schema.job import Job, Status
from screentell.schema.options import MB
from screentell.schema.renderings import Format, render
from screentell.settings import Settings

_WATCH_POLL_S = 0.25
_WATCH_REPEAT_S = 15  # An unchanged job is sent again this often, so that proxies keep the stream open.
_ROOM_CHECK_BYTES = 32 * MB


def rendering(job: Job, output: Format) -> str:
    if job.result is None:
        why = f" {job.error.detail}" if job.error else ""
        raise ScreentellError(Code.NO_RESULT, f"The job has no result: its status is {job.status}.{why}")
    return render(job.result, output)


class Narrations:
    def __init__(self, settings: Settings, queue: Producer, draining: asyncio.Event) -> None:
        self._settings = settings
        self._queue = queue
        self._store = JobStore(settings)
        self._draining = draining
        self._uploading: Counter[str] = Counter()

    async def create(
        self,
        owner: str,
        chunks: AsyncIterable[bytes],
        idempotency_key: str | None,
        size: int = 0,
        log: streams.InputLogBuffer | None = None,
    ) -> Job:
        """Accept a recording. Once this returns, the job cannot be lost.

        `size` is its length, if known. `log` must be complete when `chunks` ends.
        """
        if size > self._settings.max_recording_bytes:
            raise too_large("recording", self._settings.max_recording_bytes)
        digest = hashlib.sha256()

        async def checked() -> AsyncIterator[bytes]:
            unchecked = 0
            async for chunk in streams.video(streams.capped(chunks, "recording", self._settings.max_recording_bytes)):
                digest.update(chunk)
                unchecked += len(chunk)
                if unchecked > _ROOM_CHECK_BYTES:
                    await asyncio.to_thread(self._store.check_room, unchecked)
                    unchecked = 0
                yield chunk
            # Still within the upload, so that a refusal leaves nothing stored.
            if log and log.data:
                digest.update(b"input log" + await asyncio.to_thread(input_log.load, bytes(log.data)))

        job_id = secrets.token_hex(16)
        if idempotency_key:
            job_id = hashlib.sha256(f"{owner} {idempotency_key}".encode()).hexdigest()[:32]
            if earlier := await asyncio.to_thread(self._store.record, job_id):
                async for _ in checked():
                    pass
                return await self._replay(earlier, digest.hexdigest())

        await asyncio.to_thread(self._store.check_room, size)
        with self._reserve_slot(owner, *await self._queue.recordings_held(owner)):
            name = f"{job_id}.{secrets.token_hex(8)}"
            await self._store.upload(name, checked())
            if log and log.data:
                await asyncio.to_thread(self._store.save_input_log, name, bytes(log.data))
            record = Record(
                name=name,
                owner=owner,
                sha256=digest.hexdigest(),
                has_input_log=bool(log and log.data),
                created_at=time.time(),
                request_id=logs.request_id.get(),
                traceparent=tracing.traceparent(),
            )
            if not await asyncio.to_thread(self._store.commit, record):
                return await self._replay(await self._record(owner, job_id), record.sha256)
            with suppress(ScreentellError):  # The job is safe in the store, and the next sweep queues it.
                await self._queue.add_recording(name, owner)
        return Job(id=job_id, status=Status.QUEUED)

    @contextmanager
    def _reserve_slot(self, owner: str, queued: int, queued_by_owner: int) -> Iterator[None]:
        """Hold a place in the queue during an upload, so that a refusal comes before the bytes and not after."""
        limit = self._settings.max_queued_recordings
        if queued + self._uploading.total() >= limit:
            raise ScreentellError(Code.OVERLOADED, QUEUE_FULL)
        if queued_by_owner + self._uploading[owner] >= self._settings.key_limit(limit):
            raise ScreentellError(Code.OVERLOADED, SHARE_USED)
        self._uploading[owner] += 1
        try:
            yield
        finally:
            self._uploading[owner] -= 1

    async def _replay(self, record: Record, sha256: str) -> Job:
        if record.sha256 != sha256:
            raise ScreentellError(Code.IDEMPOTENCY_CONFLICT, "This idempotency key was used for another recording.")
        return await self._job(record)

    async def get(self, owner: str, job_id: str) -> Job:
        return await self._job(await self._record(owner, job_id))

    async def delete(self, owner: str, job_id: str) -> None:
        record = await self._record(owner, job_id)
        await asyncio.to_thread(self._store.erase, record)
        with suppress(ScreentellError):  # A worker drops a job that has no record.
            await self._queue.remove(record.name)

    async def watch(self, owner: str, job_id: str) -> AsyncIterator[Job]:
        """The job now and at each change, until it ends or this gateway drains."""
        record = await self._record(owner, job_id)
        job = await self._job(record)
        yield job
        sent_at = time.monotonic()
        while not job.ended and not self._draining.is_set():
            await asyncio.sleep(_WATCH_POLL_S)
            due = time.monotonic() - sent_at > _WATCH_REPEAT_S
            # Redis is enough while the job is in it, which spares the store.
            latest = None if due else await self._in_queue(record)
            if latest is None:
                latest = await self._job(record)
                if not latest.ended and not await asyncio.to_thread(self._store.record_named, record.name):
                    latest.status = Status.CANCELLED
            latest.progress = max(latest.progress, job.progress)
            if latest != job or due:
                job, sent_at = latest, time.monotonic()
                yield job

    async def sweep(self) -> None:
        """Tidy the store, and queue any unfinished job that Redis does not have."""
        unfinished, expired = await asyncio.to_thread(self._store.sweep)
        for record in expired:
            await self._queue.remove(record.name)
        for record in unfinished:
            await self._queue.add_recording(record.name, record.owner)

    async def check_store(self) -> None:
        """Raises ScreentellError if the store could not take a recording now."""
        await asyncio.to_thread(self._store.check_writable)

    async def _record(self, owner: str, job_id: str) -> Record:
        record = await asyncio.to_thread(self._store.record, job_id)
        # Another key's job looks the same as no job.
        if record is None or record.owner != owner:
            raise ScreentellError(Code.NOT_FOUND, "There is no such job. It may have expired or been deleted.")
        return record

    async def _job(self, record: Record) -> Job:
        # A worker stores the outcome before it leaves the queue. Looking in the other order, we cannot miss both.
        unfinished = await self._in_queue(record) or Job(id=record.id, status=Status.QUEUED)
        outcome = await asyncio.to_thread(self._store.outcome, record)
        if outcome is None:
            return unfinished
        if outcome.error:
            return Job(id=record.id, status=Status.FAILED, error=outcome.error)
        return Job(id=record.id, status=Status.SUCCEEDED, progress=1, result=outcome.result)

    async def _in_queue(self, record: Record) -> Job | None:
        with suppress(ScreentellError):
            if state := await self._queue.progress(record.name):
                running, progress = state
                return Job(id=record.id, status=Status.RUNNING if running else Status.QUEUED, progress=progress)
        return None
