"""How far a gateway's memory grows under refused and large calls. No worker runs, so what is queued stays held.

It reads the kernel's own record of the peak, which misses nothing, and so needs Linux.
"""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import load
from screentell.schema.options import MB
from tests.inputs import still_recording
from tests.stack import Process

PROTOCOLS: dict[str, Callable[[Process], load.Protocol]] = {
    "REST": lambda gateway: load.rest(gateway.port),
    "REST as JSON": lambda gateway: load.rest(gateway.port, as_json=True),
    "gRPC": lambda gateway: load.rpc(gateway.grpc_address),
    "MCP": lambda gateway: load.mcp(gateway.port),
}
_POLL_S = 0.25


@dataclass
class Trial:
    growth_mb: float = 0
    outcomes: Counter[str] = field(default_factory=Counter)


@contextmanager
def _measured(gateway: Process) -> Iterator[Trial]:
    process, trial = Path(f"/proc/{gateway.popen.pid}"), Trial()

    def peak_mb() -> float:
        return int(re.findall(r"VmHWM:\s*(\d+) kB", (process / "status").read_text())[0]) / 1024

    (process / "clear_refs").write_text("5")  # Resets the peak to the present size.
    before = peak_mb()
    yield trial
    trial.growth_mb = peak_mb() - before


def in_turn(gateway: Process, protocol: str, screen: load.Screen, count: int) -> Trial:
    send = PROTOCOLS[protocol](gateway)(screen)
    with _measured(gateway) as trial:
        trial.outcomes.update(send().outcome for _ in range(count))
    return trial


def at_once(gateway: Process, protocol: str, screen: load.Screen, count: int) -> Trial:
    """Ends, and kills the gateway, once each call is answered or has the outcome `queued`."""
    send = PROTOCOLS[protocol](gateway)(screen)
    with ThreadPoolExecutor(count) as pool:
        try:
            with _measured(gateway) as trial:
                calls = [pool.submit(send) for _ in range(count)]
                while trial.outcomes.total() < count:
                    time.sleep(_POLL_S)
                    trial.outcomes = Counter(call.result().outcome for call in calls if call.done())
                    trial.outcomes += Counter(queued=int(gateway.metric("screentell_queue_depth")))
        finally:
            gateway.kill()
    return trial


def uploads(gateway: Process, megabytes: int, count: int) -> Trial:
    """Recordings that are all under way together."""
    head, filler, together = still_recording(), bytes(MB), threading.Barrier(count, timeout=load.TIMEOUT_S)

    def chunks() -> Iterator[bytes]:
        yield head
        together.wait()
        yield from [filler] * megabytes

    def upload(_: int) -> str:
        return gateway.http.post("/v1/narrations", content=chunks()).json().get("code", "ok")

    with _measured(gateway) as trial, ThreadPoolExecutor(count) as pool:
        trial.outcomes.update(pool.map(upload, range(count)))
    return trial
