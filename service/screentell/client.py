"""Clients for a running service, with retries.

with Client("http://127.0.0.1:8000") as client:
    print(client.summarize(screenshot=Path("screen.png")).summary)
"""

import asyncio
import itertools
import os
import random
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from ssl import SSLContext
from typing import Any, Self
from urllib.parse import quote, urlsplit

import httpx
from pydantic import ValidationError

from screentell.schema.changes import Changes, ChangesRequest
from screentell.schema.errors import Code, Problem, ScreentellError
from screentell.schema.input_log import InputLogSource
from screentell.schema.input_log import load as load_input_log
from screentell.schema.job import Job
from screentell.schema.narration import Narration
from screentell.schema.options import MB
from screentell.schema.request import HierarchyInput, Request, ScreenshotInput
from screentell.schema.summary import ScreenRequest, Summary

DEFAULT_URL = "http://127.0.0.1:8000"
API_KEY_VARIABLE = "SCREENTELL_API_KEY"

_MAX_PAUSE_S = 8
_RECONNECT_S = 0.5


class _Base:
    """What the two clients share: everything but waiting."""

    def __init__(
        self,
        url: str = DEFAULT_URL,
        api_key: str | None = None,
        *,
        retries: int = 5,
        timeout_s: float = 60,
        verify: SSLContext | bool = True,
    ) -> None:
        """`api_key` defaults to SCREENTELL_API_KEY. Retries follow a lost connection, a 429, a 502 or a 503."""
        api_key = api_key or os.environ.get(API_KEY_VARIABLE)
        url = url if "://" in url else f"http://{url}"
        self._retries = retries
        self._open(
            base_url=url,
            headers={"Authorization": f"Bearer {api_key}"} if api_key else {},
            timeout=timeout_s,
            verify=verify,
            # A screen meant for this machine must not go through a proxy that the environment names.
            trust_env=urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"),
        )

    def _open(self, **options: Any) -> None:
        raise NotImplementedError

    def _pause(self, failure: httpx.Response | httpx.TransportError, attempt: int) -> float:
        """How long to wait before the next attempt. Raises the failure if there is to be none."""
        least_s = 0.0
        if isinstance(failure, httpx.Response):
            error = _error(failure)
            with suppress(ValueError):
                least_s = float(failure.headers.get("retry-after", 0))
        else:
            error = ScreentellError(Code.UNAVAILABLE, f"The service cannot be reached: {str(failure) or 'timed out'}.")
        if error.code.retry_after_s is None or attempt >= self._retries:
            raise error
        return least_s + random.uniform(0.5, 1) * min(_MAX_PAUSE_S, 0.25 * 2.0**attempt)


