"""The service under load, beside the first release and LitServe. Callers, gateway, Redis and worker share the cores."""

import statistics
import sys
from collections.abc import Mapping, Sequence

from benchmarks import load, tables
from benchmarks.callers import Release, Service
from benchmarks.load import Screen, closed_loop, percentile
from tests.stack import free_port

CLIENTS = 32
LOADS = (1, 4, CLIENTS)
_PEER = "LitServe around today's summariser"


def without_ocr(service: Service, screens: Sequence[Screen]) -> list[Screen]:
    """Throughput is about batching, which OCR would drown, so it uses the screens whose tree is enough."""
    send = load.rest(service.server.port)
    return [screen for screen in screens if "ocr" not in send(screen)().summary["source"]["modalities"]]


def throughput(services: Mapping[Release, Service], screens: Sequence[Screen], seconds: float, rounds: int) -> None:
    current, port = Release.current(), free_port()
    command = [sys.executable, "-m", "benchmarks.litserve_peer", port]
    peer = services[current].stack.spawn(command, current.environment, port=port).ready("/health")
    protocols = {
        f"screentell {release.name}": load.rest(service.server.port, as_json=True)
        for release, service in services.items()
    } | {_PEER: load.rest(port, "/predict", as_json=True)}
    # In turns, so that a drift in the machine's speed touches all alike.
    rates: dict[str, list[float]] = {name: [] for name in protocols}
    for _ in range(rounds):
        for name, protocol in protocols.items():
            rates[name].append(closed_loop([protocol(screen) for screen in screens], CLIENTS, seconds)[1])
    peer.kill()
    tables.heading(
        f"At {CLIENTS} clients", f"{len(screens)} phone screens with their trees, as JSON", "Screens/s", "Over LitServe"
    )
    for name, values in rates.items():
        median = statistics.median(values)
        spread = f"{median:.1f} ({min(values):.1f} to {max(values):.1f})"
        tables.row(name, spread, f"{median / statistics.median(rates[_PEER]):.2f}")


def against_load(service: Service, screens: Sequence[Screen], seconds: float) -> None:
    tables.heading("As load grows", "Protocol", "Clients", "Screens/s", "p50", "p99", "Added by gateway and queue, p50")
    server = service.server
    for name, protocol in {"REST": load.rest(server.port), "gRPC": load.rpc(server.grpc_address)}.items():
        for clients in LOADS:
            answers, rate = closed_loop([protocol(screen) for screen in screens], clients, seconds)
            waits = (tables.duration(percentile(answers, rank)) for rank in (50, 99))
            added = f"{statistics.median(map(_outside_worker_ms, answers)):.1f} ms" if clients == 1 else ""
            tables.row(name, clients, f"{rate:.1f}", *waits, added)


def _outside_worker_ms(answer: load.Answer) -> float:
    return answer.ms - sum(ms for stage, ms in answer.summary["timings_ms"].items() if stage not in ("queue", "total"))


def memory(service: Service) -> dict[str, str]:
    return {
        role: f"{child.memory_info().rss / 2**20:.0f} MB"
        for role in ("screens", "recordings", "gateway")
        for child in service.server.children()
        if role in child.cmdline()
    }


def footprint(services: Mapping[Release, Service], fresh: Mapping[Release, dict[str, str]]) -> None:
    """`fresh` is each one's `memory` when it had just started."""
    columns = "Ready in", "Screens worker", "Recordings worker", "Gateway"
    tables.heading("Start and memory", "At the start, and after this run", *columns)
    for release, service in services.items():
        sizes = (f"{fresh[release][role]}, {size}" for role, size in memory(service).items())
        tables.row(release.name, f"{service.ready_s:.1f} s", *sizes)
