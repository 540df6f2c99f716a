"""The recordings worker: narrate a few recordings at once, each of which can be handed back and resumed."""

import logging
import threading
import time
from contextlib import suppress
from typing import Literal

from opentelemetry.trace import SpanKind
from redis.exceptions import RedisError

from screentell import logs
from screentell.jobs.consumer import Lease
from screentell.jobs.protocol import Lane, Report
from screentell.jobs.store import JobStore, Outcome, Record
from screentell.recordings.narrator import Narrator
from screentell.schema.errors import Code, ScreentellError
from screentell.schema.narration import Narration
from screentell.worker.shift import Shift

log = logging.getLogger(__name__)

_POLL_S = 0.05
_STORE_PAUSE_S = 2


class _HandBack(Exception):
    """Raised inside the narrator, to stop it and return the job to the queue."""

    def __init__(self, place: Literal["front", "back"]) -> None:
        self.place = place


class RecordingsWorker:
    def __init__(self, shift: Shift, narrator: Narrator, store: JobStore) -> None:
        self._shift = shift
        self._narrator = narrator
        self._store = store
        self._threads: list[threading.Thread] = []
        # A job whose last worker died may be why. It has the process to itself until it reaches a checkpoint or ends.
        self._suspect: Lease | None = None

    def run(self) -> None:
        self._shift.run(self._narrator.info, [self._dispatch])

    def _dispatch(self) -> None:
        self._shift.repeat(self._step)
        self._join()

    def _join(self) -> None:
        for thread in self._threads:
            thread.join()

    def _step(self) -> None:
        shift = self._shift
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if self._suspect or len(self._threads) >= shift.settings.recordings_per_worker:
            shift.stopping.wait(_POLL_S)
            return
        for lease in shift.queue.start(shift.queue.take(Lane.RECORDINGS, 1)):
            if lease.tries > 1 and not shift.out_of_tries(lease):
                self._suspect = lease
                with shift.holding([lease]):
                    self._join()
            self._threads.append(threading.Thread(target=self._work, args=(lease,), daemon=True))
            self._threads[-1].start()

    def _work(self, lease: Lease) -> None:
        shift = self._shift
        outcome = "abandoned"
        try:
            with shift.holding([lease]):
                try:
                    outcome = self._see_through(lease)
                except _HandBack as request:
                    if lease.lost:
                        log.info("narration abandoned", extra={"job": lease.job})
                    else:
                        shift.queue.release(lease, request.place)
                        outcome = "handed_back"
                        log.info("narration handed back", extra={"job": lease.job, "progress": lease.progress})
                except ScreentellError:
                    # Only the store raises this far. That is no fault of the job's, so it costs no try.
                    shift.stopping.wait(_STORE_PAUSE_S)
                    shift.queue.release(lease, "back")
        except RedisError:
            log.warning("Redis failed; the queue will catch up from the store", extra={"job": lease.job})
        except Exception:
            log.exception("a narration was dropped, and will be tried again", extra={"job": lease.job})
        finally:
            shift.metrics.jobs.labels(Lane.RECORDINGS, outcome).inc()
            if self._suspect is lease:
                self._suspect = None

    def _see_through(self, lease: Lease) -> str:
        shift = self._shift
        record = self._store.record_named(lease.job)
        if record is None or self._store.outcome(record) is not None:
            shift.queue.remove(lease)
            return "abandoned"
        logs.request_id.set(record.request_id)
        with shift.tracing.span("narrate", record.traceparent, SpanKind.CONSUMER):
            ending = shift.out_of_tries(lease) or self._narrate(lease, record)
        timings = {"queue": round(lease.queue_ms, 1), "total": round((time.time() - record.created_at) * 1000, 1)}
        if isinstance(ending, Narration):
            timings = ending.timings_ms = {**ending.timings_ms, **timings}
        outcome = Outcome.of(ending)
        name = outcome.error.code if outcome.error else "ok"
        # The store, not the lease, decides who ends a job, so this holds even if Redis has forgotten it.
        first = self._store.end(record, outcome)
        if first:
            log.info("narration ended", extra={"job": lease.job, "outcome": name, "ms": timings["total"]})
            shift.queue.report(Report(outcome=name, timings_ms=timings))
        shift.queue.remove(lease)
        return name if first else "abandoned"

    def _narrate(self, lease: Lease, record: Record) -> Narration | Exception:
        shift, version = self._shift, self._narrator.info.version
        started = time.monotonic()

        def on_progress(progress: float = 0) -> None:
            lease.progress, lease.active_at = round(progress, 3), time.monotonic()
            if lease.lost or shift.stopping.is_set() or self._suspect not in (None, lease):
                raise _HandBack("front")

        def on_checkpoint(state: bytes) -> None:
            # Without the store or Redis the job can still go on; it would only resume from further back.
            with suppress(ScreentellError, RedisError):
                self._store.save_checkpoint(record, version, state)
                shift.queue.acquit(lease)
                if self._suspect is lease:
                    self._suspect = None
                crowded = len(self._threads) >= shift.settings.recordings_per_worker
                overdue = time.monotonic() - started > shift.settings.time_slice_s
                if crowded and overdue and shift.queue.has_waiting(Lane.RECORDINGS):
                    raise _HandBack("back")

        on_progress()
        checkpoint = self._store.checkpoint(record, version)
        file = self._store.open_recording(record, on_progress)
        if file is None:
            return ScreentellError(Code.INTERNAL, "The recording is missing from the store.")
        log.info("narration started", extra={"job": lease.job, "try": lease.tries, "resumed": checkpoint is not None})
        with file:
            try:
                return self._narrator.narrate(
                    file, on_progress=on_progress, checkpoint=checkpoint, on_checkpoint=on_checkpoint
                )
            except _HandBack:
                raise
            except Exception as error:
                if not isinstance(error, ScreentellError):
                    log.exception("a narration failed", extra={"job": lease.job})
                return error
