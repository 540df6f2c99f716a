"""Gives back to the system the memory that loading models left behind."""

import ctypes
import sys


def trim_memory() -> None:
    # Loading makes several passing copies of each model, and glibc would keep their room: about 100 MB.
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
