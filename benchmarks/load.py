"""Callers that put load on a service on loopback. They are light, because they share its cores."""

import base64
import http.client
import itertools
import json
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import grpc
import httpx
import numpy as np
from google.protobuf.json_format import MessageToDict

from screentell.v1.screen_service_pb2 import SummarizeRequest
from screentell.v1.screen_service_pb2_grpc import ScreenServiceStub

Screen = dict[str, bytes]
TIMEOUT_S = 180
UNREACHABLE = "unreachable"


@dataclass(frozen=True)
class Answer:
    """`outcome` is ok, one of the service's error codes, or unreachable."""

    outcome: str
    sent_at: float
    ms: float
    summary: dict[str, Any]


# Encodes a screen once, and returns a function that sends it.
Protocol = Callable[[Screen], Callable[[], Answer]]


def _answer(outcome: str, sent_at: float, summary: dict[str, Any]) -> Answer:
    return Answer(outcome, sent_at, (time.perf_counter() - sent_at) * 1000, summary)


def _json_fields(screen: Screen) -> dict[str, str]:
    return {name: (base64.b64encode(data) if name == "screenshot" else data).decode() for name, data in screen.items()}


def _post(port: int, path: str, encode: Callable[[Screen], dict[str, Any]]) -> Protocol:
    """`encode` gives the body, as arguments of httpx.Request."""
    local = threading.local()

    def prepare(screen: Screen) -> Callable[[], Answer]:
        request = httpx.Request("POST", "http://localhost", **encode(screen))
        body, headers = request.read(), {"Content-Type": request.headers["Content-Type"], "Accept": "application/json"}

        def send() -> Answer:
            if not hasattr(local, "connection"):
                local.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_S)
            sent_at = time.perf_counter()
            try:
                local.connection.request("POST", path, body, headers)
                response = local.connection.getresponse()
                document = json.loads(response.read())
            except (OSError, http.client.HTTPException) as error:
                local.connection.close()
                return _answer("no_answer" if isinstance(error, TimeoutError) else UNREACHABLE, sent_at, {})
            return _answer(_outcome(response.status, document), sent_at, document)

        return send

    return prepare


def _outcome(status: int, document: dict[str, Any]) -> str:
    if status != 200:
        return document.get("code", "failed")
    tool = document.get("result", {})
    return tool["content"][0]["text"].partition(":")[0] if tool.get("isError") else "ok"


def rest(port: int, path: str = "/v1/summaries", as_json: bool = False) -> Protocol:
    return _post(port, path, lambda screen: {"json": _json_fields(screen)} if as_json else {"files": screen})


def mcp(port: int) -> Protocol:
    def encode(screen: Screen) -> dict[str, Any]:
        call = {"name": "summarize_screen", "arguments": _json_fields(screen)}
        return {"json": {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}}

    return _post(port, "/mcp", encode)


def rpc(address: str) -> Protocol:
    stub = ScreenServiceStub(grpc.insecure_channel(address, [("grpc.max_reconnect_backoff_ms", 1000)]))

    def prepare(screen: Screen) -> Callable[[], Answer]:
        request = SummarizeRequest(**screen)

        def send() -> Answer:
            sent_at = time.perf_counter()
            try:
                summary = stub.Summarize(request, timeout=TIMEOUT_S)
            except grpc.RpcError as error:
                fallback = "no_answer" if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED else UNREACHABLE
                return _answer(dict(error.trailing_metadata() or ()).get("screentell-code", fallback), sent_at, {})
            return _answer("ok", sent_at, MessageToDict(summary, preserving_proto_field_name=True))

        return send

    return prepare


def closed_loop(sends: Sequence[Callable[[], Answer]], clients: int, seconds: float) -> tuple[list[Answer], float]:
    """Each client sends its next screen when the last is answered. Returns the answers, and how many came a second."""
    turns, started = itertools.count(), time.perf_counter()

    def client(_: int) -> list[Answer]:
        answers = []
        while not answers or time.perf_counter() - started < seconds:
            answers.append(sends[next(turns) % len(sends)]())
        return answers

    with ThreadPoolExecutor(clients) as pool:
        answers = [answer for batch in pool.map(client, range(clients)) for answer in batch]
    if failures := {answer.outcome for answer in answers} - {"ok"}:
        raise RuntimeError(f"Requests failed with {failures}.")
    return answers, len(answers) / (time.perf_counter() - started)


def open_loop(sends: Sequence[Callable[[], Answer]], per_second: float, seconds: float) -> list[Answer]:
    """Send at a fixed rate, whether or not answers come."""
    started, pending = time.perf_counter(), []
    with ThreadPoolExecutor(512) as pool:
        for turn in range(round(per_second * seconds)):
            time.sleep(max(0, started + turn / per_second - time.perf_counter()))
            pending.append(pool.submit(sends[turn % len(sends)]))
    return [future.result() for future in pending]


def percentile(answers: Sequence[Answer], rank: float) -> float:
    return float(np.percentile([answer.ms for answer in answers], rank))
