"""Names the common icons."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from screentell.inference.runtime import Runtime

SIDE = 32
_BATCH = 64


class Icons:
    def __init__(self, runtime: Runtime) -> None:
        model = runtime.model("icons")
        self.version = model.version
        self.names: list[str] = model.config["names"]
        self._threshold: float = model.config["threshold"]
        self._network = runtime.batched(model.read("icons.onnx"), (_BATCH, 1, SIDE, SIDE))

    def name(self, crops: Sequence[NDArray[np.uint8]]) -> list[str | None]:
        """A name for each RGB crop of one icon and some background, or None where the model is not sure."""
        if not crops:
            return []
        # The last class is everything else.
        known = self._network(np.stack([glyph(crop) for crop in crops])[:, None])[0][:, :-1]
        return [self.names[probs.argmax()] if probs.max() >= self._threshold else None for probs in known]


def glyph(crop: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The crop's distance from its background colour, trimmed and centred, so that themes and padding drop out."""
    if not crop.size:
        return np.zeros((SIDE, SIDE), np.float32)
    border = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    background = np.sort(border, axis=0)[len(border) // 2]
    difference = cv2.absdiff(np.ascontiguousarray(crop), np.full_like(crop, background))
    ink = np.maximum(np.maximum(difference[..., 0], difference[..., 1]), difference[..., 2])
    peak = int(ink.max())
    if peak < 16:
        return np.zeros((SIDE, SIDE), np.float32)
    x, y, width, height = cv2.boundingRect((ink > peak // 4).astype(np.uint8))
    side = max(width, height) * 9 // 8 + 1
    square = np.zeros((side, side), np.float32)
    left, top = (side - width) // 2, (side - height) // 2
    square[top : top + height, left : left + width] = ink[y : y + height, x : x + width] / peak
    method = cv2.INTER_AREA if side > SIDE else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(square, (SIDE, SIDE), interpolation=method), np.float32)
