"""Time and peak memory for narrating a 1080p, 30 fps H.264 recording with an action every 3 s or less.

The collector records one take of a program, once, and the recordings repeat it. Each run has a process of its own.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from screentell.recordings.video import Video
from screentell.schema.options import Options

if TYPE_CHECKING:
    from models.collector.user import User

SECONDS_PER_ACTION = 3


class Run(NamedTuple):
    seconds: float
    duration_s: float
    actions: int
    peak_mb: float


def _explore(user: "User") -> None:
    while user.clock() < 58:
        user.take_turn()


def recording(folder: Path, minutes: int) -> Path:
    minute, path = folder / "minute.mp4", folder / f"{minutes}-minutes.mp4"
    if not minute.exists():
        from models.collector.labels import visible_labels
        from models.collector.programs import PROGRAMS
        from models.collector.record import record
        from models.collector.variants import Treatment, render

        folder.mkdir(parents=True, exist_ok=True)
        take = folder / "benchmark"
        if not take.with_suffix(".json").exists():
            record(PROGRAMS[0], take, _explore, (1920, 1080))
        log = json.loads(take.with_suffix(".json").read_text())
        # Played at the speed that gives the wanted rate of actions, before its waits are shortened too.
        speed = max(1, log["duration_s"] / len(visible_labels(log, False)) / SECONDS_PER_ACTION)
        render(take, minute, Treatment(fps=30, speed=speed, preset="veryfast"), {}, random.Random(0))
    repeat = ["-stream_loop", "-1", "-i", str(minute), "-t", str(minutes * 60), "-c", "copy"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *repeat, str(path)], check=True)
    return path


def _peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def decode(path: Path) -> Run:
    started = time.perf_counter()
    with path.open("rb") as file, Video(file, Options()) as video:
        for _ in video.frames():
            pass
    return Run(time.perf_counter() - started, video.duration_s, 0, _peak_mb())


def narrate(path: Path) -> Run:
    from screentell.inference.runtime import Runtime
    from screentell.recordings.narrator import Narrator

    narrator = Narrator(Runtime())
    narrator.warm_up()
    started = time.perf_counter()
    with path.open("rb") as file:
        narration = narrator.narrate(file)
    return Run(time.perf_counter() - started, narration.duration_s, len(narration.actions), _peak_mb())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path("~/.cache/screentell").expanduser())
    parser.add_argument("--minutes", type=int, nargs="+", default=[2, 20])
    args = parser.parse_args()
    print("| Recording | Work | Actions found | Time | Share of running time | Peak memory |\n" + "|---" * 6 + "|")
    runs = [(args.minutes[0], "decoding alone", decode), *((minutes, "narrating", narrate) for minutes in args.minutes)]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for minutes, name, work in runs:
            run = pool.submit(work, pool.submit(recording, args.cache / "benchmark", minutes).result()).result()
            figures = f"{run.seconds:.1f} s | {run.seconds / run.duration_s:.3f} | {run.peak_mb:.0f} MB"
            print(f"| {minutes} min | {name} | {run.actions or ''} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
