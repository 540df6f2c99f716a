"""Arithmetic on left, top, right, bottom."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rect = tuple[float, float, float, float]
# The same, in whole pixels.
Box = tuple[int, int, int, int]


def size(rect: Rect) -> tuple[float, float]:
    return rect[2] - rect[0], rect[3] - rect[1]


def area(rect: Rect) -> float:
    return max(0.0, rect[2] - rect[0]) * max(0.0, rect[3] - rect[1])


def clip(rect: Rect, to: Rect) -> Rect:
    return max(rect[0], to[0]), max(rect[1], to[1]), min(rect[2], to[2]), min(rect[3], to[3])


def inside(rect: Rect, other: Rect) -> float:
    """The share of `rect` that lies in `other`."""
    return area(clip(rect, other)) / whole if (whole := area(rect)) else 0.0


def union(rects: Iterable[Rect]) -> Rect:
    left, top, right, bottom = zip(*rects, strict=True)
    return min(left), min(top), max(right), max(bottom)


def scaled(rect: Rect, factor: float) -> Rect:
    return rect[0] * factor, rect[1] * factor, rect[2] * factor, rect[3] * factor


def moved(rect: Rect, x: float, y: float) -> Rect:
    return rect[0] + x, rect[1] + y, rect[2] + x, rect[3] + y


def widened(rect: Rect, across: float, down: float) -> Rect:
    return rect[0] - across, rect[1] - down, rect[2] + across, rect[3] + down


def rounded(rect: Rect) -> Box:
    return round(rect[0]), round(rect[1]), round(rect[2]), round(rect[3])


def center(rect: Rect) -> tuple[float, float]:
    return (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2


def gap(rect: Rect, x: float, y: float) -> float:
    """How far the point lies outside it, along the axis on which that is more."""
    return max(rect[0] - x, x - rect[2], rect[1] - y, y - rect[3], 0)


def shares(inner: ArrayLike, outer: ArrayLike) -> NDArray[np.float64]:
    """`inside` for many at once: a row for each of `inner`, and a column for each of `outer`."""
    first, second = np.reshape(inner, (-1, 1, 4)), np.reshape(outer, (1, -1, 4))
    overlap = np.minimum(first[..., 2:], second[..., 2:]) - np.maximum(first[..., :2], second[..., :2])
    areas = (first[..., 2:] - first[..., :2]).prod(2)
    return np.asarray(overlap.clip(0).prod(2) / np.maximum(areas, 1e-9), np.float64)
