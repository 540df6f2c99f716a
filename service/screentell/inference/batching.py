"""Runs a network on many rows of one shape: lines of text, tiles or icons."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]
# From a batch of rows to the network's outputs, each with a row for each.
Network = Callable[[Rows], list[Rows]]


def in_batches(network: Network, size: int, rows: Rows) -> list[Rows]:
    """The outputs for any number of rows, taken at most `size` at a time."""
    outputs = [network(rows[start : start + size]) for start in range(0, len(rows), size)]
    return [np.concatenate(parts) for parts in zip(*outputs, strict=True)]


class FixedBatches:
    """Gives a network batches of one size only, because CUDA plans every convolution again when a shape changes.

    Threads may share it. Rows that arrive while a batch runs go together into the next one.
    """

    def __init__(self, network: Network, size: int) -> None:
        self._network, self._size = network, size
        self._waiting: list[tuple[Rows, Future[list[Rows]]]] = []
        self._waiting_lock, self._run_lock = threading.Lock(), threading.Lock()

    def __call__(self, rows: Rows) -> list[Rows]:
        mine: Future[list[Rows]] = Future()
        with self._waiting_lock:
            self._waiting.append((rows, mine))
        with self._run_lock:
            if not mine.done():
                with self._waiting_lock:
                    taken, self._waiting = self._waiting, []
                self._answer(taken)
        return mine.result()

    def _answer(self, taken: list[tuple[Rows, Future[list[Rows]]]]) -> None:
        try:
            parts = [rows for rows, _ in taken]
            padding = np.zeros((-sum(map(len, parts)) % self._size, *parts[0].shape[1:]), parts[0].dtype)
            outputs = in_batches(self._network, self._size, np.concatenate([*parts, padding]))
        except BaseException as error:
            for _, future in taken:
                future.set_exception(error)
            return
        start = 0
        for rows, future in taken:
            future.set_result([output[start : start + len(rows)] for output in outputs])
            start += len(rows)
