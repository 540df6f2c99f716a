"""Tells which script a line of text is written in, from its pixels."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from screentell.inference.runtime import Runtime
from screentell.vision.rects import Box

HEIGHT, WIDTH = 24, 96
_MOST_WINDOWS = 12
_BATCH = 64


class Scripts:
    def __init__(self, runtime: Runtime) -> None:
        model = runtime.model("scripts")
        self.version = model.version
        # Those that OCR cannot read. The network's first class is all that it can, and all that is not text.
        self.names: list[str] = model.config["names"]
        self.thresholds: dict[str, float] = model.config["thresholds"]
        self._network = runtime.batched(model.read("scripts.onnx"), (_BATCH, 1, HEIGHT, WIDTH))

    def probabilities(self, gray: NDArray[np.uint8], boxes: Sequence[Box]) -> NDArray[np.float32]:
        """A row for each box and a column for each of `names`, taken where the line is most likely in one of them."""
        if not boxes:
            return np.zeros((0, len(self.names)), np.float32)
        lines = [windows(crop(gray, box)) for box in boxes]
        by_window = self._network(np.concatenate(lines)[:, None])[0]
        by_line = np.split(by_window, np.cumsum([len(line) for line in lines[:-1]], dtype=int))
        return np.stack([probs[probs[:, 0].argmin(), 1:] for probs in by_line])


def crop(gray: NDArray[np.uint8], box: Box) -> NDArray[np.uint8]:
    left, top, right, bottom = (max(0, edge) for edge in box)
    return gray[top:bottom, left:right]


def ink(line: NDArray[np.uint8]) -> NDArray[np.float32]:
    """A line's distance from its background, from 0 to 1, so that themes drop out."""
    distance = cv2.absdiff(line, np.full_like(line, np.median(line[:, ::2])))
    return np.asarray(distance / np.float32(max(16, distance.max())), np.float32)


def windows(line: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The line at the network's height, in pieces of its width. A very long line is sampled."""
    if not line.size:
        return np.zeros((1, HEIGHT, WIDTH), np.float32)
    width = max(1, round(HEIGHT * line.shape[1] / line.shape[0]))
    method = cv2.INTER_AREA if line.shape[0] > HEIGHT else cv2.INTER_LINEAR
    strip = np.zeros((HEIGHT, max(width, WIDTH)), np.float32)
    strip[:, :width] = ink(np.asarray(cv2.resize(line, (width, HEIGHT), interpolation=method), np.uint8))
    count = min(_MOST_WINDOWS, math.ceil(width / WIDTH))
    starts = (index * (strip.shape[1] - WIDTH) // max(1, count - 1) for index in range(count))
    return np.stack([strip[:, start : start + WIDTH] for start in starts])
