"""Keyframes with the point of action boxed, as in the paper."""

from collections.abc import Iterator
from typing import IO

import cv2
import numpy as np

from screentell.inference.networks.ocr import Ocr
from screentell.inference.runtime import Runtime
from screentell.recordings.blanking import blanked_frames
from screentell.schema.narration import Action, Narration
from screentell.schema.options import Options
from screentell.vision.images import Image

BOX = 256
GREEN = (0, 255, 0)


def box_around(rgb: Image, x: int, y: int, side: int = BOX) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of a square at the point, moved to lie inside the picture."""
    height, width = rgb.shape[:2]
    left, top = max(min(x - side // 2, width - side), 0), max(min(y - side // 2, height - side), 0)
    return left, top, min(left + side, width), min(top + side, height)


def boxed(rgb: Image, x: int, y: int, side: int = BOX) -> Image:
    left, top, right, bottom = box_around(rgb, x, y, side)
    picture = rgb.copy()
    cv2.rectangle(picture, (left, top), (right - 1, bottom - 1), GREEN, max(2, min(rgb.shape[:2]) // 300))
    return picture


def png(rgb: Image) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))[1].tobytes()


def boxed_keyframes(file: IO[bytes], narration: Narration, options: Options | None = None) -> Iterator[bytes]:
    """One PNG per action, with secrets painted out: the screen just before it, or for typing that is told, just after.

    `options` are those that the recording was narrated with, whose limits it is read under.
    """
    options, actions = options or Options(), narration.actions
    times = [action.keyframes.after_s if action.text else action.keyframes.before_s for action in actions]
    for action, rgb in zip(
        actions, blanked_frames(file, actions, times, Ocr.load(Runtime(options)), options), strict=True
    ):
        yield png(_marked(rgb, action))


def _marked(rgb: Image, action: Action) -> Image:
    if action.x is None or action.y is None:
        return rgb
    picture = boxed(rgb, action.x, action.y, int(np.clip(min(rgb.shape[:2]) // 8, 48, BOX)))
    if action.x2 is not None and action.y2 is not None:
        cv2.arrowedLine(picture, (action.x, action.y), (action.x2, action.y2), GREEN, 2, cv2.LINE_AA, tipLength=0.08)
    return picture
