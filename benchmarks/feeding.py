"""How well the host feeds a device. Batches are run as a screens worker runs them, without the queue.

host:   with the models' time taken out, the CPU time of a screen, and the rate on more and more threads
rate:   the same with the real models, on a device
shapes: the shapes that a GPU's models meet over many varied screens
"""

import argparse
import itertools
import statistics
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import inputs
from benchmarks.inputs import Screen
from benchmarks.runtimes import Replaying, Watching
from screentell import Options, Runtime, ScreenRequest, Summarizer, Summary
from screentell.inference.runtime import CUDA, allowed_cores
from screentell.worker.pace import pace_on, share_cores

_LISTED_SHAPES = 4


def feed(summarizer: Summarizer, batches: Iterable[list[Screen]], in_flight: int) -> int:
    """Returns how many screens were answered."""
    remaining, lock = iter(batches), threading.Lock()

    def take() -> list[Screen]:
        with lock:
            return next(remaining, [])

    def loop(_: int) -> int:
        done = 0
        for batch in iter(take, []):
            for result in summarizer.summarize_batch([ScreenRequest(**screen) for screen in batch]):
                if not isinstance(result, Summary):
                    raise result
            done += len(batch)
        return done

    with ThreadPoolExecutor(in_flight) as pool:
        return sum(pool.map(loop, range(in_flight)))


def again_and_again(batch: list[Screen], seconds: float) -> Iterator[list[Screen]]:
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        yield batch


def lanes(summarizer: Summarizer, screens: list[Screen]) -> dict[str, list[Screen]]:
    """A full batch for each of the worker's lanes."""
    results = summarizer.summarize_batch([ScreenRequest(**screen) for screen in screens], ocr=False)
    quick = [screen for screen, result in zip(screens, results, strict=True) if isinstance(result, Summary)]
    pace = pace_on(summarizer.info.provider)
    return {
        "with a tree": list(itertools.islice(itertools.cycle(quick), pace.batch_size)),
        "from pixels": list(itertools.islice(itertools.cycle(inputs.without_trees(screens)), pace.ocr_batch_size)),
    }


def rates(runtime: Runtime, arguments: argparse.Namespace) -> None:
    summarizer = Summarizer(runtime)
    batches = lanes(summarizer, inputs.with_trees(arguments.screens))
    feed(summarizer, batches.values(), in_flight=1)
    real_runs = runtime.real_runs if isinstance(runtime, Replaying) else None
    print(f"| Screens | Threads | Batches in flight | Screens/s | Host CPU a screen |\n{'|---' * 5}|")
    for (lane, batch), threads in itertools.product(batches.items(), arguments.threads):
        runtime.threads = threads
        # One thread means one in all, so that the first row is that of a single core.
        in_flight = min(threads, pace_on(summarizer.info.provider).batches_in_flight)
        started, cpu_started = time.perf_counter(), time.process_time()
        done = feed(summarizer, again_and_again(batch, arguments.seconds), in_flight)
        rate, cpu_ms = done / (time.perf_counter() - started), 1000 * (time.process_time() - cpu_started) / done
        print(f"| {lane} | {threads} | {in_flight} | {rate:.0f} | {cpu_ms:.0f} ms |", flush=True)
    if isinstance(runtime, Replaying) and runtime.real_runs != real_runs:
        sys.exit("A model ran while the host was being timed, so these figures are too high.")


def shapes(arguments: argparse.Namespace) -> None:
    runtime, pace = Watching(Options(device=arguments.device)), pace_on(CUDA)
    summarizer, started = Summarizer(runtime), time.perf_counter()
    screens = itertools.islice(inputs.varied(arguments.pictures), arguments.count)
    in_time = itertools.takewhile(lambda _: time.perf_counter() - started < arguments.most_seconds, screens)
    batches = iter(lambda: list(itertools.islice(in_time, pace.ocr_batch_size)), [])
    done = feed(summarizer, batches, pace.batches_in_flight)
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
    parser.add_argument("--threads", type=int, nargs="+", default=[n for n in (1, 2, 4, 8) if n <= allowed_cores()])
    parser.add_argument("--seconds", type=float, default=3, help="Length of each row's run.")
    parser.add_argument("--pictures", type=Path, default=inputs.EXAMPLES, help="For shapes: a folder of screenshots.")
    parser.add_argument("--count", type=int, default=1000, help="For shapes: the most screens.")
    parser.add_argument("--most-seconds", type=float, default=3600, help="For shapes: take no more screens after this.")
    arguments = parser.parse_args()
    share_cores(CUDA)
    if arguments.measure == "shapes":
        shapes(arguments)
    else:
        rates(Replaying() if arguments.measure == "host" else Runtime(Options(device=arguments.device)), arguments)


if __name__ == "__main__":
    main()
