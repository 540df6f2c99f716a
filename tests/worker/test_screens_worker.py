"""A screen whose caller still waits ends in exactly one answer, whatever happens to the processes."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest

from screentell.jobs.consumer import Entry
from screentell.jobs.protocol import Lane, Payload, payload_key
from screentell.worker.owners import MOST_OWNERS, Owners
from screentell.worker.screens import split
from tests.inputs import hierarchy, screenshot
from tests.stack import PATIENCE_S, wait_for

FAULTY = (sys.executable, Path(__file__).with_name("faulty.py"))


@pytest.fixture
def ask(stack):
    """Send a screen from another thread, and return once it is queued."""
    stack.settings |= {"lease_s": 2, "max_tries": 2, "request_timeout_s": 300}
    gateway = stack.front = stack.gateway()
    pool = ThreadPoolExecutor(8)

    def ask(title, mark=None, **fields):
        before = set(stack.redis.keys("*:job:*"))
        files = fields or {"hierarchy": hierarchy(title)}
        answer = pool.submit(
            gateway.http.post, "/v1/summaries", files=files, data={"app_name": mark or ""}, timeout=300
        )
        wait_for(lambda: set(stack.redis.keys("*:job:*")) - before or answer.done())
        return answer

    yield ask
    pool.shutdown(wait=False)


def title(answer):
    return answer.result().json()["title"]


def running(stack):
    return any(stack.redis.hexists(key, "token") for key in stack.redis.keys("*:job:*"))


def test_batches_are_bounded_by_bytes():
    entries = [Entry(Lane.SCREENS, b"", "", size, recovered=False) for size in (4, 6, 1, 30, 2)]
    assert [[entry.size for entry in batch] for batch in split(entries, 10)] == [[4, 6], [1], [30], [2]]


def test_owners_never_share_their_recent_lines_and_the_idlest_is_forgotten():
    owners = Owners(ttl_s=60)
    busy, idle = owners.recent("busy"), owners.recent("idle")
    assert busy is not idle
    for number in range(MOST_OWNERS):
        owners.recent(str(number))
        assert owners.recent("busy") is busy
    assert owners.recent("idle") is not idle
    assert (owners.recent(None), Owners(ttl_s=0).recent("busy")) == (None, None)


def test_a_worker_is_told_a_screens_owner_only_if_the_call_allows_caching(stack):
    keys = {"first": "a" * 32, "second": "b" * 32}
    gateway = stack.gateway(api_keys=",".join(keys.values()))
    calls = [("first", ""), ("first", "max-age=5"), ("second", ""), ("first", "no-store"), ("first", "no-cache")]
    pool = ThreadPoolExecutor(len(calls))
    for number, (key, directive) in enumerate(calls):
        headers = {"Authorization": f"Bearer {keys[key]}", "Cache-Control": directive, "X-Request-ID": str(number)}
        pool.submit(gateway.http.post, "/v1/summaries", files={"screenshot": screenshot()}, headers=headers)
    pool.shutdown(wait=False)
    wait_for(lambda: len(stack.redis.keys("*:payload:*")) == len(calls))
    envelopes = [Payload.from_hash(stack.redis.hgetall(key)).envelope for key in stack.redis.keys("*:payload:*")]
    first, again, second, *uncached = (e.owner for e in sorted(envelopes, key=lambda e: e.request_id))
    assert first == again != second
    assert (None in (first, second), uncached) == (False, [None, None])


def test_a_screen_that_crashes_workers_fails_and_takes_no_other_with_it(stack, ask):
    before, poison, after = ask("Before"), ask("Poison", "crash"), ask("After")
    other_lane = ask("", screenshot=screenshot("Picture"))
    answers = (before, poison, after, other_lane)
    worker, deaths = stack.worker("screens", FAULTY), 0
    while wait_for(lambda: not worker.alive or all(answer.done() for answer in answers)) and not worker.alive:
        deaths += 1
        worker.start()
    assert (deaths, poison.result().json()["code"]) == (2, "worker_crashed")
    assert [title(answer) for answer in (before, after, other_lane)] == ["Before", "After", "Picture"]
    assert not stack.job_keys()


def test_expired_and_failing_screens_spoil_no_batch_and_a_stuck_worker_exits(stack, ask):
    ask("Expired")
    (expired,) = stack.redis.keys("*:payload:*")
    stack.redis.pexpire(payload_key(expired.decode().rpartition(":")[2]), 1)
    failing, good = ask("Failing", "raise"), ask("Good")
    worker = stack.worker("screens", FAULTY, stall_timeout_s=8)
    assert title(good) == "Good"
    assert (failing.result().status_code, failing.result().json()["code"]) == (500, "internal")
    assert worker.metric("screentell_worker_jobs_total", outcome="expired") == 1
    assert worker.events("a screen failed")[0]["exception"] == "RuntimeError"
    assert "SECRET" not in worker.log() + failing.result().text

    ask("Stuck", "hang")
    assert worker.popen.wait(120) == 1


def test_screens_outlive_a_redis_restart_a_stalled_worker_and_a_drain(stack, ask):
    lost = ask("Lost")
    stack.redis_server.kill()
    stack.start_redis()
    first, second = stack.worker("screens", FAULTY), stack.worker("screens", FAULTY)
    assert title(lost) == "Lost"
    assert stack.front.metric("screentell_resubmitted_screens_total") == 1

    first.ready(), second.ready()
    second.popen.send_signal(signal.SIGSTOP)
    wait_for(
        lambda: stack.redis.info("clients")["blocked_clients"] <= 3 and stack.front.metric("screentell_workers") == 1
    )
    stalled = ask("Stalled", "slow")
    wait_for(lambda: running(stack))
    first.popen.send_signal(signal.SIGSTOP)
    second.popen.send_signal(signal.SIGCONT)
    assert title(stalled) == "Stalled"
    first.popen.send_signal(signal.SIGCONT)
    wait_for(lambda: first.metric("screentell_worker_jobs_total", outcome="abandoned") == 1)

    draining = ask("Draining", "slow")
    wait_for(lambda: running(stack))
    for process in (stack.front, first, second):
        process.popen.terminate()
    assert title(draining) == "Draining"
    assert [process.popen.wait(120) for process in (stack.front, first, second)] == [0, 0, 0]


def test_a_worker_of_several_processes_answers_drains_and_dies_as_one(stack, ask):
    def child():
        return max(worker.children(), key=lambda process: process.memory_info().rss)

    def has_ended(process):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE

    # Each screen is slow, so that both processes get some.
    worker = stack.worker("screens", FAULTY, screen_processes=2, max_batch_size=1).ready()
    titles = [f"Page {letter}" for letter in "ABCD"]
    assert [title(answer) for answer in [ask(name, "slow") for name in titles]] == titles
    child().kill()
    assert worker.popen.wait(PATIENCE_S) == 1

    for number in (signal.SIGTERM, signal.SIGKILL):
        worker.start().ready()
        process = child()
        assert worker.stop(number) == (0 if number == signal.SIGTERM else -number)
        wait_for(partial(has_ended, process))
