"""The screens worker: take what is waiting in a lane, run each task's share as one batch, and reply."""

import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from opentelemetry.trace import SpanKind

from screentell.jobs.consumer import Entry, Lease
from screentell.jobs.protocol import Lane, Payload, Reply
from screentell.worker.base import Worker
from screentell.worker.pace import pace_on
from screentell.worker.runner import Outcome, Runner

log = logging.getLogger(__name__)


_Job = tuple[Lease, Payload]


class _Turns:
    """Lets batches run side by side, except that a job that may kill the process has it to itself."""

    def __init__(self, loops: int) -> None:
        self._loops, self._places = loops, threading.Semaphore(loops)
        self._turnstile = threading.Lock()  # Keeps a busy lane from overtaking one that waits to be alone.

    @contextmanager
    def take(self, *, alone: bool) -> Iterator[None]:
        places = self._loops if alone else 1
        with self._turnstile:
            for _ in range(places):
                self._places.acquire()
        try:
            yield
        finally:
            self._places.release(places)


class ScreensWorker:
    def __init__(self, worker: Worker, runners: Sequence[Runner]) -> None:
        self._worker, self._processes, self._info = worker, len(runners), runners[0].info()
        settings, usual = worker.settings, pace_on(self._info.provider)
        sizes = {
            Lane.SCREENS: settings.max_batch_size or usual.batch_size,
            Lane.OCR: settings.max_ocr_batch_size or usual.ocr_batch_size,
        }
        self._steps = [partial(self._step, runner, lane, size) for runner in runners for lane, size in sizes.items()]
        self._turns = _Turns(len(self._steps))

    def run(self) -> None:
        self._worker.run(self._info, [partial(self._worker.repeat, step) for step in self._steps])

    def _step(self, runner: Runner, lane: Lane, size: int) -> None:
        with _dying_together():
            runner.expire()
        for batch in split(self._worker.queue.take(lane, size), self._worker.settings.max_batch_bytes):
            with self._turns.take(alone=batch[0].recovered):
                leases = self._worker.queue.start(batch)
                with self._worker.holding(leases):
                    for task, jobs in self._by_task(lane, leases).items():
                        self._answer(runner, task, lane, jobs)

    def _by_task(self, lane: Lane, leases: Sequence[Lease]) -> dict[str, list[_Job]]:
        """The jobs that are still to be run. The others are ended here."""
        worker, batches = self._worker, defaultdict(list)
        for lease, payload in zip(leases, worker.queue.payloads(leases), strict=True):
            if payload is None:
                worker.queue.remove(lease)
                worker.metrics.jobs.labels(lane, "expired").inc()
            elif error := worker.out_of_tries(lease):
                log.error("gave up on a screen", extra={"request_id": payload.envelope.request_id})
                self._deliver(lane, [(lease, payload)], [Outcome.of(error)], work_ms=0)
            else:
                batches[payload.envelope.task].append((lease, payload))
        return batches

    def _answer(self, runner: Runner, task: str, lane: Lane, jobs: Sequence[_Job]) -> None:
        payloads, started = [payload for _, payload in jobs], time.monotonic()
        spans = [self._worker.tracing.start(task, p.envelope.traceparent, SpanKind.CONSUMER) for p in payloads]
        with _dying_together():
            outcomes = runner.run(task, lane, payloads)
        self._deliver(lane, jobs, outcomes, work_ms=(time.monotonic() - started) * 1000 / len(jobs) / self._processes)
        self._worker.metrics.batch_size.labels(lane).observe(len(jobs))
        for span in spans:
            span.set_attributes({"screentell.lane": lane.value, "screentell.batch_size": len(jobs)})
            span.end()

    def _deliver(self, lane: Lane, jobs: Sequence[_Job], results: Sequence[Outcome], work_ms: float) -> None:
        answers = [
            (lease, payload.envelope, self._reply(lease, result, work_ms))
            for (lease, payload), result in zip(jobs, results, strict=True)
        ]
        for (lease, envelope, reply), delivered in zip(answers, self._worker.queue.finish(answers), strict=True):
            outcome = reply.error.code if reply.error else "needs_ocr" if reply.wrong_lane else "ok"
            self._worker.metrics.jobs.labels(lane, outcome if delivered else "abandoned").inc()
            if delivered:
                fields = {"job": lease.job, "try": lease.tries, "outcome": outcome, "request_id": envelope.request_id}
                log.debug("screen ended", extra=fields)

    def _reply(self, lease: Lease, outcome: Outcome, work_ms: float) -> Reply:
        version = self._info.version
        return Reply(
            job=lease.job, queue_ms=lease.queue_ms, work_ms=work_ms, model_version=version, **outcome._asdict()
        )


@contextmanager
def _dying_together() -> Iterator[None]:
    """When one of a worker's processes dies, so does the worker. It is restarted whole, and a try is counted."""
    try:
        yield
    except (OSError, EOFError):
        log.error("one of the worker's processes died; exiting to be restarted")
        os._exit(1)


def split(entries: Sequence[Entry], max_bytes: int) -> Iterator[list[Entry]]:
    """Cut entries into batches of at most `max_bytes`. A larger entry goes alone."""
    batch: list[Entry] = []
    for entry in entries:
        if batch and sum(item.size for item in batch) + entry.size > max_bytes:
            yield batch
            batch = []
        batch.append(entry)
    if batch:
        yield batch
