"""The YOLO pointer detector: fixed-size grey tiles in, hotspots out."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from screentell.inference.runtime import Runtime
from screentell.schema.errors import SetupError
from screentell.vision.images import Image


class Shape(IntEnum):
    """A kind of pointer. The values are the detector's class numbers."""

    ARROW = 0
    IBEAM = 1
    HAND = 2
    RESIZE = 3
    CROSS = 4
    TOUCH = 5


TILE = 128
MARGIN = 16  # a pointer this near a tile's edge is better seen from the next tile
LARGEST_BATCH = 32
# A detection this near a tile's left, top, right or bottom edge may be of a shape that the edge cuts.
_CUT_MARGINS = (6, 6, 10, 12)
_MOST_PER_TILE = 4
_AGREEING = 3  # pixels between the hotspots of cells that see the same pointer
_OVERLAP = 0.6  # of a pointer's size; two hotspots that are nearer belong to one pointer
Scores = NDArray[np.float32]


class PointerThresholds(BaseModel, frozen=True, extra="forbid"):
    """Levels of the detector's score. The defaults suit the folders whose manifests name none."""

    # Below this, nothing is detected.
    detection: float = Field(default=0.15, gt=0)
    # From these, the search for a pointer or for a touch dot stops.
    confident: float = 0.6
    confident_touch: float = 0.75
    # Beside a mouse pointer that scores this much, nothing is a touch dot, except on a phone.
    plain_mouse: float = 0.72
    # A phone's icons often pass for shapes that it never shows. Such a shape needs this much.
    rare_on_phone: float = 0.72
    # What a lone new blob scores when nothing is detected, on a phone and elsewhere.
    touch_blob: float = 0.58
    cursor_blob: float = 0.36
    # Factors for a still picture, where a cross may be a plus button, a dot a round one, and an I-beam a caret.
    still_weights: dict[str, float] = {"cross": 0.5, "touch": 0.4, "resize": 0.75, "ibeam": 0.8}


class Detection(NamedTuple):
    """The hotspot, and the length of the pointer's longer side."""

    x: float
    y: float
    size: float
    shape: Shape
    score: float

    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of the pixels that the pointer may cover."""
        left, top, right, bottom = _EXTENTS.get(self.shape, (0.55, 0.55, 0.55, 0.55))
        size = self.size
        return self.x - left * size - 2, self.y - top * size - 2, self.x + right * size + 2, self.y + bottom * size + 2

    def overlaps(self, other: "Detection") -> bool:
        return max(abs(self.x - other.x), abs(self.y - other.y)) < _OVERLAP * max(self.size, other.size)


_EXTENTS = {Shape.ARROW: (0.15, 0.15, 0.8, 1.05), Shape.HAND: (0.5, 0.45, 0.7, 1.0), Shape.IBEAM: (0.3, 0.6, 0.3, 0.6)}


class Detector:
    """Threads may share it."""

    def __init__(self, runtime: Runtime) -> None:
        model = runtime.model("pointer")
        self.version = model.version
        self.thresholds = model.thresholds(PointerThresholds)
        self._network = runtime.batched(model.read("pointer.onnx"), (LARGEST_BATCH, 1, TILE, TILE))
        self.provider = runtime.provider
        if self._run(np.zeros((1, TILE, TILE), np.uint8)).shape[1] != 4 + len(Shape):
            raise SetupError("The pointer model must give a box and six class scores per cell, with no NMS.")

    def scan(self, gray: Image) -> list[Detection]:
        """Search a whole picture. The best detection comes first."""
        height, width = gray.shape
        stride = TILE - 2 * MARGIN
        xs, ys = (range(TILE // 2, max(side, TILE) + stride - TILE // 2, stride) for side in (width, height))
        found = self.around(gray, [(x, y) for y in ys for x in xs])
        weights = self.thresholds.still_weights
        return _non_max_suppression(
            [one._replace(score=one.score * weights.get(one.shape.name.lower(), 1)) for one in found]
        )

    def around(self, gray: Image, centers: Sequence[tuple[float, float]]) -> list[Detection]:
        """Search one tile around each centre. The best detection comes first."""
        if not centers:
            return []
        if min(gray.shape) < TILE:
            below, beside = (max(0, TILE - side) for side in gray.shape)
            gray = np.asarray(cv2.copyMakeBorder(gray, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8)
        height, width = gray.shape
        corners = [
            (min(max(int(x) - TILE // 2, 0), width - TILE), min(max(int(y) - TILE // 2, 0), height - TILE))
            for x, y in centers
        ]
        output = self._run(np.stack([gray[top : top + TILE, left : left + TILE] for left, top in corners]))
        found = []
        cut_left, cut_top, cut_right, cut_bottom = _CUT_MARGINS
        for (left, top), cells in zip(corners, output, strict=True):
            for detection in _decode(cells, self.thresholds.detection):
                x, y = detection.x + left, detection.y + top
                # A shape cut by the tile's edge is easily mistaken, unless that edge is the picture's.
                cut = (left > 0 and detection.x < cut_left) or (left < width - TILE and detection.x > TILE - cut_right)
                cut |= (top > 0 and detection.y < cut_top) or (top < height - TILE and detection.y > TILE - cut_bottom)
                if not cut:
                    found.append(detection._replace(x=min(max(x, 0), width - 1), y=min(max(y, 0), height - 1)))
        return _non_max_suppression(found)

    def _run(self, tiles: Image) -> Scores:
        return self._network(tiles[:, None] / np.float32(255))[0]


def _decode(cells: Scores, min_score: float) -> list[Detection]:
    """Boxes are centred on the hotspot. Cells that agree on a pointer are averaged, which steadies it."""
    scores = cells[4:].max(axis=0)
    found: list[Detection] = []
    while scores[best := int(scores.argmax())] >= min_score and len(found) < _MOST_PER_TILE:
        apart = np.abs(cells[:2] - cells[:2, best, None]).max(axis=0)
        weights = scores**2 * (apart < _AGREEING)
        x, y, width, height = (cells[:4] @ weights / weights.sum()).tolist()
        found.append(Detection(x, y, (width + height) / 2, Shape(int(cells[4:, best].argmax())), float(scores[best])))
        scores = scores * (apart > max(_OVERLAP * width, _AGREEING))
    return found


def _non_max_suppression(detections: list[Detection]) -> list[Detection]:
    """Of detections that overlap, whatever their shapes, the best. The best of all comes first."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda detection: -detection.score):
        if not any(detection.overlaps(other) for other in kept):
            kept.append(detection)
    return kept
