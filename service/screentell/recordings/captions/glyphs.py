"""Small measurements of text and glyphs that OCR does not make."""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from screentell.vision.images import Image


def edges(gray: Image, contrast: int = 28) -> Any:
    return cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > contrast


def has_rule(gray: Image, contrast: int = 8) -> bool:
    """Whether a level edge runs from side to side."""
    steps = np.abs(np.diff(gray.astype(np.int16), axis=0)) > contrast
    return bool(steps.size and steps.mean(axis=1).max() > 0.9)


def ink(gray: Image) -> Any:
    """The pixels of one line of text that stand out from its background, less any underline or border."""
    if not gray.size:
        return np.zeros(gray.shape, bool)
    distance = np.abs(gray.astype(np.int16) - np.median(gray, axis=1, keepdims=True).clip(*_background_range(gray)))
    marks = distance > max(24, 0.35 * float(np.percentile(distance, 99.5)))
    if gray.shape[1] > 2 * gray.shape[0]:
        marks[marks.mean(axis=1) > 0.9] = False
    return marks


def _background_range(gray: Image) -> tuple[float, float]:
    middle = float(np.median(gray))
    return middle - 20, middle + 20


def runs(marked: Any, gap: float = 1) -> list[tuple[int, int]]:
    """Start and end of each run of marks. Runs less than `gap` apart are joined."""
    where = np.flatnonzero(marked)
    if not len(where):
        return []
    breaks = np.flatnonzero(np.diff(where) > max(gap, 1))
    return list(zip(where[[0, *(breaks + 1)]].tolist(), (where[[*breaks, -1]] + 1).tolist(), strict=True))


def is_masked(gray: Image) -> bool:
    """Whether a line shows the dots or stars of a masked field. A phone leaves the last letter readable among them."""
    marks = ink(gray)
    glyphs = []
    for left, right in runs(marks.any(axis=0)):
        rows = np.flatnonzero(marks[:, left:right].any(axis=1))
        glyph = marks[rows[0] : rows[-1] + 1, left:right]
        height, width = glyph.shape
        # A dot is about as wide as high, and solid in the middle, unlike o, e or a.
        center = glyph[(height - 1) // 2 : height // 2 + 1, (width - 1) // 2 : width // 2 + 1]
        if abs(height - width) <= max(1, 0.25 * height) and height >= 3 and center.all():
            glyphs.append((int(rows[0]), height, width, float(glyph.mean())))
        elif height >= 3 and width > 1.7 * height and glyph.mean() > 0.65 and glyph[height // 2].mean() > 0.9:
            glyphs += [(int(rows[0]), height, height, 0.7)] * round(width / height)  # dots that touch
        else:
            glyphs.append((0, 0, 0, 0.0))
    solid = sum(fill > 0.68 for *_, fill in glyphs)
    alike = [a[1] > 0 and np.abs(np.subtract(a[:3], b[:3])).max() <= 1 for a, b in pairwise(glyphs)]
    longest = max((end - start + 1 for start, end in runs(np.array(alike))), default=0)
    return (solid > 0 and solid >= len(glyphs) - 2 and solid * 3 >= len(glyphs)) or (
        longest >= 3 and longest >= 0.7 * (len(glyphs) - 2)
    )
