"""The lines of text in one frame after another. OCR is slow, so it gets only what has changed and is not known."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np
from rapidfuzz import fuzz

from screentell.inference.networks.ocr import Line, Ocr
from screentell.screens.screenshot import lines
from screentell.screens.screenshot.picture import Picture
from screentell.screens.screenshot.scripts import ScriptReader
from screentell.screens.screenshot.strokes import Strokes
from screentell.vision import images, rects
from screentell.vision.images import Image
from screentell.vision.rects import Box, Rect

# Frames are compared at half size. A step in gray level above this is more than a codec's noise or a hover's shading.
_CHANGED = 28
# In pixels: the blank that the detector needs around a change, across and down.
_MARGIN = (32, 14)
# In pixels: how far a pointer's shadow, and a codec's ringing, reach beyond its box.
_HALO = 4
# Out of 100: how much of a line is still read right with the pointer on it.
_STILL_LEGIBLE = 60
# A recording with no longer side than this has been scaled down, and its text is too small to detect as it is.
_SMALL = 640
# With more changed parts than this, one look at them all together is quicker.
_MOST_PARTS = 8
_REMEMBERED = 600
# By how many pixels the box of a line may differ from one frame to the next, and by how much any of its pixels, once
# both have been stretched to full contrast.
_JITTER, _SAME_INK = 6, 80


@dataclass(frozen=True, repr=False)
class _Reading:
    """A box that the detector found, its pixels, and the legible lines in it."""

    box: Box
    ink: Image
    lines: list[Line]
    is_under_pointer: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    def moved(self, x: int, y: int) -> "_Reading":
        def moved(line: Line) -> Line:
            centers = tuple(center + x for center in line.centers)
            return line._replace(box=rects.rounded(rects.moved(line.box, x, y)), centers=centers)

        return replace(self, box=rects.rounded(rects.moved(self.box, x, y)), lines=list(map(moved, self.lines)))


class LineFollower:
    """For one recording. Its frames are best given in order."""

    def __init__(self, ocr: Ocr, scripts: ScriptReader) -> None:
        self._ocr, self._scripts = ocr, scripts
        # Each part of the picture as it was when it was last read, at half size.
        self._seen: Image = np.zeros((0, 0), np.uint8)
        self._shown: list[_Reading] = []
        self._remembered: deque[_Reading] = deque(maxlen=_REMEMBERED)

    def read(self, picture: Picture, pointer: Rect | None) -> list[Line]:
        """A line that the pointer has moved onto stays as it was read before."""
        half = images.shrunk(picture.gray, 2)
        if half.shape == self._seen.shape:
            changed = (cv2.absdiff(half, self._seen) > _CHANGED).view(np.uint8)
        else:
            self._seen, self._shown, changed = half.copy(), [], np.ones_like(half)
        pointer = pointer and rects.widened(pointer, _HALO, _HALO)
        if pointer:
            _part(changed, pointer)[:] = 0
        if changed.any():
            self._read_changes(picture, half, changed, pointer)
        return [line for reading in self._shown for line in reading.lines]

    def _read_changes(self, picture: Picture, half: Image, changed: Image, pointer: Rect | None) -> None:
        # A change just beyond a line's end may be more of that line.
        is_stale = [_part(changed, rects.widened(reading.box, _MARGIN[0] / 2, 0)).any() for reading in self._shown]
        kept = list(compress(self._shown, np.logical_not(is_stale)))
        stale = list(compress(self._shown, is_stale))
        for reading in stale:
            _part(changed, reading.box)[:] = 1
        strokes = Strokes(picture)
        found = self._detect(strokes, _parts(changed, picture))
        # A part also takes in lines, and ends of lines, that have not changed.
        is_kept = (rects.shares(found, [reading.box for reading in kept]) > 0.5).any(1)
        boxes = [
            box
            for box, known in zip(found, np.ravel(is_kept), strict=True)
            if not known and _part(changed, box).any() and not (pointer and rects.inside(box, pointer) > 0.5)
        ]
        # A line that has grown takes in its old self.
        is_grown = (rects.shares([reading.box for reading in kept], boxes) > 0.5).any(1)
        kept = list(compress(kept, ~np.ravel(is_grown)))
        read = self._readings(strokes, boxes)
        self._shown = [*kept, *(_without_pointer(read, stale, pointer) if pointer else read)][: lines.MAX_LINES]
        np.copyto(self._seen, half, where=changed > 0)
        for box in boxes:
            _part(self._seen, box)[:] = _part(half, box)

    def _detect(self, strokes: Strokes, parts: list[Box]) -> list[Box]:
        rgb, zoom = strokes.picture.rgb, 1
        if max(rgb.shape) <= _SMALL:
            zoom = 2
            larger = cv2.resize(rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
            strokes = Strokes(Picture(np.asarray(larger, np.uint8), 1 / zoom))
        enlarged = (rects.rounded(rects.scaled(part, zoom)) for part in parts)
        found = (box for part in enlarged for box in lines.detect(strokes, self._ocr, part))
        return [rects.rounded(rects.scaled(box, 1 / zoom)) for box in found]

    def _readings(self, strokes: Strokes, boxes: list[Box]) -> list[_Reading]:
        gray = strokes.picture.gray
        recalled = {box: reading for box in boxes if (reading := self._recall(gray, box))}
        new = [box for box in boxes if box not in recalled]
        legible = {line.box: line for line in self._scripts.legible(gray, lines.recognize(strokes, self._ocr, new))[0]}
        read = [
            _Reading(box, _ink(gray, box), lines.separate([legible[box]], strokes) if box in legible else [])
            for box in new
        ]
        self._remembered.extendleft(read)
        return [*recalled.values(), *read]

    def _recall(self, gray: Image, box: Box) -> _Reading | None:
        """A line that has been scrolled, dimmed or uncovered. A codec never gives it quite the same pixels twice."""
        width, height = rects.size(box)
        around = images.clipped(rects.widened(box, _JITTER, _JITTER), gray)
        room = images.crop(gray, around)
        for known in self._remembered:
            rows, columns = known.ink.shape
            is_as_large = abs(columns - width) <= _JITTER and abs(rows - height) <= _JITTER
            if is_as_large and rows <= room.shape[0] and columns <= room.shape[1]:
                x, y = cv2.minMaxLoc(cv2.matchTemplate(room, known.ink, cv2.TM_CCOEFF_NORMED))[3]
                if cv2.absdiff(_ink(room, (x, y, x + columns, y + rows)), known.ink).max() <= _SAME_INK:
                    return known.moved(around[0] + x - known.box[0], around[1] + y - known.box[1])
        return None


def _without_pointer(read: list[_Reading], earlier: list[_Reading], pointer: Rect) -> list[_Reading]:
    """A control lights up as the pointer comes to cover its label, so the label's earlier reading is the better."""
    read = [replace(one, is_under_pointer=rects.inside(rects.widened(one.box, _HALO, 0), pointer) > 0) for one in read]
    for old in earlier:
        parts = [one for one in read if one.is_under_pointer and rects.inside(one.box, old.box) > 0.5]
        if parts and not old.is_under_pointer and rects.inside(old.box, pointer) > 0:
            text = " ".join(one.text for one in sorted(parts, key=lambda one: one.box))
            if len(text) <= len(old.text) + 1 and fuzz.partial_ratio(text, old.text) >= _STILL_LEGIBLE:
                read = [*(one for one in read if not any(one is part for part in parts)), old]
    return read


def _part(half: Image, box: Rect) -> Image:
    return images.crop(half, rects.scaled(box, 0.5))


def _ink(gray: Image, box: Box) -> Image:
    crop = images.crop(gray, box)
    return np.asarray(cv2.normalize(crop, np.empty_like(crop), 0, 255, cv2.NORM_MINMAX), np.uint8)


def _parts(changed: Image, picture: Picture) -> list[Box]:
    """Boxes that hold all the changes with room to spare, and do not overlap."""
    across, down = _MARGIN
    mask = np.asarray(cv2.dilate(changed, np.ones((down + 1, across + 1), np.uint8)), np.uint8)
    while True:
        outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, outlines)]
        if len(boxes) > _MOST_PARTS:
            boxes = [rects.rounded(rects.union(boxes))]
            break
        if all(images.crop(mask, box).all() for box in boxes):
            break
        for box in boxes:
            images.crop(mask, box)[:] = 1
    return [images.clipped(rects.scaled(box, 2), picture.gray) for box in boxes]
