"""A worker process from start to exit."""

import signal
from collections.abc import Callable

from screentell.inference.runtime import Runtime
from screentell.jobs.protocol import WorkerKind
from screentell.settings import Settings
from screentell.worker.base import Worker
from screentell.worker.memory import trim_memory


def run_worker(settings: Settings, kind: WorkerKind) -> None:
    worker = Worker(settings, kind)
    if settings.metrics_port:
        worker.metrics.serve(settings.host, settings.metrics_port, lambda: worker.ready)
    # Gateways call the remote writer. Here it would hold up a whole batch.
    settings = settings.model_copy(update={"writer_url": None})
    runtime = Runtime(settings)

    # Each kind imports only its own models, which saves start-up time and memory.
    if kind == "screens":
        from screentell.worker.children import runners
        from screentell.worker.pace import processes_and_threads
        from screentell.worker.screens import ScreensWorker

        count, threads = processes_and_threads(runtime.provider, runtime.threads, settings.screen_processes)
        with runners(settings.model_copy(update={"threads": threads}), count) as loaded:
            _run_until_signal(worker, ScreensWorker(worker, loaded).run)
    else:
        from screentell.jobs.store import JobStore
        from screentell.recordings.narrator import Narrator
        from screentell.worker.recordings import RecordingsWorker

        store = JobStore(settings)
        narrator = Narrator(runtime)
        narrator.warm_up()
        trim_memory()
        _run_until_signal(worker, RecordingsWorker(worker, narrator, store).run)


def _run_until_signal(worker: Worker, run: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: worker.stopping.set())
    run()
