"""Backpressure, deadlines and cancellation. No worker runs here, so what is queued stays queued."""

import json
import shutil
import socket
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import grpc
import pytest

from screentell.jobs.protocol import Lane
from screentell.v1 import screen_service_pb2 as pb
from screentell.v1.screen_service_pb2_grpc import ScreenServiceStub
from tests.inputs import hierarchy, screenshot, still_recording
from tests.stack import Stack, ended, submit, wait_for

SCREEN = {"hierarchy": hierarchy()}
STILL = still_recording()
REQUEST = pb.SummarizeRequest(hierarchy=hierarchy().encode())


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture(scope="module")
def limited():
    limits = {"max_queued_screens": 4, "max_queued_recordings": 4, "max_recording_bytes": 100_000}
    with Stack(api_keys="a,b,c", upload_idle_timeout_s=2, **limits) as stack:
        stack.front = stack.gateway()
        stack.front.http.headers.update(bearer("a"))
        yield stack


@pytest.fixture
def stub(limited):
    with grpc.insecure_channel(limited.front.grpc_address) as channel:
        yield ScreenServiceStub(channel)


@contextmanager
def started_post(gateway, path, body, key="a", length=None):
    """Send a request, or the start of one, and leave its answer to the caller."""
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
    with socket.create_connection(("127.0.0.1", gateway.port), timeout=60) as connection:
        connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n".encode() + body)
        yield connection


def assert_told_to_retry(response, status, cause):
    assert (response.status_code, response.headers["Retry-After"]) == (status, "1")
    assert cause in response.json()["detail"]


def test_one_key_cannot_fill_the_queue_and_hanging_up_empties_it(limited, stub):
    gateway = limited.front
    with ExitStack() as callers:

        def queue_two(key, total):
            for _ in range(2):
                callers.enter_context(started_post(gateway, "/v1/summaries", json.dumps(SCREEN).encode(), key))
            wait_for(lambda: limited.redis.xlen(Lane.SCREENS.stream) == total)

        queue_two("a", 2)
        assert_told_to_retry(gateway.http.post("/v1/summaries", json=SCREEN), 429, "share")
        queue_two("b", 4)
        assert_told_to_retry(gateway.http.post("/v1/summaries", json=SCREEN, headers=bearer("c")), 429, "full")
        refusal = stub.Summarize.future(REQUEST, metadata=[("authorization", "Bearer c")])
        assert refusal.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert dict(refusal.trailing_metadata())["retry-after"] == "1"

        callers.enter_context(started_post(gateway, "/v1/summaries", screenshot()))
        wait_for(lambda: limited.redis.xlen(Lane.OCR.stream) == 1)
        wait_for(lambda: gateway.metric("screentell_queue_depth", state="waiting") == 5)
        wait_for(lambda: gateway.metric("screentell_queue_oldest_seconds", lane="screens") > 0)
        assert len(limited.redis.keys("*:payload:*")) == 5
    wait_for(lambda: not limited.job_keys(), 60)


@pytest.mark.parametrize("ending", ["cancel", "deadline"])
def test_a_grpc_call_that_ends_leaves_the_queue(limited, stub, ending):
    call = stub.Summarize.future(REQUEST, 3 if ending == "deadline" else None, [("authorization", "Bearer a")])
    (payload,) = wait_for(lambda: limited.redis.keys("*:payload:*"))
    if ending == "cancel":
        call.cancel()
    else:
        assert limited.redis.pttl(payload) < 3500
        assert call.code() == grpc.StatusCode.DEADLINE_EXCEEDED
    wait_for(lambda: not limited.job_keys(), 60)


def test_recordings_are_limited_by_key_and_refused_before_their_bytes(limited):
    gateway = limited.front
    jobs = [submit(gateway, STILL, **{"Idempotency-Key": key}) for key in "12"]
    with started_post(gateway, "/v1/narrations", b"", length=50_000) as connection:
        assert connection.recv(12) == b"HTTP/1.1 429"
    assert submit(gateway, STILL, **{"Idempotency-Key": "1"}) == jobs[0]
    other = submit(gateway, STILL, **bearer("b"))
    for job_id, key in zip([*jobs, other], "aab", strict=True):
        gateway.http.delete(f"/v1/narrations/{job_id}", headers=bearer(key))
    assert limited.stored() == limited.job_keys() == []


@pytest.mark.parametrize(
    ("path", "start", "length", "status"),
    [
        ("/v1/narrations", STILL[:100], 50_000, b"408"),
        ("/v1/summaries", b"{", 50_000, b"408"),
        ("/v1/narrations", b"", 100_001, b"413"),
        ("/v1/summaries", b"", 10**9, b"413"),
    ],
    ids=["stalled recording", "stalled screen", "large recording", "large screen"],
)
def test_an_upload_that_stalls_or_is_too_large_is_cut_short(limited, path, start, length, status):
    with started_post(limited.front, path, start, length=length) as connection:
        assert connection.recv(12) == b"HTTP/1.1 " + status
    wait_for(lambda: not limited.stored())