class Client(_Base):
    """Methods raise ScreentellError, whose `code` says what went wrong."""

    def _open(self, **options: Any) -> None:
        self._http = httpx.Client(**options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def summarize(
        self,
        screenshot: ScreenshotInput = None,
        hierarchy: HierarchyInput = None,
        *,
        cache: bool = True,
        **options: Any,
    ) -> Summary:
        """Takes what ScreenRequest takes."""
        form = _form(ScreenRequest(screenshot, hierarchy, **options), cache)
        return Summary.model_validate_json(self._send("POST", "/v1/summaries", **form).content)

    def compare(self, before: ScreenRequest, after: ScreenRequest, *, cache: bool = True) -> Changes:
        """What changed from one screen to the next."""
        form = _form(ChangesRequest.of(before, after), cache)
        return Changes.model_validate_json(self._send("POST", "/v1/changes", **form).content)

    def narrate(
        self,
        video: Path | str | bytes,
        on_progress: Callable[[float], object] | None = None,
        *,
        input_log: InputLogSource | None = None,
    ) -> Narration:
        """Upload a recording, wait for its narration, and erase the job. `input_log` is a path or bytes."""
        job = self.create_narration(video, input_log=input_log)
        try:
            for latest in self.watch_narration(job.id):
                if on_progress:
                    on_progress(latest.progress)
            return latest.narration()
        finally:
            with suppress(httpx.TransportError):
                self._http.delete(_path(job.id))

    def create_narration(
        self, video: Path | str | bytes, idempotency_key: str | None = None, *, input_log: InputLogSource | None = None
    ) -> Job:
        with _upload(video, input_log, idempotency_key) as upload:
            return Job.model_validate_json(self._send("POST", "/v1/narrations", **upload).content)

    def get_narration(self, job_id: str) -> Job:
        return Job.model_validate_json(self._send("GET", _path(job_id)).content)

    def delete_narration(self, job_id: str) -> None:
        self._send("DELETE", _path(job_id))

    def watch_narration(self, job_id: str) -> Iterator[Job]:
        """The job at each change until it ends, across restarts of the service."""
        while True:
            response = self._send("GET", f"{_path(job_id)}/events", stream=True)
            with closing(response), suppress(httpx.TransportError):
                for line in response.iter_lines():
                    if job := _event(line):
                        yield job
                        if job.ended:
                            return
            time.sleep(_RECONNECT_S)

    def _send(
        self, method: str, path: str, video: Path | bytes | None = None, *, stream: bool = False, **options: Any
    ) -> httpx.Response:
        failure: httpx.Response | httpx.TransportError
        for attempt in itertools.count():
            content = _chunks(video) if isinstance(video, Path) else video
            try:
                response = self._http.send(
                    self._http.build_request(method, path, content=content, **options), stream=stream
                )
                if response.is_success:
                    break
                response.read()
                failure = response
            except httpx.TransportError as error:
                failure = error
            time.sleep(self._pause(failure, attempt))
        return response


class AsyncClient(_Base):
    """The same as Client, for asyncio."""

    def _open(self, **options: Any) -> None:
        self._http = httpx.AsyncClient(**options)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def summarize(
        self,
        screenshot: ScreenshotInput = None,
        hierarchy: HierarchyInput = None,
        *,
        cache: bool = True,
        **options: Any,
    ) -> Summary:
        form = _form(ScreenRequest(screenshot, hierarchy, **options), cache)
        return Summary.model_validate_json((await self._send("POST", "/v1/summaries", **form)).content)

    async def compare(self, before: ScreenRequest, after: ScreenRequest, *, cache: bool = True) -> Changes:
        form = _form(ChangesRequest.of(before, after), cache)
        return Changes.model_validate_json((await self._send("POST", "/v1/changes", **form)).content)

    async def narrate(
        self,
        video: Path | str | bytes,
        on_progress: Callable[[float], object] | None = None,
        *,
        input_log: InputLogSource | None = None,
    ) -> Narration:
        job = await self.create_narration(video, input_log=input_log)
        try:
            async for latest in self.watch_narration(job.id):
                if on_progress:
                    on_progress(latest.progress)
            return latest.narration()
        finally:
            with suppress(httpx.TransportError):
                await self._http.delete(_path(job.id))

    async def create_narration(
        self, video: Path | str | bytes, idempotency_key: str | None = None, *, input_log: InputLogSource | None = None
    ) -> Job:
        with _upload(video, input_log, idempotency_key) as upload:
            return Job.model_validate_json((await self._send("POST", "/v1/narrations", **upload)).content)

    async def get_narration(self, job_id: str) -> Job:
        return Job.model_validate_json((await self._send("GET", _path(job_id))).content)

    async def delete_narration(self, job_id: str) -> None:
        await self._send("DELETE", _path(job_id))

    async def watch_narration(self, job_id: str) -> AsyncIterator[Job]:
        while True:
            response = await self._send("GET", f"{_path(job_id)}/events", stream=True)
            async with aclosing(response):
                with suppress(httpx.TransportError):
                    async for line in response.aiter_lines():
                        if job := _event(line):
                            yield job
                            if job.ended:
                                return
            await asyncio.sleep(_RECONNECT_S)

    async def _send(
        self, method: str, path: str, video: Path | bytes | None = None, *, stream: bool = False, **options: Any
    ) -> httpx.Response:
        failure: httpx.Response | httpx.TransportError
        for attempt in itertools.count():
            content = _async_chunks(video) if isinstance(video, Path) else video
            try:
                response = await self._http.send(
                    self._http.build_request(method, path, content=content, **options), stream=stream
                )
                if response.is_success:
                    break
                await response.aread()
                failure = response
            except httpx.TransportError as error:
                failure = error
            await asyncio.sleep(self._pause(failure, attempt))
        return response


def _path(job_id: str) -> str:
    return f"/v1/narrations/{quote(job_id, safe='')}"


def _form(request: Request, cache: bool) -> dict[str, Any]:
    headers = {} if cache else {"Cache-Control": "no-cache"}
    return {"files": request.files(), "data": request.options(), "headers": headers}


@contextmanager
def _upload(
    video: Path | str | bytes, input_log: InputLogSource | None, idempotency_key: str | None
) -> Iterator[dict[str, Any]]:
    """The arguments of `_send` for a recording: the bare file, or a form if it has an input log."""
    video = Path(video) if isinstance(video, str) else video
    # There is always a key, so that a retry never makes a second job.
    headers = {"Idempotency-Key": idempotency_key or secrets.token_hex(16)}
    if input_log is None:
        size = len(video) if isinstance(video, bytes) else video.stat().st_size
        headers |= {"Content-Type": "application/octet-stream", "Content-Length": str(size)}
        yield {"video": video, "headers": headers}
    else:
        with video.open("rb") if isinstance(video, Path) else nullcontext(video) as content:
            files = {"input_log": ("input_log", load_input_log(input_log)), "video": ("video", content)}
            yield {"files": files, "headers": headers}


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(MB):
            yield chunk


async def _async_chunks(path: Path) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        while chunk := await asyncio.to_thread(file.read, MB):
            yield chunk


def _event(line: str) -> Job | None:
    return Job.model_validate_json(line.removeprefix("data:")) if line.startswith("data:") else None


def _error(response: httpx.Response) -> ScreentellError:
    try:
        return Problem.model_validate_json(response.content).error()
    except ValidationError:
        # A proxy answered, or something that is not screentell.
        code = Code.UNAVAILABLE if response.status_code in (429, 502, 503) else Code.INTERNAL
        return ScreentellError(code, f"The server answered HTTP {response.status_code}.")
