"""How often the detector's best guess lies within 5 px of the logged pointer, on real screenshots."""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from screentell.inference.runtime import Runtime
from screentell.recordings.detector import Detector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / "pointers/real"
    detector = Detector(Runtime())
    hits = defaultdict(list)
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        grey = np.asarray(cv2.imread(str(folder / label["image"]), cv2.IMREAD_GRAYSCALE), np.uint8)
        found = detector.scan(grey)
        hit = bool(found) and math.dist(found[0][:2], (label["x"], label["y"])) <= 5
        for group in ("all", label["shape"]):
            hits[group].append(hit)
    print("| Pointer | Screenshots | Within 5 px |\n|---|---|---|")
    for group, results in hits.items():
        print(f"| {group} | {len(results)} | {np.mean(results):.1%} |")


if __name__ == "__main__":
    main()