@pytest.mark.parametrize("answered_before", [False, True])
def test_headers_that_never_end_are_cut_off(limited, answered_before):
    with socket.create_connection(("127.0.0.1", limited.front.port), timeout=30) as connection:
        if answered_before:
            connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        connection.sendall(b"POST /v1/summaries HTTP/1.1\r\nHost: local")
        assert connection.makefile("rb").read().count(b"200 OK") == answered_before


def test_headers_that_are_too_long_are_refused(limited):
    with socket.create_connection(("127.0.0.1", limited.front.port), timeout=30) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: ".ljust(512 * 1024 + 1, b"x"))
        assert connection.recv(12) == b"HTTP/1.1 400"


def test_a_very_large_tree_waits_with_the_slow_work(limited):
    tree = hierarchy(rows=["Row"] * 11_000).encode()
    with started_post(limited.front, "/v1/summaries", tree):
        wait_for(lambda: limited.redis.xlen(Lane.OCR.stream) == 1)
        assert limited.redis.xlen(Lane.SCREENS.stream) == 0
    wait_for(lambda: not limited.job_keys(), 60)


def test_a_chunked_upload_is_limited_as_it_arrives(limited):
    response = limited.front.http.post("/v1/narrations", content=iter([STILL, bytes(100_000)]))
    assert response.json()["code"] == "too_large"
    wait_for(lambda: not limited.stored())


def test_a_watcher_that_hangs_up_is_let_go(limited):
    gateway = limited.front
    path = f"/v1/narrations/{submit(gateway, STILL)}"
    with gateway.http.stream("GET", f"{path}/events") as response:
        assert '"queued"' in next(response.iter_lines())
    wait_for(lambda: gateway.metric("screentell_requests_total", operation="watch_narration"), 60)
    gateway.http.delete(path)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_gateway_loads_no_model_runtime(limited):
    libraries = Path(f"/proc/{limited.front.popen.pid}/maps").read_text()
    assert "cygrpc" in libraries
    assert "onnxruntime" not in libraries


def test_a_full_redis_refuses_at_once(limited):
    limited.redis.config_set("maxmemory", 1)
    try:
        assert_told_to_retry(limited.front.http.post("/v1/summaries", json=SCREEN), 503, "memory")
        assert_told_to_retry(limited.front.http.post("/v1/narrations", content=STILL), 503, "memory")
    finally:
        limited.redis.config_set("maxmemory", 2**30)


def test_without_redis_the_gateway_is_live_and_says_so(limited):
    gateway = limited.front
    job_id = submit(gateway, STILL)
    limited.redis_server.kill()
    assert_told_to_retry(gateway.http.post("/v1/summaries", json=SCREEN), 503, "queue")
    assert_told_to_retry(gateway.http.post("/v1/narrations", content=STILL), 503, "queue")
    wait_for(lambda: not gateway.answers("/readyz?workers=false"))
    assert gateway.answers("/healthz")
    assert gateway.metric("screentell_redis_up") == 0
    assert gateway.answers(f"/v1/narrations/{job_id}")

    limited.start_redis()
    wait_for(lambda: limited.redis.xlen(Lane.RECORDINGS.stream) == 1)
    assert gateway.http.delete(f"/v1/narrations/{job_id}").status_code == 204


def test_a_full_disk_a_missing_worker_and_too_small_a_budget_are_each_named(stack):
    sizes = {"max_screenshot_bytes": 2**20, "max_hierarchy_bytes": 2**20, "max_queued_bytes": 3 * 2**20}
    gateway = stack.gateway(min_free_disk_bytes=shutil.disk_usage(stack.folder).total, request_timeout_s=3, **sizes)
    assert_told_to_retry(gateway.http.post("/v1/narrations", content=STILL), 503, "store is full")
    wait_for(lambda: gateway.metric("screentell_store_up") == 0)
    assert_told_to_retry(gateway.http.get("/readyz"), 503, "worker")
    late = gateway.http.post("/v1/summaries", json=SCREEN)
    assert (late.status_code, late.json()["code"]) == (504, "deadline_exceeded")
    assert "No screens worker" in late.json()["detail"]
    never = gateway.http.post("/v1/summaries", content=bytes(3 * 2**20))
    assert (never.status_code, "max_queued_bytes" in never.json()["detail"]) == (413, True)


def test_jobs_expire_finished_or_not(stack):
    gateway = stack.gateway(job_ttl_s=3, sweep_interval_s=0.5)
    job_id = submit(gateway, STILL)
    assert ended(gateway, job_id)["error"]["code"] == "deadline_exceeded"
    wait_for(lambda: not stack.stored() and not stack.job_keys())
    assert gateway.http.get(f"/v1/narrations/{job_id}").status_code == 404
