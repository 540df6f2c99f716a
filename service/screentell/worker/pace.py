"""How a screens worker feeds its device."""

import sys
from typing import NamedTuple

import cv2
from threadpoolctl import threadpool_limits

from screentell.inference.runtime import CPU

# A thread gives up the interpreter at every call into a model, and by default then waits 5 ms to get it back from
# one that runs pure Python. A quick screen would crawl while the other lane reads a large tree.
_SWITCH_INTERVAL_S = 0.0002


class Pace(NamedTuple):
    batch_size: int
    ocr_batch_size: int
    # While one process waits for the device, the others decode and parse. Each holds its own copy of the models.
    most_processes: int


def share_cores(provider: str) -> None:
    """Sets the process up to read screens on a thread each."""
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    if provider != CPU:
        # The libraries' own pools have a thread for every core, which spin between small jobs and halve the rate.
        cv2.setNumThreads(1)
        threadpool_limits(1, "blas")


def pace_on(provider: str) -> Pace:
    # On a CPU, a larger batch is no faster a screen. It only takes more memory, and delays its first answers.
    return Pace(8, 4, 1) if provider == CPU else Pace(16, 8, 4)


def processes_and_threads(provider: str, cores: int, processes: int | None = None) -> tuple[int, int]:
    """How many processes a worker has unless it is told, and how many threads each then gets."""
    processes = processes or min(cores, pace_on(provider).most_processes)
    # Beside a GPU, a second thread has work to do while the first waits.
    return processes, max(cores // processes, 1 if provider == CPU else 2)
