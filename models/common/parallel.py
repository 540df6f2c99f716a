"""Spreads slow Python over the machine's cores."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

import cv2
from tqdm import tqdm

from screentell.inference.runtime import Runtime
from screentell.schema.options import Options

T, R = TypeVar("T"), TypeVar("R")
_job: dict[str, Any] = {}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def runtime(**options: Any) -> Runtime:
    """One whose models a forked process can use: neither a pool of threads nor a GPU comes through a fork."""
    return Runtime(Options(threads=1, device="cpu", **options))


def each(work: Callable[[T], R], items: Iterable[T], doing: str, processes: int | None = None) -> list[R]:
    """`work` runs in forked processes, so it sees all that the caller had, and only its results are copied."""
    items = list(items)
    count = min(processes or cores(), len(items))
    if count <= 1:
        return [work(item) for item in tqdm(items, doing, disable=None)]
    with _pool(work, items, count) as pool:
        results = pool.map(_run, range(len(items)), chunksize=1 + len(items) // (40 * count))
        return list(tqdm(results, doing, len(items), disable=None))


def ahead(work: Callable[[T], R], items: Iterable[T], processes: int) -> Iterator[R]:
    """The results in order, each worked out a little before it is asked for."""
    items = list(items)
    if not processes:
        yield from map(work, items)
        return
    with _pool(work, items, processes) as pool:
        pending: deque[Future[R]] = deque()
        for index in range(len(items)):
            pending.append(pool.submit(_run, index))
            if len(pending) > 2 * processes:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _pool(work: Callable[[T], R], items: list[T], processes: int) -> ProcessPoolExecutor:
    # A fork hands its arguments over as they are, so they need not be picklable.
    return ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _begin, (work, items))


def _begin(work: Callable[[Any], Any], items: list[Any]) -> None:
    _job.update(work=work, items=items)
    cv2.setNumThreads(0)


def _run(index: int) -> Any:
    return _job["work"](_job["items"][index])
