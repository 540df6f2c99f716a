"""Finds lines of text. Screen text is upright, so they are boxes and not polygons."""

import math
from itertools import product

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray

from screentell.inference.runtime import Runtime
from screentell.vision.images import Image, blobs
from screentell.vision.rects import Box

_MAX_SIDE = 4096
# With fixed shapes: the side of the tiles, their overlap and their number in a batch.
_TILE, _TILE_OVERLAP, _TILES = 640, 128, 2
# The post-processing of Differentiable Binarization, chosen on the validation apps.
_PIXEL_THRESHOLD = 0.4  # the probability from which a pixel is text
_BOX_THRESHOLD = 0.55  # the least mean probability of a line's pixels
_UNCLIP_RATIO = 1.6


class TextDetector:
    def __init__(self, runtime: Runtime, graph: bytes | onnx.ModelProto) -> None:
        """`graph` takes rows of pixels with blue first."""
        self._is_tiled = runtime.fixed_shapes
        # In float everywhere: its layers are too narrow for int8 to save any time.
        shape = (_TILES, _TILE, _TILE, 3)
        self._network = runtime.by_threads(lambda threads: runtime.batched(graph, shape, threads=threads))
        self._network()  # so that a faulty model is refused now

    def detect(self, rgb: Image, *, max_pixels: int = 2_200_000) -> list[Box]:
        """Boxes around lines, from top to bottom. The picture is shrunk to `max_pixels`; text needs 7 px of height."""
        height, width = rgb.shape[:2]
        scale = min(1.0, math.sqrt(max_pixels / (width * height)), _MAX_SIDE / max(width, height))
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        heat = self._heat(np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), np.uint8))

        is_text = heat > _PIXEL_THRESHOLD
        labels, stats = blobs(is_text.view(np.uint8))
        totals = np.bincount(labels[is_text], heat[is_text], 1 + len(stats))
        boxes = []
        for (x, y, w, h, area), total in zip(stats.tolist(), totals[1:], strict=True):
            if min(w, h) < 2 or total / area < _BOX_THRESHOLD:
                continue
            # The model marks a line's core; this is the margin by which its training shrank the line.
            margin = _UNCLIP_RATIO * (w + 1) * (h + 1) / (2 * (w + h + 2))
            left, top = max(0, int((x - margin) / scale)), max(0, int((y - margin) / scale))
            right, bottom = math.ceil((x + w + margin) / scale), math.ceil((y + h + margin) / scale)
            boxes.append((left, top, min(width, right), min(height, bottom)))
        return sorted(boxes, key=lambda box: (box[1], box[0]))

    def _heat(self, rgb: Image) -> NDArray[np.float32]:
        """The probability that each pixel is in the core of a line."""
        height, width = rgb.shape[:2]
        if not self._is_tiled:
            return self._network()(_padded(rgb, -height % 32, -width % 32)[None])[0][0, 0, :height, :width]
        stride, margin = _TILE - _TILE_OVERLAP, _TILE_OVERLAP // 2
        tops, lefts = (range(0, max(1, side - _TILE_OVERLAP), stride) for side in (height, width))
        padded = _padded(rgb, tops[-1] + _TILE - height, lefts[-1] + _TILE - width)
        corners = list(product(tops, lefts))
        tiles = self._network()(np.stack([padded[top : top + _TILE, left : left + _TILE] for top, left in corners]))[0]
        heat = np.empty(padded.shape[:2], np.float32)
        for (top, left), (tile,) in zip(corners, tiles, strict=True):
            # Each tile takes over from the one before in the middle of their overlap.
            y, x = min(top, margin), min(left, margin)
            heat[top + y : top + _TILE, left + x : left + _TILE] = tile[y:, x:]
        return heat[:height, :width]


def _padded(rgb: Image, below: int, beside: int) -> Image:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return np.asarray(cv2.copyMakeBorder(bgr, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8)
