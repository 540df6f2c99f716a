"""Recent results, since agents send the same screen again and again. They live in one gateway's memory."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence

from cachetools import TTLCache

from screentell.schema.options import MB

_MAX_BYTES = 32 * MB


def cache_key(scope: Sequence[str], parts: Mapping[str, bytes]) -> bytes:
    """`scope` is whatever else decides who may see which result: the owner, the task and the model's version."""
    named = itertools.chain.from_iterable((name.encode(), data) for name, data in parts.items())
    digest = hashlib.sha256()
    for part in (*(word.encode() for word in scope), *named):
        digest.update(len(part).to_bytes(8))  # Lengths keep one part from running into the next.
        digest.update(part)
    return digest.digest()


class Cache(TTLCache[bytes, str]):
    """Results as JSON, by `cache_key`."""

    def __init__(self, ttl_s: float) -> None:
        super().__init__(_MAX_BYTES, ttl_s, getsizeof=len)

    def offer(self, key: bytes, result: str) -> None:
        if self.ttl and len(result) <= _MAX_BYTES:
            self[key] = result
