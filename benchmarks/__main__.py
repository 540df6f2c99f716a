"""Times every feature by every way of calling it, beside the first release and two peers. Run it on a quiet machine."""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import grpc

from benchmarks import callers, ocr, service, tables
from benchmarks.callers import Caller, Release, Service, milliseconds
from benchmarks.cases import INDEX, SUMMARY, Case, Inputs, contents
from benchmarks.inputs import EXAMPLES
from screentell.client import Client
from screentell.inference.runtime import allowed_cores

LIBRARY, CLI, REST, GRPC, MCP = WAYS = "Library", "CLI", "REST", "gRPC", "MCP"
PARTS = ("features", "successive", "load", "ocr")
Callers = Mapping[tuple[str, Release], Caller]


def connect(stack: ExitStack, services: Mapping[Release, Service]) -> Callers:
    found: dict[tuple[str, Release], Caller] = {}
    for release, running in services.items():
        found[LIBRARY, release] = stack.enter_context(callers.library(release))
        found[CLI, release] = partial(callers.cli, release)
        found[REST, release] = partial(callers.rest, stack.enter_context(Client(running.server.url)))
        channel = stack.enter_context(grpc.insecure_channel(running.server.grpc_address))
        found[GRPC, release] = partial(callers.rpc, channel)
    found[MCP, Release.current()] = stack.enter_context(callers.mcp_on_stdio(Release.current()))
    return found


def features(ways: Callers, cases: Sequence[Case]) -> None:
    for call in (call for (way, _), call in ways.items() if way != CLI):
        call(SUMMARY, {"screenshot": str(EXAMPLES / "screen.png")})
    tables.heading("Every feature", "Feature", "Input", *WAYS)
    for case in cases:
        times: dict[tuple[str, Release], list[float]] = defaultdict(list)
        # In turns, so that a drift in the machine's speed touches all alike.
        for number, files in enumerate(case.calls):
            for (way, release), call in ways.items():
                is_offered = case.feature in release.features and (case.feature != INDEX or way in (LIBRARY, CLI))
                # The command's time is mostly its start, which is the same for every input.
                if is_offered and (way != CLI or number == 0):
                    times[way, release].append(milliseconds(call, case.feature, files))
        cells: dict[str, list[str]] = {way: [] for way in WAYS}
        for (way, _), values in times.items():
            text = tables.duration(statistics.mean(values))
            cells[way].append(f"({text})" if cells[way] else text)
        tables.row(case.feature, case.input, *map(" ".join, cells.values()))


def successive(ways: Callers, inputs: Inputs) -> None:
    sequences = {
        "steps of one task, as screenshots": inputs.one_task(steady=True),
        "steps of that task, as frames of a video": inputs.one_task(steady=False),
        "different screens of one app": inputs.one_app(),
    }
    libraries = {release.name: call for (way, release), call in ways.items() if way == LIBRARY}
    tables.heading("Successive screens", "Mean of each screen after the first", *libraries, "Times faster")
    for name, screens in sequences.items():
        turns = ["first screen", *["next screen"] * (len(screens) - 1)]
        calls = zip(turns, screens, strict=True)
        times = [[milliseconds(call, *step) for call in libraries.values()] for step in calls]
        now, before = (statistics.mean(column) for column in zip(*times[1:], strict=True))
        tables.row(f"{len(screens)} {name}", tables.duration(now), tables.duration(before), f"{before / now:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=Path("~/.cache/screentell").expanduser())
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--count", type=int, default=6, help="Small inputs of each kind. Other counts follow it.")
    parser.add_argument("--seconds", type=float, default=3, help="Length of each run under load.")
    parser.add_argument("--rounds", type=int, default=3, help="Runs of each service at 32 clients.")
    parser.add_argument("--cases", nargs="+", default=[""], help="Time only the inputs that are named so.")
    arguments, started = parser.parse_args(), time.perf_counter()
    folder = arguments.cache.resolve() / "benchmark"
    inputs = Inputs(arguments.data.resolve(), folder, arguments.count)
    releases = Release.current(), Release.baseline(folder)
    print(f"{allowed_cores()} cores. Times in brackets are {callers.BASELINE}'s.")

    if set(arguments.parts) - {"ocr"}:
        with ExitStack() as stack:
            for release in releases:
                # A first start also compiles the code and reads the models from disk, so it is not the one timed.
                with callers.served(release):
                    pass
            services = {release: stack.enter_context(callers.served(release)) for release in releases}
            ways = connect(stack, services)
            fresh = {release: service.memory(running) for release, running in services.items()}
            if "features" in arguments.parts:
                features(ways, [case for case in inputs.cases() if any(part in case.input for part in arguments.cases)])
            if "successive" in arguments.parts:
                successive(ways, inputs)
            if "load" in arguments.parts:
                phones = [contents(files) for files in inputs.phones(2 * arguments.count)]
                screens = service.without_ocr(services[releases[0]], phones)
                service.throughput(services, screens, arguments.seconds, arguments.rounds)
                service.against_load(services[releases[0]], screens, arguments.seconds)
            service.footprint(services, fresh)
    if "ocr" in arguments.parts:
        ocr.run(inputs.as_stored(4 * arguments.count))
    print(f"\nThis run took {time.perf_counter() - started:.0f} s.")


if __name__ == "__main__":
    main()
