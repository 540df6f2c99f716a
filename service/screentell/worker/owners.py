"""Keeps each owner's recently read lines apart from every other's."""

import threading

from screentell.inference.recent import RecentLines

MOST_OWNERS = 32


class Owners:
    def __init__(self, ttl_s: float) -> None:
        self._ttl_s = ttl_s
        # The owner who was served longest ago comes first.
        self._recent: dict[str, RecentLines] = {}
        self._lock = threading.Lock()

    def recent(self, owner: str | None) -> RecentLines | None:
        if owner is None or not self._ttl_s:
            return None
        with self._lock:
            recent = self._recent.pop(owner) if owner in self._recent else RecentLines(self._ttl_s)
            self._recent[owner] = recent
            if len(self._recent) > MOST_OWNERS:
                del self._recent[next(iter(self._recent))]
        return recent

    def expire(self) -> None:
        with self._lock:
            for recent in self._recent.values():
                recent.expire()
