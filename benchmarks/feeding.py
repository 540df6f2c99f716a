"""How well a screens worker feeds a device. Batches go through its own runners, without the queue.

host:   with the models' time taken out, the CPU time of a screen, and the rate in more and more processes
rate:   the same with the real models, on a device
shapes: the shapes that a GPU's models meet over many varied screens
"""

import argparse
import itertools
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from benchmarks import inputs, tables
from benchmarks.inputs import Screen
from benchmarks.runtimes import Replaying, Watching
from screentell import Options, Runtime, ScreenRequest
from screentell.inference.runtime import CUDA, allowed_cores
from screentell.jobs.protocol import Envelope, Lane, Payload
from screentell.settings import Settings
from screentell.worker.children import runners
from screentell.worker.pace import pace_on, share_cores
from screentell.worker.runner import Runner

_LISTED_SHAPES = 4
_TASK = "summarize"
_LANES = {Lane.SCREENS: "with a tree", Lane.OCR: "from pixels"}


def payloads(screens: list[Screen]) -> list[Payload]:
    return [Payload(Envelope(task=_TASK, mailbox=""), ScreenRequest(**screen).to_parts()) for screen in screens]


def batches_of(runner: Runner, screens: list[Screen]) -> dict[Lane, list[list[Payload]]]:
    """Full batches for each lane, which together hold about all of its screens."""
    with_trees, pace = payloads(screens), pace_on(CUDA)
    outcomes = runner.run(_TASK, Lane.SCREENS, with_trees)
    quick = [payload for payload, outcome in zip(with_trees, outcomes, strict=True) if outcome.result]

    def full(some: list[Payload], size: int) -> list[list[Payload]]:
        return [[some[(start + at) % len(some)] for at in range(size)] for start in range(0, len(some), size)]

    return {
        Lane.SCREENS: full(quick, pace.batch_size),
        Lane.OCR: full(payloads(inputs.without_trees(screens)), pace.ocr_batch_size),
    }


def feed(lane: Lane, batches: list[list[Payload]], seconds: float, runner: Runner) -> int:
    """Goes through the batches once, and again until the time is up. Returns how many screens were answered."""
    deadline, done = time.perf_counter() + seconds, 0
    while not done or time.perf_counter() < deadline:
        for batch in batches:
            if errors := [outcome.error for outcome in runner.run(_TASK, lane, batch) if not outcome.result]:
                sys.exit(f"A screen was not answered: {errors[0]}")
            done += len(batch)
    return done


def cpu_seconds() -> float:
    """Of this process and its children."""
    return sum(sum(one.cpu_times()[:2]) for one in [psutil.Process(), *psutil.Process().children()])


def rates(arguments: argparse.Namespace, seal: Path) -> None:
    # With the models' time taken out there is nothing to wait for, and one thread to a process means one core.
    is_host, most = arguments.measure == "host", max(arguments.processes)
    settings = Settings(device=arguments.device, threads=1 if is_host else 2)
    with (
        runners(settings, most, partial(Replaying, seal) if is_host else Runtime) as loaded,
        ThreadPoolExecutor(most) as pool,
    ):
        batches = batches_of(loaded[0], inputs.with_trees(arguments.screens))
        for lane in _LANES:
            list(pool.map(partial(feed, lane, batches[lane], 0), loaded))
        seal.touch()
        tables.heading(arguments.measure, "Screens", "Processes", "Screens/s", "Host CPU a screen")
        for lane, count in itertools.product(_LANES, arguments.processes):
            started, cpu_started = time.perf_counter(), cpu_seconds()
            done = sum(pool.map(partial(feed, lane, batches[lane], arguments.seconds), loaded[:count]))
            rate, cpu_ms = done / (time.perf_counter() - started), 1000 * (cpu_seconds() - cpu_started) / done
            tables.row(_LANES[lane], count, f"{rate:.0f}", f"{cpu_ms:.0f} ms")
        resident = [one.memory_info().rss for one in [psutil.Process(), *psutil.Process().children()]]
        print(f"\nThe largest process holds {max(resident) / 1e6:.0f} MB.")


def shapes(arguments: argparse.Namespace) -> None:
    runtime, size = Watching(Options(device=arguments.device)), pace_on(CUDA).ocr_batch_size
    runner, started = Runner(runtime, ttl_s=0), time.perf_counter()
    screens = itertools.islice(inputs.varied(arguments.pictures), arguments.count)
    batches = iter(lambda: payloads(list(itertools.islice(screens, size))), [])
    done = sum(feed(Lane.OCR, [batch], 0, runner) for batch in batches)
    print(f"{done} screens in {time.perf_counter() - started:.0f} s on {runtime.provider}\n")
    print(f"| Model, by its first input and output | Calls | p50 | Mean | Shapes | Which |\n{'|---' * 6}|")
    for model, calls in runtime.calls.items():
        seen, times = zip(*calls, strict=True)
        names = ["x".join(map(str, shape)) for shape in sorted(set(seen))]
        listed = ", ".join(names) if len(names) <= _LISTED_SHAPES else f"{names[0]} to {names[-1]}"
        spent = f"{statistics.median(times):.1f} ms | {statistics.mean(times):.1f} ms"
        print(f"| {model} | {len(calls)} | {spent} | {len(names)} | {listed} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("host", "rate", "shapes"))
    parser.add_argument("--device", choices=("auto", "cuda", "tensorrt", "cpu"), default="auto")
    parser.add_argument("--screens", type=Path, default=inputs.EXAMPLES, help="A folder of NAME.png and NAME.xml.")
    parser.add_argument("--processes", type=int, nargs="+", default=[n for n in (1, 2, 4) if n <= allowed_cores()])
    parser.add_argument("--seconds", type=float, default=3, help="Length of each row's run.")
    parser.add_argument("--pictures", type=Path, default=inputs.EXAMPLES, help="For shapes: a folder of screenshots.")
    parser.add_argument("--count", type=int, default=1000, help="For shapes: the most screens.")
    arguments = parser.parse_args()
    share_cores(CUDA)
    if arguments.measure == "shapes":
        shapes(arguments)
    else:
        with tempfile.TemporaryDirectory() as folder:
            rates(arguments, Path(folder) / "seal")


if __name__ == "__main__":
    main()
