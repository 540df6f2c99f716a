"""Lines of text that were read a moment ago, found again by their pixels. An agent's next screen is mostly its last."""

import hashlib
import threading
from typing import NamedTuple

import cv2
import numpy as np
from cachetools import TTLCache

from screentell.vision.images import Image

# A few dozen screens' worth: about 2 MB.
_MOST_LETTERS = 50_000
_LETTERS_PER_ENTRY = 10
# A step in color that is too faint to be read.
_FAINTEST_INK = 8


class Reading(NamedTuple):
    text: str
    confidence: float
    # The x of the middle of each letter.
    centers: tuple[float, ...]

    def moved(self, x: float) -> "Reading":
        return self._replace(centers=tuple(center + x for center in self.centers))


class Ink(NamedTuple):
    """What is drawn in a crop, without its margins, since a line's box shifts a little from one screen to the next."""

    digest: bytes
    left: int

    @classmethod
    def of(cls, crop: Image) -> "Ink":
        background = crop[0, 0].astype(np.float64)
        blank = cv2.inRange(crop, background - _FAINTEST_INK, background + _FAINTEST_INK)
        left, top, width, height = cv2.boundingRect(cv2.bitwise_not(blank))
        digest = hashlib.sha256(background.tobytes() + width.to_bytes(4))
        digest.update(crop[top : top + height, left : left + width].tobytes())
        return cls(digest.digest(), left)


class RecentLines:
    """One caller's. Two callers must never share one, or each could tell by timing what the other's screens say.

    Threads may share it.
    """

    def __init__(self, ttl_s: float = 60) -> None:
        self._readings: TTLCache[bytes, Reading] = TTLCache(
            _MOST_LETTERS, ttl_s, getsizeof=lambda reading: _LETTERS_PER_ENTRY + len(reading.text)
        )
        self._lock = threading.Lock()

    def recall(self, ink: Ink) -> Reading | None:
        with self._lock:
            reading = self._readings.get(ink.digest)
        return reading and reading.moved(ink.left)

    def keep(self, ink: Ink, reading: Reading) -> None:
        with self._lock:
            self._readings[ink.digest] = reading.moved(-ink.left)

    def expire(self) -> None:
        """Lines are dropped only when this is used, so an idle holder has to call it."""
        with self._lock:
            self._readings.expire()
