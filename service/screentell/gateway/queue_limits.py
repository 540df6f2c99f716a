"""How many screens a lane may hold.

A fixed count is not enough. If workers cannot clear it within the deadline, every accepted screen times out just
before its turn, and overload yields no answers at all.
"""

from collections import Counter

from screentell.jobs.protocol import Lane
from screentell.settings import Settings

_LEAST = 8  # One batch, so that the pace goes on being measured.
_SMOOTHING = 0.05


class QueueLimits:
    def __init__(self, settings: Settings) -> None:
        self._most = {Lane.SCREENS: settings.max_queued_screens, Lane.OCR: settings.max_queued_ocr_screens}
        self._longest_wait_s = settings.max_queue_wait_s
        self._pace_s = dict.fromkeys(self._most, 0.0)
        self._seen: Counter[Lane] = Counter()

    def observe(self, lane: Lane, seconds: float) -> None:
        """Note how much of a worker's time one screen took."""
        self._seen[lane] += 1
        weight = max(_SMOOTHING, 1 / self._seen[lane])  # A plain mean at first, or slow workers would look quick.
        self._pace_s[lane] += weight * (seconds - self._pace_s[lane])

    def limit(self, lane: Lane, workers: int) -> int:
        per_worker = self._most[lane]
        if per_worker * self._pace_s[lane] > self._longest_wait_s:
            per_worker = min(per_worker, max(_LEAST, int(self._longest_wait_s / self._pace_s[lane])))
        return per_worker * max(1, workers)
