"""Bounds on the request bytes that one gateway holds in memory."""

import asyncio
import ctypes
import mmap
import statistics
import sys
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from screentell.schema.errors import Code, ScreentellError
from screentell.schema.options import MB
from screentell.settings import Settings

# What a request costs before its body, so that empty ones are bounded too.
_BASE_BYTES = 64 * 1024
# Receiving and parsing copy a request several times over, but only for a moment, and one request at a time.
_WORKING_COPIES = 5
# A call that is too large to leave room for those copies still runs while all others hold less than this share.
_QUIET_SHARE = 1 / 8
# The share of the budget at which first messages are cut off. The rest is for what arrives before the next look.
_SHED_SHARE = 3 / 4
_POLL_S = 0.01
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From malloc.h.


def return_freed_memory() -> None:
    """By default glibc learns to keep freed blocks of up to 32 MB, which doubles the peak under large requests."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, MB)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 8 * MB)


def _overloaded() -> ScreentellError:
    return ScreentellError(Code.OVERLOADED, "Too many requests are in progress. Try again shortly.")


class MemoryBudget:
    """Counts the bytes that have reached a handler, in all and by key.

    The larger a call, the more it must leave free. So large calls are refused first, and small ones still get in.
    """

    def __init__(self, settings: Settings) -> None:
        self.limit = settings.max_queued_bytes
        # A key must always be able to send one screen of the largest size, in base64.
        self._key_limit = max(settings.key_limit(self.limit), 2 * settings.max_screen_bytes)
        self._held: Counter[str] = Counter()

    @property
    def held(self) -> int:
        return self._held.total()

    @contextmanager
    def account(self, owner: str) -> Iterator["Account"]:
        """Whatever is charged to it is freed on leaving."""
        account = Account(self, owner)
        try:
            account.charge(_BASE_BYTES)
            yield account
        finally:
            self._held[owner] -= account.charged

    def take(self, account: "Account", size: int) -> None:
        owner, own, others = account.owner, account.charged + size, self.held - account.charged
        if own > min(self.limit, self._key_limit):
            raise ScreentellError(Code.TOO_LARGE, "The request needs more memory than max_queued_bytes allows it.")
        spare = _WORKING_COPIES * max(own, account.expected) if others > _QUIET_SHARE * self.limit else 0
        if others + own + spare > self.limit or self._held[owner] + size > self._key_limit:
            raise _overloaded()
        self._held[owner] += size


class Account:
    """One call's part of the budget."""

    def __init__(self, budget: MemoryBudget, owner: str) -> None:
        self._budget = budget
        self.owner = owner
        self.charged = 0
        # The size that the call has declared. Without it, large bodies would fill the room for copies as they begin.
        self.expected = 0

    def charge(self, size: int) -> None:
        """Raises ScreentellError: OVERLOADED if there is no room now, or TOO_LARGE if there never will be."""
        self._budget.take(self, size)
        self.charged += size


class LoadShedder:
    """Bounds the bytes that have not reached a handler yet, by the growth of the process. It acts on Linux only.

    gRPC gathers a whole message before it tells its size. Reserving the largest size for each read would let a few
    slow or idle callers keep out all others, so a read is refused, or cut off, only when memory runs short.
    The oldest always goes on, so that some call gets through.
    """

    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self._baseline = _resident_bytes()
        # Each read in progress, oldest first, and whether its stream has brought a message before.
        self._reads: dict[asyncio.Timeout, bool] = {}
        self._reading = asyncio.Event()
        self._recent_sizes: deque[int] = deque(maxlen=8)

    async def read(self, receive: Callable[[], Awaitable[object]], *, open_stream: bool) -> bytes | None:
        """The next message, or None at the end of the stream. Raises ScreentellError(OVERLOADED) if it is shed.

        An open stream is likely to be idle, so it is the last to be cut off.
        """
        if not open_stream and not self._has_room():
            raise _overloaded()
        try:
            async with asyncio.timeout(None) as read:
                self._reads[read] = open_stream
                self._reading.set()
                try:
                    message = await receive()
                finally:
                    self._reads.pop(read, None)
        except TimeoutError:
            raise _overloaded() from None
        if not isinstance(message, bytes):
            return None
        if not open_stream:
            self._recent_sizes.append(len(message))
        if len(message) > MB:
            self._trim_if_short()  # gRPC has just freed the pieces that it came in.
        return message

    def _has_room(self) -> bool:
        """By the size of recent messages, since `watch` comes late while the event loop is busy copying large ones."""
        first_reads = len(self._reads) - sum(self._reads.values())
        usual_size = statistics.fmean(self._recent_sizes or [0])
        return not first_reads or self._peak() + (first_reads + _WORKING_COPIES) * usual_size <= self._budget.limit

    async def watch(self) -> None:
        while True:
            await self._reading.wait()
            earlier = list(self._reads)
            await asyncio.sleep(_POLL_S)
            if len(self._reads) <= 1:
                self._reading.clear()
            elif self._trim_if_short():
                # A small message arrives between two looks, and is not to blame.
                self._shed([read for read in earlier if read in self._reads])

    def _peak(self) -> int:
        """The growth of the process if what is arriving were delivered now, which copies it."""
        growth = _resident_bytes() - self._baseline
        return growth + max(0, growth - self._budget.held)

    def _trim_if_short(self) -> bool:
        """Whether memory is short, even after what is free has been returned to the system."""
        line = _SHED_SHARE * self._budget.limit
        if self._peak() <= line:
            return False
        ctypes.CDLL(None).malloc_trim(0)
        return self._peak() > line

    def _shed(self, reads: list[asyncio.Timeout]) -> None:
        chosen = [read for read in reads if not self._reads[read]][1:]
        if not chosen and self._peak() > self._budget.limit:
            chosen = reads[1:]
        for read in chosen:
            del self._reads[read]
            read.reschedule(0)


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE if sys.platform == "linux" else 0
