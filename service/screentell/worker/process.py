"""A worker process from start to exit."""

import ctypes
import signal
import sys

from screentell.inference.runtime import Runtime
from screentell.jobs.protocol import WorkerKind
from screentell.settings import Settings
from screentell.worker.base import Worker


def run_worker(settings: Settings, kind: WorkerKind) -> None:
    worker = Worker(settings, kind)
    if settings.metrics_port:
        worker.metrics.serve(settings.host, settings.metrics_port, lambda: worker.ready)
    # Gateways call the remote writer. Here it would hold up a whole batch.
    runtime = Runtime(settings.model_copy(update={"writer_url": None}))

    # Each kind imports only its own models, which saves start-up time and memory.
    if kind == "screens":
        from screentell.summaries.summarizer import Summarizer
        from screentell.worker.pace import share_cores
        from screentell.worker.screens import ScreensWorker

        share_cores(runtime.provider)
        summarizer = Summarizer(runtime)
        summarizer.warm_up()
        run = ScreensWorker(worker, summarizer).run
    else:
        from screentell.jobs.store import JobStore
        from screentell.recordings.narrator import Narrator
        from screentell.worker.recordings import RecordingsWorker

        store = JobStore(settings)
        narrator = Narrator(runtime)
        narrator.warm_up()
        run = RecordingsWorker(worker, narrator, store).run

    if sys.platform == "linux":
        # Loading makes several passing copies of each model, and glibc would keep their room: about 100 MB.
        ctypes.CDLL(None).malloc_trim(0)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: worker.stopping.set())
    run()
