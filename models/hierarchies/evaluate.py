"""Pairs screenshots with their own trees and with other screens', and counts the verdicts."""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tqdm import tqdm

from models.labelling.dataset import rows, split_of
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.runtime import Runtime
from screentell.schema.options import Options
from screentell.screens import agreement, alignment
from screentell.screens.agreement import Verdict
from screentell.screens.hierarchy import dump
from screentell.screens.hierarchy.tree import Tree
from screentell.screens.hierarchy.visibility import Visible, visible
from screentell.screens.screenshot import picture
from screentell.screens.screenshot.strokes import at_reading_size
from screentell.vision.images import Image
from screentell.vision.rects import Box

PAIRINGS = ("its own", "another app's", "the same app's")
# Two captures that share more of their labels than this are one screen, and no mismatch.
SAME_SCREEN = 0.8
_BOXES = re.compile(rb" \[box=[^\]]*\]")


@dataclass
class Capture:
    app: str
    source: str
    image: Path
    hierarchy: Path

    def read(self, *, boxes: bool = True) -> tuple[Tree, Visible]:
        data = self.hierarchy.read_bytes()
        tree = dump.read(data if boxes else _BOXES.sub(b"", data), Options())
        return tree, visible(tree)

    @cached_property
    def labels(self) -> set[str]:
        return {element.label for element in self.read()[1].elements if element.label}

    def is_like(self, other: "Capture") -> bool:
        return len(self.labels & other.labels) > SAME_SCREEN * len(self.labels | other.labels)


class CountingOcr(Ocr):
    """Counts the lines that it is asked for, and reads each line of a picture only once."""

    def start(self) -> None:
        self.asked = 0
        self.lines: dict[tuple[Any, ...], Line] = {}

    def recognize(self, rgb: Image, boxes: Sequence[Box]) -> list[Line]:
        self.asked += len(boxes)
        for box in boxes:
            if (rgb.shape, box) not in self.lines:
                self.lines[rgb.shape, box] = super().recognize(rgb, [box])[0]
        return [self.lines[rgb.shape, box] for box in boxes]


def captures(data: Path, cache: Path, *, tuning: bool, per_app: int) -> list[Capture]:
    """Those whose tree has any text. With none, a tree is never used, whatever the picture shows."""
    by_app = defaultdict(list)
    for source, folder in (("phone", data / "screens"), ("web", cache / "gallery")):
        for row in rows(folder / "index.jsonl"):
            if row.get("hierarchy") and ((row.get("split") or split_of(row["app"])) == "train") == tuning:
                by_app[row["app"]].append(Capture(row["app"], source, folder / row["image"], folder / row["hierarchy"]))
    return [capture for listed in by_app.values() for capture in listed[:per_app] if capture.labels]


def partners(capture: Capture, others: list[Capture], rng: random.Random) -> Iterator[tuple[str, Capture]]:
    """The captures whose trees are tried with this one's picture."""
    unlike = [other for other in others if other.source == capture.source and not other.is_like(capture)]
    choices = (
        [capture],
        [other for other in unlike if other.app != capture.app],
        [other for other in unlike if other.app == capture.app],
    )
    for pairing, candidates in zip(PAIRINGS, choices, strict=True):
        for other in rng.sample(candidates, min(2, len(candidates))):
            yield pairing, other


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true", help="use the training apps, in place of all the others")
    parser.add_argument("--per-app", type=int, default=40, help="the most screens to take of one app")
    arguments = parser.parse_args()

    found = captures(arguments.data, arguments.cache, tuning=arguments.tuning, per_app=arguments.per_app)
    ocr, rng = CountingOcr.load(Runtime()), random.Random(0)
    verdicts: defaultdict[tuple[str, str], Counter[Verdict]] = defaultdict(Counter)
    lines_read: Counter[tuple[str, str]] = Counter()
    for capture in tqdm(found, disable=None):
        strokes = at_reading_size(picture.decode(capture.image.read_bytes(), Options()))
        ocr.start()
        for pairing, other in partners(capture, found, rng):
            for boxes in (True, False) if capture.source == "web" else (True,):
                tree, seen = other.read(boxes=boxes)
                key, ocr.asked = (capture.source if boxes else "web, no boxes", pairing), 0
                verdicts[key][agreement.compare(tree, seen, alignment.align(tree, seen, strokes), ocr)] += 1
                lines_read[key] += ocr.asked

    print("| Screens | Tree | Pairs | Refused | Incomplete | Agrees | Lines read |\n|---|---|---|---|---|---|---|")
    for key in sorted(verdicts, key=lambda key: (key[0], PAIRINGS.index(key[1]))):
        total = verdicts[key].total()
        shares = [f"{verdicts[key][verdict] / total:.1%}" for verdict in reversed(Verdict)]
        print("|", " | ".join([*key, str(total), *shares, f"{lines_read[key] / total:.1f}"]), "|")


if __name__ == "__main__":
    main()
