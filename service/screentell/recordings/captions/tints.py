"""Tells a message by how it came onto the screen, however it is worded: in red or in green."""

from typing import Any

import cv2
import numpy as np

from screentell.schema.common import MessageKind
from screentell.vision import images
from screentell.vision.images import Image
from screentell.vision.rects import Box, Rect

# In degrees of CIELAB.
_HUES = {MessageKind.ERROR: (0, 56), MessageKind.SUCCESS: (115, 178)}
# The least chroma of a shading, which may be pale, and of letters or a sign against their background.
_PALE, _VIVID = 5, 12
# In heights of the line: how far to its left its sign may be, and the side of the least sign.
_SIGN_REACH, _LEAST_SIGN = 2, 0.45
# In heights of the line: how much further a banner's shading reaches to the right than a button's or a badge's.
_BANNER = 4
# With this share of a color's area there before, it is not new.
_WAS_THERE = 0.2
# Of 255. A darker box may be in the theme's hue, and mean nothing by it.
_LIGHT = 200


class Tint:
    """The colors that came with a new line."""

    def __init__(self, before: Image, after: Image, line: Box) -> None:
        self._before, self._after, self._line, self._height = before, after, line, line[3] - line[1]
        self._was, self._ground = (np.median(_lab(picture, line), axis=0) for picture in (before, after))

    @property
    def shading(self) -> MessageKind | None:
        """On a page that is itself tinted, only a change counts."""
        kind = _kind(self._ground, _PALE if self._ground[0] > _LIGHT else _VIVID)
        return kind if kind == _kind(self._ground - self._was, _PALE) else None

    @property
    def ink(self) -> MessageKind | None:
        """On a colored ground, white or black letters only seem to have the opposite color."""
        pixels = _lab(self._after, self._line)
        contrast = np.abs(pixels - self._ground).sum(axis=1)
        ink = pixels[contrast >= np.percentile(contrast, 90)].mean(axis=0)
        kind = _kind(ink, _VIVID)
        return kind if kind == _kind(ink - self._ground, _VIVID) and self._is_new(ink, self._line) else None

    @property
    def sign(self) -> MessageKind | None:
        """OCR may have taken it for the line's first letter."""
        left, top, _, bottom = self._line
        zone = (left - _SIGN_REACH * self._height, top, left + self._height, bottom)
        pixels = _lab(self._after, zone)
        vivid = pixels[(_chroma(pixels) >= _VIVID) & (_chroma(pixels - self._ground) >= _VIVID)]
        if len(vivid) < (_LEAST_SIGN * self._height) ** 2 or not self._is_new(color := vivid.mean(axis=0), zone):
            return None
        return _kind(color, _VIVID)

    @property
    def is_on_banner(self) -> bool:
        """Whether it stands at the start of a wide strip."""
        left, top, right, bottom = self._line
        reach = _BANNER * self._height
        sides = (_lab(self._after, (start, top, start + reach, bottom)) for start in (left - reach, right))
        before, beyond = ((np.abs(side - self._ground).max(axis=1) < _PALE).mean() for side in sides)
        return bool(beyond > 0.8 > before)

    def _is_new(self, color: Any, zone: Rect) -> bool:
        """A logo or a wallpaper was there before, if perhaps partly covered."""
        was, now = (
            (_chroma(_lab(picture, zone) - color) < _chroma(color) / 2).sum() for picture in (self._before, self._after)
        )
        return bool(was < _WAS_THERE * now)


def _lab(picture: Image, zone: Rect) -> Any:
    """A row for each pixel. The blur takes out the colored fringes of gray letters."""
    lab = cv2.cvtColor(cv2.blur(images.crop(picture, zone), (3, 1)), cv2.COLOR_RGB2Lab)
    return lab.reshape(-1, 3) - np.array([0, 128, 128], np.float32)


def _chroma(lab: Any) -> Any:
    return np.hypot(lab[..., 1], lab[..., 2])


def _kind(lab: Any, least_chroma: float) -> MessageKind | None:
    hue = np.degrees(np.arctan2(lab[2], lab[1]))
    kinds = (kind for kind, (low, high) in _HUES.items() if low <= hue <= high)
    return next(kinds, None) if _chroma(lab) >= least_chroma else None
