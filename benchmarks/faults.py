"""Mistreat a service on loopback, and check that it keeps its promises: `make faults`.

kills     2 gateways and 3 workers take mixed jobs while processes are killed, stalled and drained at random.
overload  Screens arrive at three times the rate at which they can be served.
video     Screens arrive while a long recording is narrated on the same cores.
memory    A gateway gets 1,000 calls that it refuses, then 100 large ones at once, on each protocol; and 64 uploads.
tree      Small screens arrive while trees of the largest size are read.

It exits with 1 if a check fails. Every part is bounded in count and time.
"""

import argparse
import random
import signal
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from functools import partial

from benchmarks import load
from benchmarks import memory as trials
from benchmarks.load import UNREACHABLE, closed_loop, open_loop, percentile
from screentell.client import Client
from screentell.schema.errors import ScreentellError
from screentell.schema.job import Job
from screentell.schema.options import MB
from screentell.settings import Settings
from tests import inputs
from tests.stack import NO_TLS, Process, Stack, job, submit, wait_for

CALLERS = 16
JOBS_PER_FAULT = 100
GIVE_UP_S = 300
LEASE_S = 3
NOT_ACCEPTED = (UNREACHABLE, "overloaded", "unavailable")
# Bad luck can kill the worker of one job three times. That ends it in an error, which is allowed.
ENDINGS = ("ok", "worker_crashed")

Checks = dict[str, bool]


