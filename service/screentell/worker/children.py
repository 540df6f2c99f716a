"""Runners in processes of their own. One interpreter cannot keep more than two cores busy with screens."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing.managers import BaseManager
from typing import Any

from screentell import logs
from screentell.inference.runtime import Runtime
from screentell.schema.options import Options
from screentell.settings import Settings
from screentell.worker.runner import Runner

RuntimeMaker = Callable[[Options], Runtime]


class _Child(BaseManager):
    """It answers each of the parent's threads on a thread of its own."""

    runner: Any


def _runner(settings: Settings, make_runtime: RuntimeMaker) -> Runner:
    return Runner(make_runtime(settings), settings.cache_ttl_s)


_Child.register("runner", _runner)


@contextmanager
def runners(settings: Settings, count: int, make_runtime: RuntimeMaker = Runtime) -> Iterator[list[Runner]]:
    """`count` of them. The first is in this process. A call to another raises OSError or EOFError if it has died."""
    # Loaded first, so that a fault in the setup is told once and in this process, and TensorRT's engines are cached.
    own = _runner(settings, make_runtime)
    with ExitStack() as stack:

        def start(_: int) -> Runner:
            child = _Child(ctx=multiprocessing.get_context("spawn"))
            child.start(_live_with_parent, (settings,))
            stack.callback(child.shutdown)
            runner: Runner = child.runner(settings, make_runtime)
            return runner

        with ThreadPoolExecutor(count) as pool:
            others = list(pool.map(start, range(count - 1)))
        yield [own, *others]


def _live_with_parent(settings: Settings) -> None:
    logs.configure(settings, "screens-worker")
    # A signal may go to the whole group, and the parent needs its children while it drains.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=exit_after_parent, daemon=True).start()
