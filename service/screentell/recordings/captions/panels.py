"""Finds a menu or a dialog by its new outline. The element model passes over many of those that dim nothing."""

from typing import Any

import cv2
import numpy as np

from screentell.vision import images, rects
from screentell.vision.images import Image
from screentell.vision.rects import Rect

# Pictures are compared at half size, and these lengths are in its pixels.
_FAINT = 7  # gray levels
_SHORTEST_LEVEL, _SHORTEST_UPRIGHT = 21, 15
_JOINED = 9
_SMALLEST = (44, 28)
# How far inside its box a panel's side may lie, given its shadow.
_SIDE = 14
# In whole pixels: how far a menu may be from the point that opened it, and the widest one.
_MENU_GAP, _WIDEST_MENU = 40, 440
# How far off the middle a dialog may be, as a share of the picture's width and height.
_OFF_CENTER = (0.15, 0.25)


def new_panel(before: Image, after: Image) -> Rect | None:
    """The largest rectangle that has three new sides. Both pictures are gray."""
    if before.shape != after.shape:
        return None
    level, upright = (now & ~then for then, now in zip(_rules(before), _rules(after), strict=True))
    joined = cv2.dilate(level | upright, np.ones((_JOINED, _JOINED), np.uint8))
    panels = []
    for left, top, width, height, _ in images.blobs(joined)[1].tolist():
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            continue
        right, bottom = left + width, top + height
        sides = [
            level[top : top + _SIDE, left:right].any(axis=0).mean(),
            level[bottom - _SIDE : bottom, left:right].any(axis=0).mean(),
            upright[top:bottom, left : left + _SIDE].any(axis=1).mean(),
            upright[top:bottom, right - _SIDE : right].any(axis=1).mean(),
        ]
        if sorted(sides)[1] > 0.5:
            panels.append(rects.scaled(rects.widened((left, top, right, bottom), -(_JOINED // 2), -(_JOINED // 2)), 2))
    return max(panels, key=rects.area, default=None)


def hangs_from(panel: Rect, x: float, y: float) -> bool:
    """Whether it is narrow, and hangs from the point or stands on it, as a menu does."""
    left, top, right, bottom = panel
    is_at_point = min(abs(y - top), abs(y - bottom)) < _MENU_GAP and left - _MENU_GAP < x < right + _MENU_GAP
    return is_at_point and right - left < _WIDEST_MENU


def floats(panel: Rect, view: Rect) -> bool:
    """Whether it lies across the middle of the picture and clear of its sides, as a dialog does."""
    offsets = np.abs(np.subtract(rects.center(panel), rects.center(view))) / rects.size(view)
    return bool((offsets < _OFF_CENTER).all()) and rects.inside(rects.widened(panel, _JOINED, 0), view) == 1


def _rules(gray: Image) -> tuple[Any, Any]:
    """Long level edges, and long upright ones."""
    half = images.shrunk(gray, 2)
    level, upright = (
        (cv2.morphologyEx(half, cv2.MORPH_GRADIENT, np.ones(across, np.uint8)) > _FAINT).view(np.uint8)
        for across in ((2, 1), (1, 2))
    )
    return (
        cv2.morphologyEx(level, cv2.MORPH_OPEN, np.ones((1, _SHORTEST_LEVEL), np.uint8)),
        cv2.morphologyEx(upright, cv2.MORPH_OPEN, np.ones((_SHORTEST_UPRIGHT, 1), np.uint8)),
    )
