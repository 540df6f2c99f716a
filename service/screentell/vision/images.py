"""Pictures as arrays of bytes: rows, columns and, unless gray, red, green and blue."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from screentell.vision.rects import Box, Rect

Image = NDArray[np.uint8]
PHONE_RATIO = 1.5


def is_phone(width: Any, height: Any, ratio: float = PHONE_RATIO) -> Any:
    """Whether a screen is as tall as an upright phone's. The sides may be numbers or arrays."""
    return height > ratio * width


def gray_of(rgb: Image) -> Image:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)


def shrunk(picture: Image, factor: int, least_side: int = 1) -> Image:
    """Each square of `factor` pixels a side becomes one. Rows and columns left over are dropped, so points line up."""
    if factor == 1:
        return picture
    height, width = (max(least_side, side // factor) for side in picture.shape[:2])
    whole = picture[: height * factor, : width * factor]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def blobs(mask: Any) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pixel's number among the connected patches, from 1, and each patch's left, top, width, height and area."""
    # OpenCV's default algorithm takes three times as long.
    _, labels, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(mask, 8, cv2.CV_32S, cv2.CCL_GRANA)
    return np.asarray(labels, np.int32), np.asarray(stats[1:], np.int32)


def clipped(box: Rect, picture: Image) -> Box:
    height, width = picture.shape[:2]
    left, top = min(max(round(box[0]), 0), width - 1), min(max(round(box[1]), 0), height - 1)
    return left, top, min(max(round(box[2]), left + 1), width), min(max(round(box[3]), top + 1), height)


def crop(picture: Image, box: Rect) -> Image:
    """Never empty, even for a box that lies outside."""
    left, top, right, bottom = clipped(box, picture)
    return picture[top:bottom, left:right]
