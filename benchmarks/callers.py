"""Each way to use screentell, as a function that makes one call and waits for its answer."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import grpc
import mcp
from anyio.from_thread import start_blocking_portal

from benchmarks.cases import ALL_ELEMENTS, CHANGES, INDEX, NARRATION, SUMMARY, Files, contents
from screentell import ScreenRequest
from screentell.client import Client
from screentell.v1 import screen_service_pb2 as pb
from screentell.v1.screen_service_pb2_grpc import ScreenServiceStub
from tests.stack import ROOT, SCREENTELL, Process, Stack, environment

BASELINE = "d8eef29"
Caller = Callable[[str, Files], object]

_CHUNK_BYTES = 2**20
_TOOLS = {CHANGES: "compare_screens", NARRATION: "narrate_recording"}


@dataclass(frozen=True)
class Release:
    name: str
    source: Path
    features: frozenset[str]

    @classmethod
    def current(cls) -> "Release":
        return cls("now", ROOT, frozenset({SUMMARY, ALL_ELEMENTS, CHANGES, INDEX, NARRATION}))

    @classmethod
    def baseline(cls, cache: Path) -> "Release":
        """From git's history. It runs on today's libraries."""
        if not (source := cache / BASELINE).exists():
            archive = subprocess.check_output(
                ["git", "archive", BASELINE, "service", "models/weights", "examples"], cwd=ROOT
            )
            draft = cache / f"{BASELINE}.draft"
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(draft, filter="data")
            draft.rename(source)
        return cls(BASELINE, source, frozenset({SUMMARY, NARRATION}))

    @property
    def variables(self) -> dict[str, str]:
        path = os.pathsep.join(map(str, (self.source / "service", ROOT)))
        return {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}

    @property
    def environment(self) -> dict[str, str]:
        return environment(device="cpu", cache_ttl_s=0) | self.variables


@dataclass(frozen=True)
class Service:
    stack: Stack
    server: Process
    ready_s: float


@contextmanager
def served(release: Release) -> Iterator[Service]:
    with Stack(cache_ttl_s=0) as stack:
        stack.variables |= release.variables
        started = time.perf_counter()
        server = stack.serve().ready()
        yield Service(stack, server, time.perf_counter() - started)


@contextmanager
def library(release: Release) -> Iterator[Caller]:
    command, pipes = [sys.executable, "-m", "benchmarks.library"], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=release.environment, text=True, **pipes) as process:
        if not process.stdout.readline().startswith(str(release.source / "service")):
            raise RuntimeError(f"The library did not load from {release.source}.")

        def call(feature: str, files: Files) -> None:
            print(json.dumps([feature, files]), file=process.stdin, flush=True)
            if not process.stdout.readline():
                raise RuntimeError(f"The library failed on {feature}.")

        yield call


def cli(release: Release, feature: str, files: Files) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if feature == CHANGES:
            arguments = ["compare", files["before_screenshot"], files["screenshot"]]
        elif feature == INDEX:
            arguments = ["index", files["folder"], "--db", Path(scratch, "index.db")]
        elif feature == NARRATION:
            arguments = ["narrate", files["video"]]
        else:
            arguments = ["summarize", *([files["screenshot"]] if "screenshot" in files else [])]
            arguments += ["--hierarchy", files["hierarchy"]] if "hierarchy" in files else []
            arguments += ["--elements", "all"] if feature == ALL_ELEMENTS else []
        subprocess.run([*SCREENTELL, *arguments], env=release.environment, check=True, capture_output=True)


def rest(client: Client, feature: str, files: Files) -> object:
    given = contents(files)
    if feature == CHANGES:
        return client.compare(ScreenRequest(given["before_screenshot"]), ScreenRequest(given["screenshot"]))
    if feature == NARRATION:
        return client.narrate(given["video"])
    return client.summarize(**given, **_options(feature))


def rpc(channel: grpc.Channel, feature: str, files: Files) -> object:
    stub, given = ScreenServiceStub(channel), contents(files)
    if feature == CHANGES:
        return stub.Compare(pb.CompareRequest(**given))
    if feature != NARRATION:
        return stub.Summarize(pb.SummarizeRequest(**given, **_options(feature)))
    chunks = iter(partial(io.BytesIO(given["video"]).read, _CHUNK_BYTES), b"")
    job = stub.CreateNarration(pb.CreateNarrationRequest(chunk=chunk) for chunk in chunks)
    *_, job = stub.WatchNarration(pb.WatchNarrationRequest(id=job.id))
    if job.status != "succeeded":
        raise RuntimeError(f"A narration {job.status}.")
    return job


@contextmanager
def mcp_on_stdio(release: Release) -> Iterator[Caller]:
    server = mcp.StdioServerParameters(command=SCREENTELL[0], args=[*SCREENTELL[1:], "mcp"], env=release.environment)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(server)) as client:

        def call(feature: str, files: Files) -> None:
            result = portal.call(client.call_tool, _TOOLS.get(feature, "summarize_screen"), files | _options(feature))
            if result.is_error:
                raise RuntimeError(f"The tool failed on {feature}.")

        yield call


def _options(feature: str) -> dict[str, str]:
    return {"elements": "all"} if feature == ALL_ELEMENTS else {}


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)
