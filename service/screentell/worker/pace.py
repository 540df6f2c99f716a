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
    # In each lane. With two, one is decoded and parsed while the other is on the device.
    batches_in_flight: int


def share_cores(provider: str) -> None:
    """Sets the process up to read screens on a thread each."""
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    if provider != CPU:
        # The libraries' own pools have a thread for every core, which spin between small jobs and halve the rate.
        cv2.setNumThreads(1)
        threadpool_limits(1, "blas")


def pace_on(provider: str) -> Pace:
    # On a CPU, a larger batch is no faster a screen. It only takes more memory, and delays its first answers.
    return Pace(8, 4, 1) if provider == CPU else Pace(32, 16, 2)
