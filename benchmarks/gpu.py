"""Runs every model end to end on a GPU and on the CPU, and times both. Exits with 1 if their answers differ much."""

import argparse
import difflib
import io
import itertools
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.inputs import Screen
from screentell import Elements, Narrator, Options, Runtime, ScreenRequest, Summarizer
from screentell.schema.errors import SetupError

# A CPU computes in int8, so a near tie between two wordings may fall either way. What was read has less excuse.
LEAST_LIKENESS = {
    "summary with a tree": 0.7,
    "summary from pixels": 0.7,
    "all elements": 0.85,
    "changes": 0.8,
    "narration": 0.9,
}


@dataclass(frozen=True)
class Run:
    answers: list[list[str]]
    median_ms: float


class Device:
    def __init__(self, name: str) -> None:
        started = time.perf_counter()
        self.runtime = Runtime(Options(device=name))
        self._summarizer, self._narrator = Summarizer(self.runtime), Narrator(self.runtime)
        self._summarizer.warm_up()
        self._narrator.warm_up()
        print(
            f"{self.runtime.provider}: {self.runtime.threads} threads, ready in {time.perf_counter() - started:.1f} s"
        )

    def features(self, screens: list[Screen], recording: bytes) -> dict[str, list[Callable[[], list[str]]]]:
        """For each feature, a call for each input. It gives the answer's words or parts."""
        pictures = [ScreenRequest(**screen) for screen in inputs.without_trees(screens)]
        pairs = list(itertools.pairwise([*pictures, pictures[0]]))[::2]
        return {
            "summary with a tree": [partial(self._summary, ScreenRequest(**screen)) for screen in screens],
            "summary from pixels": [partial(self._summary, picture) for picture in pictures],
            "all elements": [partial(self._elements, screen["screenshot"]) for screen in screens],
            "changes": [partial(self._changes, *pair) for pair in pairs],
            "narration": [partial(self._narration, recording)],
        }

    def _summary(self, request: ScreenRequest) -> list[str]:
        summary = self._summarizer.summarize(request)
        return [*summary.summary.split(), f"kind={summary.kind}", f"title={summary.title}"]

    def _elements(self, screenshot: bytes) -> list[str]:
        elements = self._summarizer.summarize(ScreenRequest(screenshot, elements=Elements.ALL)).elements
        return [word for element in elements for word in (f"[{element.role}]", *element.label.split())]

    def _changes(self, before: ScreenRequest, after: ScreenRequest) -> list[str]:
        changes = self._summarizer.compare(before, after)
        labels = [element.label for element in (*changes.appeared, *changes.disappeared)]
        return [f"same_screen={changes.same_screen}", *" ".join(labels).split()]

    def _narration(self, recording: bytes) -> list[str]:
        actions = self._narrator.narrate(io.BytesIO(recording)).actions
        return [word for action in actions for word in action.narration.split()]


def run(calls: list[Callable[[], list[str]]]) -> Run:
    answers, times = [], []
    for call in calls:
        started = time.perf_counter()
        answers.append(call())
        times.append(1000 * (time.perf_counter() - started))
    return Run(answers, statistics.median(times))


def likeness(first: list[str], second: list[str]) -> float:
    return difflib.SequenceMatcher(None, first, second, autojunk=False).ratio()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cuda", "tensorrt", "cpu"), default="cuda", help="cpu tries this out")
    parser.add_argument("--screens", type=Path, default=inputs.EXAMPLES, help="A folder of NAME.png and NAME.xml.")
    parser.add_argument("--recording", type=Path, default=inputs.EXAMPLES / "recording.mp4")
    arguments = parser.parse_args()
    given = inputs.with_trees(arguments.screens), arguments.recording.read_bytes()
    try:
        on_device = Device(arguments.device).features(*given)
    except SetupError as error:
        parser.exit(1, f"{error}\n")
    on_cpu = Device("cpu").features(*given)

    print(f"\n| One at a time | Inputs | Same answer | Alike | CPU, p50 | {arguments.device}, p50 |\n{'|---' * 6}|")
    differences, failed = [], []
    for feature, least in LEAST_LIKENESS.items():
        ours, theirs = run(on_device[feature]), run(on_cpu[feature])
        pairs = list(zip(theirs.answers, ours.answers, strict=True))
        alike = statistics.mean(itertools.starmap(likeness, pairs))
        same = sum(first == second for first, second in pairs)
        print(
            f"| {feature} | {len(pairs)} | {same} | {alike:.0%} | {theirs.median_ms:.0f} ms | {ours.median_ms:.0f} ms |"
        )
        failed += [feature] if alike < least else []
        differences += [(feature, *pair) for pair in pairs if pair[0] != pair[1]]
    print(f"\nWhat only the CPU (-) or only {arguments.device} (+) said:")
    for feature, first, second in differences:
        print(f"  {feature}: {' '.join(word for word in difflib.ndiff(first, second) if word[0] in '+-')[:300]}")
    print(f"\nFailed: {', '.join(failed)}" if failed else "\nPassed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
