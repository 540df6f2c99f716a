"""Named blobs in a folder or an S3-compatible bucket."""

import asyncio
import fcntl
import logging
import os
import re
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

from obstore.exceptions import AlreadyExistsError, BaseError
from obstore.store import LocalStore, S3Store

from screentell.schema.errors import Code, ScreentellError, SetupError
from screentell.schema.options import MB

log = logging.getLogger(__name__)

_PART_BYTES = 5 * MB  # The least that S3 takes.
UPLOAD_MEMORY_BYTES = _PART_BYTES + MB  # One part is filled or sent at a time, while the next chunk waits.


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        # The store's messages hold paths and statuses, never content.
        log.warning("the store failed", extra={"reason": str(error).partition("\n")[0][:300]})
        raise ScreentellError(Code.UNAVAILABLE, "The recording store is unavailable. Try again shortly.") from error


class Blobs:
    """Writes are atomic. Every method raises ScreentellError(UNAVAILABLE) when the store fails."""

    def __init__(self, url: str) -> None:
        self._folder: Path | None = None
        self._store: LocalStore | S3Store
        try:
            if url.startswith("s3://"):
                self._store = S3Store.from_url(
                    url, retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=10)}
                )
            elif url.startswith("file://") or "://" not in url:
                path = unquote(urlsplit(url).path) if "://" in url else url
                self._folder = Path(path).expanduser().resolve()
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=self._folder).close()
                self._store = LocalStore(self._folder)
            else:
                raise SetupError("The storage URL must be a folder, file:///PATH or s3://BUCKET/PREFIX.")
        except (BaseError, OSError) as error:
            raise SetupError(f"The store cannot be opened: {error}") from error

    def free_bytes(self) -> float:
        with _reachable():
            return shutil.disk_usage(self._folder).free if self._folder else float("inf")

    def check_writable(self) -> None:
        """Free space says nothing of quotas, inodes or a file system that has turned read-only."""
        if self._folder:
            with _reachable(), tempfile.TemporaryFile(dir=self._folder, buffering=0) as file:
                file.write(b"probe")

    @contextmanager
    def locked(self, *, exclusive: bool) -> Iterator[None]:
        """Hold a folder's advisory lock, or raise BlockingIOError. A bucket has no locks."""
        with ExitStack() as stack:
            if self._folder:
                descriptor = os.open(self._folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            yield

    def get(self, name: str) -> bytes | None:
        with _reachable(), suppress(FileNotFoundError):
            return bytes(self._store.get(name).bytes())
        return None

    def put(self, name: str, data: bytes) -> None:
        with _reachable():
            self._store.put(name, data, use_multipart=False)

    def create(self, name: str, data: bytes) -> bool:
        """Write a blob unless it exists. Of several writers, exactly one gets True."""
        with _reachable():
            try:
                self._store.put(name, data, mode="create")
            except AlreadyExistsError:
                # A request that was retried after its answer got lost meets its own blob.
                return self.get(name) == data
            self._flush(name)
            return True

    async def upload(self, name: str, chunks: AsyncIterator[bytes]) -> None:
        """Stream a blob in. If `chunks` raises, nothing is kept, and its exception comes out unchanged."""
        failure: Exception | None = None

        async def watched() -> AsyncIterator[bytes]:
            nonlocal failure
            try:
                async for chunk in chunks:
                    yield chunk
            except Exception as error:
                failure = error
                raise

        with _reachable():
            try:
                await self._store.put_async(name, watched(), chunk_size=_PART_BYTES, max_concurrency=1)
            except Exception:
                if failure is None:
                    raise
            else:
                await asyncio.to_thread(self._flush, name)
        if failure is not None:
            raise failure

    def open(self, name: str, on_progress: Callable[[], None]) -> IO[bytes] | None:
        """The blob as a local file. A decoder reading from the network would take a failed read for a cut-off video."""
        with _reachable(), suppress(FileNotFoundError):
            if self._folder:
                return (self._folder / name).open("rb")
            size = self._store.head(name)["size"]
            file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
            try:
                for start in range(0, size, _PART_BYTES):
                    file.write(self._store.get_range(name, start=start, end=min(size, start + _PART_BYTES)))
                    on_progress()
                file.seek(0)
            except BaseException:
                file.close()
                raise
            return file
        return None

    def delete(self, *names: str) -> None:
        for name in names:
            with _reachable(), suppress(FileNotFoundError):
                self._store.delete(name)

    def ages(self, prefix: str) -> dict[str, float]:
        """Seconds since each blob under a prefix was written, by the rest of its name."""
        with _reachable():
            found = self._store.list(prefix).collect()
        now = time.time()
        return {blob["path"].removeprefix(f"{prefix}/"): now - blob["last_modified"].timestamp() for blob in found}

    def delete_partial(self, prefix: str, names: re.Pattern[str], older_than_s: float) -> None:
        """Remove what killed writers left in a folder. A bucket does this by a lifecycle rule."""
        if self._folder:
            for path in (self._folder / prefix).glob("*#[0-9]*"):
                with _reachable(), suppress(FileNotFoundError):
                    if (
                        names.fullmatch(path.name.partition("#")[0])
                        and time.time() - path.stat().st_mtime > older_than_s
                    ):
                        path.unlink()

    def _flush(self, name: str) -> None:
        """An accepted job must outlast a power cut, and the library does not sync."""
        if self._folder:
            for path in (self._folder / name, (self._folder / name).parent):
                with suppress(FileNotFoundError):
                    descriptor = os.open(path, os.O_RDONLY)
                    try:
                        os.fsync(descriptor)
                    finally:
                        os.close(descriptor)