class Kills:
    def __init__(self, stack: Stack, seed: int) -> None:
        self._stack, self._random = stack, random.Random(seed)
        self._workers = [stack.worker(kind) for kind in ("screens", "screens", "recordings")]
        self._gateways = [stack.gateway(), stack.gateway()]
        for worker in self._workers:
            worker.ready()
        self._protocols = [p for g in self._gateways for p in (load.rest(g.port), load.rpc(g.grpc_address))]
        self._clients = [Client(gateway.url, retries=0, verify=NO_TLS) for gateway in self._gateways]
        self._redis_restarts: list[float] = []
        self._narrations: dict[str, Job] = {}
        self._sent_again = 0

    def run(self, count: int) -> Checks:
        kinds = self._random.choices(("tree", "picture", "recording"), (92, 2, 6), k=count)
        with ThreadPoolExecutor(CALLERS) as pool:
            futures = [pool.submit(self._job, number, kind) for number, kind in enumerate(kinds)]
            faults = self._misbehave(futures)
        outcomes = Counter(future.result() for future in futures)
        print(f"jobs: {dict(Counter(kinds))}\nfaults: {dict(faults)}\noutcomes: {dict(outcomes)}")
        print(f"calls sent again after a refusal or a dead gateway: {self._sent_again}")
        for name, event in (("screens", "screen ended"), ("narrations", "narration started")):
            retried = sum(line["try"] > 1 for worker in self._workers for line in worker.events(event))
            print(f"{name} run again after their worker died or stalled: {retried}")

        for gateway in self._gateways:
            gateway.ready()
        changed = sum(c.get_narration(id_) != first for id_, first in self._narrations.items() for c in self._clients)
        records = sum(name.startswith("records/") for name in self._stack.stored())
        for job_id in self._narrations:
            self._clients[0].delete_narration(job_id)
        return {
            "none lost": outcomes.keys() <= {*ENDINGS, "wrong"},
            "none given another's answer": not outcomes["wrong"],
            "none finished twice": not changed and not self._ended_twice(),
            "a retried upload made no second job": records == kinds.count("recording"),
            "nothing left in Redis or the store": _comes_true(
                lambda: not self._stack.job_keys() and not self._stack.stored()
            ),
        }

    def _job(self, number: int, kind: str) -> str:
        """Call until a gateway accepts the job, as a client would, and judge how it ends."""
        attempt = partial(self._narrate, number) if kind == "recording" else partial(self._summarize, number, kind)
        deadline = time.monotonic() + GIVE_UP_S
        while (outcome := attempt()) in NOT_ACCEPTED and time.monotonic() < deadline:
            self._sent_again += 1
            time.sleep(0.3)
        return outcome

    def _summarize(self, number: int, kind: str) -> str:
        title = f"Room {number}"
        screen = (
            {"hierarchy": inputs.hierarchy(title).encode()}
            if kind == "tree"
            else {"screenshot": inputs.screenshot(title)}
        )
        answer = random.choice(self._protocols)(screen)()
        return "wrong" if answer.outcome == "ok" and answer.summary.get("title") != title else answer.outcome

    def _narrate(self, number: int) -> str:
        size = (160 + 2 * (number % 100), 120 + 2 * (number // 100))
        try:
            job_id = random.choice(self._clients).create_narration(inputs.still_recording(*size, 30), str(number)).id
        except ScreentellError as error:
            return error.code
        # From here the job is accepted, and is never sent again.
        deadline = time.monotonic() + GIVE_UP_S
        while time.monotonic() < deadline:
            time.sleep(0.3)
            try:
                ended = self._narrations[job_id] = random.choice(self._clients).get_narration(job_id)
            except ScreentellError as error:
                if error.code in NOT_ACCEPTED:
                    continue
                return error.code
            if not ended.ended:
                continue
            if ended.result is None:
                return ended.error.code if ended.error else ended.status
            return "ok" if (ended.result.width, ended.result.height) == size else "wrong"
        return "no_answer"

    def _misbehave(self, futures: list[Future[str]]) -> Counter[str]:
        """One fault for every so many jobs, so that a slow machine gets as many as a fast one."""
        deck: list[tuple[str, Process, Callable[[Process], None]]] = [
            ("kill -9 of Redis", self._stack.redis_server, self._restart_redis),
            *(("kill -9 of a gateway", gateway, _kill) for gateway in self._gateways),
            *(("kill -9 of a worker", worker, _kill) for worker in self._workers),
            ("SIGSTOP of a worker", self._workers[0], _stall),
            ("SIGSTOP of a worker", self._workers[2], _stall),
            ("SIGTERM of a worker", self._workers[1], _drain),
            ("SIGTERM of a gateway", self._gateways[0], _drain),
        ]
        plan, done = [], Counter[str]()
        for due in range(JOBS_PER_FAULT // 2, len(futures), JOBS_PER_FAULT):
            plan = plan or self._random.sample(deck, len(deck))
            name, process, fault = plan.pop()
            wait_for(lambda due=due: sum(future.done() for future in futures) >= due, GIVE_UP_S)
            time.sleep(self._random.uniform(0, 0.2))
            if process is self._workers[2]:
                self._catch_narrating()
            fault(process)
            done[name] += 1
        return done

    def _catch_narrating(self) -> None:
        """This worker is mostly idle, and a fault that finds it so would show nothing."""
        worker, deadline = self._workers[2], time.monotonic() + 10
        before = worker.log().count("narration started")
        while worker.log().count("narration started") == before and time.monotonic() < deadline:
            time.sleep(0.005)

    def _restart_redis(self, process: Process) -> None:
        process.kill()
        self._redis_restarts.append(time.time())
        self._stack.start_redis()

    def _ended_twice(self) -> int:
        """Jobs that two workers ended. A screen may be run again only if Redis died holding its reply."""
        narrations = Counter(line["job"] for worker in self._workers for line in worker.events("narration ended"))
        screens = defaultdict(list)
        for line in (line for worker in self._workers for line in worker.events("screen ended")):
            screens[line["job"]].append(datetime.fromisoformat(line["time"]).timestamp())
        repeats = [times for times in screens.values() if len(times) > 1]
        excused = sum(any(min(times) - 1 < at < max(times) for at in self._redis_restarts) for times in repeats)
        print(f"endings in the workers' logs: {len(screens)} screens, {len(narrations)} narrations")
        print(f"screens run again because Redis died holding the reply: {excused}")
        return len(repeats) - excused + sum(count > 1 for count in narrations.values())


def _kill(process: Process) -> None:
    process.kill()
    process.start()


def _drain(process: Process) -> None:
    process.stop()
    process.start()


def _stall(process: Process) -> None:
    process.popen.send_signal(signal.SIGSTOP)
    time.sleep(2 * LEASE_S)
    process.popen.send_signal(signal.SIGCONT)


def _comes_true(condition: Callable[[], bool]) -> bool:
    try:
        return bool(wait_for(condition, 90))
    except TimeoutError:
        return False


def kills(arguments: argparse.Namespace) -> Checks:
    settings = {"lease_s": LEASE_S, "log_level": "debug", "upload_timeout_s": 30, "sweep_interval_s": 10}
    with Stack(cache_ttl_s=0, **settings) as stack:
        return Kills(stack, arguments.seed).run(arguments.jobs)


def _example(server: Process) -> list[Callable[[], load.Answer]]:
    files = {"screenshot": "screen.png", "hierarchy": "screen.xml"}
    return [load.rest(server.port)({name: (inputs.EXAMPLES / file).read_bytes() for name, file in files.items()})]


def overload(arguments: argparse.Namespace) -> Checks:
    with Stack(cache_ttl_s=0, request_timeout_s=None, max_queue_wait_s=None) as stack:  # None is the default.
        server = stack.serve(recording_workers=0).ready()
        _, capacity = closed_loop(_example(server), 8, arguments.seconds / 6)
        processes, megabytes, over = server.children(), [], threading.Event()

        def sample_memory() -> None:
            while not over.wait(0.5):
                megabytes.append(sum(process.memory_info().rss for process in processes) / 2**20)

        threading.Thread(target=sample_memory, daemon=True).start()
        answers = open_loop(_example(server), 3 * capacity, arguments.seconds)
        over.set()

    accepted, refused = ([a for a in answers if a.outcome == outcome] for outcome in ("ok", "overloaded"))
    # The queue fills during the first third.
    starts = [answers[0].sent_at + arguments.seconds * third / 3 for third in range(3)]
    p99 = [percentile([a for a in accepted if 0 <= a.sent_at - start < arguments.seconds / 3], 99) for start in starts]
    peaks = [max(megabytes[len(megabytes) * third // 3 : len(megabytes) * (third + 1) // 3]) for third in range(3)]
    most, longest_s = (Settings.model_fields[name].default for name in ("max_queued_screens", "max_queue_wait_s"))
    full_queue_ms = 1000 * min(most / capacity, longest_s)
    print(f"capacity {capacity:.1f} screens/s, at which a full queue takes {full_queue_ms:.0f} ms")
    print(f"offered {3 * capacity:.1f}/s: {dict(Counter(answer.outcome for answer in answers))}")
    print(f"p99 of accepted, by thirds of the run: {', '.join(f'{ms:.0f}' for ms in p99)} ms")
    print(f"refusals: p50 {percentile(refused, 50):.0f} ms, p99 {percentile(refused, 99):.0f} ms")
    print(f"peak memory of all processes, by thirds: {', '.join(f'{mb:.0f}' for mb in peaks)} MB")
    return {
        "each screen is answered or refused with 429": len(accepted) + len(refused) == len(answers),
        "p99 stays within twice a full queue": max(p99) < 2 * full_queue_ms,
        "memory grows less than 5% once the queue is full": peaks[2] < 1.05 * peaks[1],
    }


def video(arguments: argparse.Namespace) -> Checks:
    with Stack(cache_ttl_s=0) as stack:
        server = stack.serve().ready()
        wait_for(lambda: server.metric("screentell_workers", kind="recordings"))
        idle, _ = closed_loop(_example(server), 1, arguments.seconds / 6)
        job_id = submit(server, inputs.long_recording(3600))
        before = wait_for(lambda: job(server, job_id)["progress"])
        busy, _ = closed_loop(_example(server), 1, arguments.seconds / 3)
        after = job(server, job_id)
    for name, answers in (("idle", idle), ("during a 1-hour recording", busy)):
        print(f"{name}: p50 {percentile(answers, 50):.0f} ms, p95 {percentile(answers, 95):.0f} ms")
    return {
        "the recording ran throughout": after["status"] == "running" and after["progress"] > before,
        "p95 of screens is at most doubled": percentile(busy, 95) < 2 * percentile(idle, 95),
    }


def memory(_: argparse.Namespace) -> Checks:
    budget_mb = Settings.model_fields["max_queued_bytes"].default / MB
    checks = {}

    def check(name: str, trial: trials.Trial, outcomes: set[str], most_mb: float) -> None:
        print(f"{name}: grew by {trial.growth_mb:.0f} MB at most; {dict(trial.outcomes)}", flush=True)
        checks[f"{name}: within {most_mb:.0f} MB"] = trial.growth_mb < most_mb and trial.outcomes.keys() == outcomes

    for protocol in trials.PROTOCOLS:
        with Stack(max_hierarchy_bytes=MB // 2) as stack:
            gateway = stack.gateway()
            for count, screen in ((1000, {"hierarchy": b"x" * MB}), (20, {"screenshot": bytes(33 * MB)})):
                trial = trials.in_turn(gateway, protocol, screen, count)
                check(f"{protocol}, {count} refused", trial, {"too_large"}, budget_mb / 2)
        with Stack() as stack:
            trial = trials.at_once(stack.gateway(), protocol, {"screenshot": bytes(30 * MB)}, 100)
            check(f"{protocol}, 100 of 30 MB at once", trial, {"overloaded", "queued"}, budget_mb)
    with Stack() as stack:
        check("64 uploads at once", trials.uploads(stack.gateway(), 20, 64), {"ok"}, budget_mb)
    return checks


def tree(arguments: argparse.Namespace) -> Checks:
    largest = inputs.hierarchy(rows=[f"Row {number}" for number in range(99_000)]).encode()
    with Stack(cache_ttl_s=0) as stack, ThreadPoolExecutor(1) as pool:
        server = stack.serve(recording_workers=0).ready()
        idle, _ = closed_loop(_example(server), 1, arguments.seconds / 6)
        large = pool.submit(closed_loop, [load.rest(server.port)({"hierarchy": largest})], 1, arguments.seconds / 6)
        busy, _ = closed_loop(_example(server), 1, arguments.seconds / 6)
        for name, answers in (("idle", idle), ("beside large trees", busy), ("the large trees", large.result()[0])):
            print(f"{name}: p50 {percentile(answers, 50):.0f} ms, p95 {percentile(answers, 95):.0f} ms")
    return {"p50 of small screens is at most tripled": percentile(busy, 50) < 3 * percentile(idle, 50)}


def main() -> None:
    parts = {part.__name__: part for part in (kills, overload, video, memory, tree)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--jobs", type=int, default=2000)
    parser.add_argument("--seconds", type=float, default=60, help="Length of the overload.")
    parser.add_argument("--seed", type=int, default=1, help="Fixes the mix of jobs and the order of faults.")
    arguments = parser.parse_args()
    passed = True
    for name in arguments.only or parts:
        print(f"== {name}", flush=True)
        for check, held in parts[name](arguments).items():
            print(f"{'ok    ' if held else 'FAILED'} {check}", flush=True)
            passed &= held
    sys.exit(not passed)


if __name__ == "__main__":
    main()
