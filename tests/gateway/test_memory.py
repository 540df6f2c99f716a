"""The gateway's memory stays within its budget. `make faults` runs the same trials at full size."""

import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import grpc
import pytest

from benchmarks import load, memory
from screentell.gateway.memory import MemoryBudget
from screentell.schema.errors import ScreentellError
from screentell.schema.options import MB
from screentell.settings import Settings
from screentell.v1 import screen_service_pb2 as pb
from screentell.v1.screen_service_pb2_grpc import ScreenServiceStub
from tests.inputs import still_recording

BUDGET_MB = 128
LIMITS = {"max_screenshot_bytes": 8 * MB, "max_hierarchy_bytes": MB, "max_queued_bytes": BUDGET_MB * MB}

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="memory is measured through /proc")


@on_linux
@pytest.mark.parametrize("protocol", memory.PROTOCOLS)
def test_refused_calls_are_freed_and_large_ones_are_bounded(stack, protocol):
    gateway = stack.gateway(**LIMITS)
    refused = memory.in_turn(gateway, protocol, {"hierarchy": b"x" * 2 * MB}, 40)
    assert refused.outcomes == {"too_large": 40}
    assert refused.growth_mb < BUDGET_MB / 4

    large = memory.at_once(gateway, protocol, {"screenshot": bytes(8 * MB)}, 40)
    assert large.outcomes.keys() == {"overloaded", "queued"}
    assert large.growth_mb < BUDGET_MB


def test_large_calls_leave_room_for_small_ones():
    budget = MemoryBudget(Settings(**LIMITS))
    with ExitStack() as calls:

        def admit(size):
            calls.enter_context(budget.account("key")).charge(size)

        for _ in range(10):
            admit(8 * MB)
        with pytest.raises(ScreentellError, match="Too many requests"):
            admit(8 * MB)
        with budget.account("key") as beginning, pytest.raises(ScreentellError, match="Too many requests"):
            beginning.expected = 10 * MB
            beginning.charge(1)
        for _ in range(30):
            admit(MB)
    assert budget.held == 0


def test_a_call_that_fits_runs_on_a_quiet_gateway_and_one_that_cannot_is_not_told_to_retry():
    budget = MemoryBudget(Settings(**LIMITS))
    with budget.account("key") as small, budget.account("key") as large:
        small.charge(MB)
        large.charge(120 * MB)
        with pytest.raises(ScreentellError, match="max_queued_bytes") as refusal:
            large.charge(10 * MB)
    assert refusal.value.code == "too_large"


def test_large_screens_wait_for_a_redis_connection_instead_of_failing(stack):
    gateway, count = stack.gateway(), 55  # The pool has 50 connections.
    send = load.rest(gateway.port)({"screenshot": bytes(2 * MB + 1)})
    with ThreadPoolExecutor(count) as pool:
        stack.redis_server.popen.send_signal(signal.SIGSTOP)
        calls = [pool.submit(send) for _ in range(count)]
        answered, _ = wait(calls, timeout=4)
        gateway.kill()
    assert not answered


def test_idle_streams_keep_no_other_caller_out(stack):
    gateway, done = stack.gateway(**LIMITS), threading.Event()
    with grpc.insecure_channel(gateway.grpc_address) as channel:
        stub = ScreenServiceStub(channel)
        idle = [stub.SummarizeStream(iter(done.wait, True)) for _ in range(20)]
        assert stub.CreateNarration(iter([pb.CreateNarrationRequest(chunk=still_recording())])).status == "queued"
        done.set()
        assert [list(stream) for stream in idle] == [[]] * 20


@on_linux
def test_as_many_uploads_fit_in_memory_as_in_the_queue(stack):
    assert memory.uploads(stack.gateway(), megabytes=0, count=64).outcomes == {"ok": 64}
