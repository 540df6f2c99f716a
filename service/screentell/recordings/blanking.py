"""Frames with their secrets painted out: those that were typed, and those that the screen shows."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import cv2
import numpy as np

from screentell.inference.networks.ocr import Line, Ocr
from screentell.privacy.masks import MASK, Span
from screentell.privacy.screens import secret_spans
from screentell.privacy.typed import repeats
from screentell.recordings.captions import glyphs
from screentell.recordings.video import Frame, Video
from screentell.schema.narration import Action, ActionType
from screentell.schema.options import Options
from screentell.screens.order import in_reading_order
from screentell.screens.screen import Element, Role
from screentell.vision import images, rects
from screentell.vision.images import Image
from screentell.vision.rects import Box, Rect

BLANK = (128, 128, 128)
# The least height of a typed line: in pixels, and as a share of the picture's shorter side.
_LEAST_HEIGHT, _LEAST_SHARE = 20, 0.025
# What lies this many line heights around a field tells whether it is still there.
_LANDMARK = 8
# A line is read again only if one of its pixels has changed by this much.
_CHANGED = 40


@dataclass(repr=False)
class _Field:
    """Where hidden text was typed."""

    start_s: float
    x: int
    y: int
    height: float
    shape: tuple[int, ...]
    around: Rect
    edges: Image

    def shows_in(self, rgb: Image) -> bool:
        if rgb.shape != self.shape:
            return False
        return bool((self.edges & _edges(rgb, self.around)).sum() >= 0.5 * self.edges.sum())

    def text_in(self, rgb: Image) -> Rect:
        """From where the typing began to where the ink ends. Its first letters may have come earlier."""
        top, bottom = self.y - 0.6 * self.height, self.y + 0.6 * self.height
        ink = glyphs.ink(images.gray_of(images.crop(rgb, (0, top, rgb.shape[1], bottom)))).any(axis=0)
        word = next((start for start, end in glyphs.runs(ink, self.height / 6) if start <= self.x <= end), self.x)
        ends = [end for start, end in glyphs.runs(ink, 2 * self.height) if start <= self.x + self.height]
        return min(word, self.x) - self.height / 4, top, max([self.x + self.height, *ends]) + self.height / 4, bottom


def is_hidden(action: Action) -> bool:
    """Whether it is typing whose text, or a part of it, the narration does not tell."""
    return action.type == ActionType.TYPE and (not action.text or MASK in action.text)


def blanked_frames(
    file: IO[bytes],
    actions: Sequence[Action],
    times: Sequence[float],
    ocr: Ocr,
    options: Options,
    waiting: Callable[[], None] = lambda: None,
) -> Generator[Image, None, None]:
    """The frame at each of `times`. `waiting` is called for every frame that is decoded, and may raise to give up."""
    reader = _LineReader(ocr)
    fields, values = [], []
    # Enter may have cleared the field by the frame after, so the frame at the last letter is read too.
    looks = [
        (action, time) for action in filter(is_hidden, actions) for time in (action.end_s, action.keyframes.after_s)
    ]
    for (action, _), rgb in zip(looks, _frames_at(file, [time for _, time in looks], options, waiting), strict=True):
        if action.x is not None and action.y is not None:
            field, value = _learn(action.start_s, action.x, action.y, rgb, ocr)
            fields.append(field)
            # The words that the narration tells, such as a command's name, are no secret elsewhere.
            values += [word for word in value.split() if word not in action.text] if action.text else [value]

    for time, rgb in zip(times, _frames_at(file, times, options, waiting), strict=True):
        boxes = [_box_of(line, span) for line, span in secret_parts(reader.read(rgb), values)]
        boxes += [field.text_in(rgb) for field in fields if field.start_s - 1 <= time and field.shows_in(rgb)]
        yield _painted(rgb, boxes)


def blanked(rgb: Image, ocr: Ocr) -> Image:
    """A picture by itself, in which nothing is known to have been typed."""
    return _painted(rgb, [_box_of(line, span) for line, span in secret_parts(_LineReader(ocr).read(rgb))])


def _painted(rgb: Image, boxes: Iterable[Rect]) -> Image:
    picture = rgb.copy()
    for box in boxes:
        images.crop(picture, box)[:] = BLANK
    return picture


def secret_parts(lines: Sequence[Line], typed: Sequence[str] = ()) -> Iterator[tuple[Line, Span]]:
    by_box: dict[Rect | None, Line] = {line.box: line for line in lines if line.text}
    elements = in_reading_order([Element(Role.TEXT, line.text, line.box) for line in by_box.values()])
    for element, spans in zip(elements, secret_spans(elements, typed), strict=True):
        yield from ((by_box[element.box], span) for span in (*spans, *repeats(element.label, typed)))


def _box_of(line: Line, span: Span) -> Rect:
    left, top, right, bottom = line.box
    start, end = span
    # Up to the middle of the next letter, since a letter's place is known only roughly.
    return line.centers[start - 1] if start else left, top, line.centers[end] if end < len(line.text) else right, bottom


def _learn(start_s: float, x: int, y: int, rgb: Image, ocr: Ocr) -> tuple[_Field, str]:
    """The field in which typing began at a point, and what it holds."""
    least = max(_LEAST_HEIGHT, _LEAST_SHARE * min(rgb.shape[:2]))
    strip = images.clipped((x - 2 * least, y - 3 * least, x + 12 * least, y + 3 * least), rgb)
    boxes = [rects.moved(box, *strip[:2]) for box in ocr.detect(images.crop(rgb, strip))]
    height = max([least, *(bottom - top for left, top, _, bottom in boxes if top < y < bottom and left < x + least)])
    around = (x - _LANDMARK * height, y - _LANDMARK / 2 * height, x + _LANDMARK * height, y + _LANDMARK / 2 * height)
    edges = _edges(rgb, around)
    # The text itself may be shown or hidden later, and the field's border may lose its highlight.
    left, top, _, _ = images.clipped(around, rgb)
    images.crop(edges, (x - left - height, y - top - 1.2 * height, edges.shape[1], y - top + 1.2 * height))[:] = 0
    field = _Field(start_s, x, y, height, rgb.shape, around, edges)
    return field, ocr.recognize(rgb, [rects.rounded(field.text_in(rgb))])[0].text


def _edges(rgb: Image, box: Rect) -> Image:
    return np.asarray(glyphs.edges(images.gray_of(images.crop(rgb, box))), np.uint8)


class _LineReader:
    """Reads all of a frame's lines. Most are as they were in the frame before."""

    def __init__(self, ocr: Ocr) -> None:
        self._ocr = ocr
        self._known: dict[Box, tuple[Image, Line]] = {}

    def read(self, rgb: Image) -> list[Line]:
        crops = {box: images.crop(rgb, box).copy() for box in self._ocr.detect(rgb)}
        same = {box: known for box, known in self._known.items() if box in crops and _is_same(known[0], crops[box])}
        new = self._ocr.recognize(rgb, [box for box in crops if box not in same])
        self._known = same | {line.box: (crops[line.box], line) for line in new}
        return [line for _, line in self._known.values()]


def _is_same(one: Image, other: Image) -> bool:
    return one.shape == other.shape and cv2.absdiff(one, other).max() < _CHANGED


def _frames_at(
    file: IO[bytes], times: Sequence[float], options: Options, waiting: Callable[[], None]
) -> Iterator[Image]:
    """What shows at each time, in one pass. The times are nearly in order, so few frames are held."""
    if not times:
        return
    uses, upcoming = Counter(times), sorted(set(times), reverse=True)
    held: dict[float, Frame] = {}
    with Video(file, options) as video:
        frames = video.frames()
        shown, following = next(frames), next(frames, None)
        for time in times:
            while time not in held:
                while following is not None and following.time <= upcoming[-1] + 1e-3:
                    waiting()
                    shown, following = following, next(frames, None)
                held[upcoming.pop()] = shown
            uses[time] -= 1
            yield (held[time] if uses[time] else held.pop(time)).rgb()
