"""A bound on the request bytes that one gateway holds in memory."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from screentell.schema.errors import Code, ScreentellError
from screentell.settings import Settings

Charge = Callable[[int], None]

# What a request costs before its body, so that empty ones are bounded too.
_BASE_BYTES = 64 * 1024


class Budget:
    def __init__(self, settings: Settings) -> None:
        self._limit = settings.max_queued_bytes
        # A key must always be able to send one screen of the largest size, in base64.
        self._key_limit = max(settings.key_limit(self._limit), 2 * settings.max_screen_bytes)
        self._held: Counter[str] = Counter()

    @contextmanager
    def account(self, owner: str) -> Iterator[Charge]:
        """Give a function that charges bytes, or refuses them. All of them are freed on leaving."""
        charged = 0

        def charge(size: int) -> None:
            nonlocal charged
            if self._held.total() + size > self._limit or self._held[owner] + size > self._key_limit:
                raise ScreentellError(Code.OVERLOADED, "Too many requests are in progress. Try again shortly.")
            self._held[owner] += size
            charged += size

        try:
            charge(_BASE_BYTES)
            yield charge
        finally:
            self._held[owner] -= charged
