"""Keyframes read as Screens, by the models that read screenshots."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz import fuzz

from screentell.inference.networks.icons import Icons
from screentell.inference.networks.layout import LayoutNetwork
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.networks.words import Words
from screentell.inference.runtime import Runtime
from screentell.recordings.captions.lines import LineFollower
from screentell.schema.text import MASK
from screentell.screens.reader import Reader
from screentell.screens.screen import INPUTS, Role, Screen
from screentell.screens.screenshot.elements import ElementFinder
from screentell.screens.screenshot.picture import Picture
from screentell.screens.screenshot.scripts import ScriptReader
from screentell.summaries.highlights.highlighter import Highlighter, Highlights
from screentell.summaries.matching import same_text
from screentell.vision import images, rects
from screentell.vision.images import Image
from screentell.vision.rects import Rect

# OCR reads the icon before a message or a label as a symbol, a circled digit or an ideograph.
LEADING_ICON = re.compile(r"^[\u2190-\u2bff\u2e80-\u9fff] ?(?=[A-Za-z]{2})")
# A title heads many steps, so it must be surer than a single screen's.
_SURE_TITLE = 0.6
_ADDRESS = re.compile(r"(\S )?[^\s/]+[.:][^\s/]*/\S*")
# Where a control and its caption lie, in pixels from a point on it.
_AROUND = (-320, -36, 160, 18)
_KEPT_SCREENS = 3
# A step in gray level that is more than a codec's noise or a hover's shading.
_CHANGED = 56
# Out of 100: how much of a line that is partly covered must be in the whole one.
_PARTLY_COVERED = 85
_LEAST_PART = 4  # letters
_ROUGHLY_SAME = 60
_LEAST_LETTERS = 2


@dataclass(frozen=True)
class ScreenModels:
    """What reads keyframes. Any of them can be replaced."""

    ocr: Ocr
    scripts: ScriptReader
    icons: Icons
    reader: Reader
    highlighter: Highlighter

    @classmethod
    def load(cls, runtime: Runtime) -> "ScreenModels":
        ocr, scripts, words = Ocr.load(runtime), ScriptReader.load(runtime), Words(runtime)
        icons = Icons(runtime)
        reader = Reader(runtime.options, ocr, scripts, ElementFinder(LayoutNetwork(runtime, "elements"), words, icons))
        return cls(ocr, scripts, icons, reader, Highlighter(LayoutNetwork(runtime, "highlights"), words))

    @property
    def version(self) -> str:
        return f"{self.reader.version}+{self.highlighter.version}"


@dataclass(frozen=True, repr=False, eq=False)
class Keyframe:
    """A frame at its working size, and its lines. They are as OCR read them, with nothing withheld."""

    picture: Picture
    lines: list[Line]
    pointer: Rect | None

    @cached_property
    def words(self) -> list[Line]:
        """Without the lines that hold only a number, a time, a mark or an address, which change all the time."""
        worded = (line for line in self.lines if sum(map(str.isalpha, line.text)) >= _LEAST_LETTERS)
        return [line for line in worded if not _ADDRESS.fullmatch(line.text)]


class Difference(NamedTuple):
    """Of the words on two keyframes: those that came to their places, and those that left theirs."""

    came: list[Line]
    went: list[Line]

    @classmethod
    def of(cls, earlier: Keyframe, later: Keyframe) -> "Difference":
        then, now = earlier.words, later.words
        boxes = [line.box for line in then], [line.box for line in now]
        # Either way round, since a toast may leave only a short end of a line.
        overlaps = np.maximum(rects.shares(*boxes), rects.shares(*boxes[::-1]).T) > 0.5
        pairs = [(then[old], now[new]) for old, new in zip(*overlaps.nonzero(), strict=True)]
        stayed = [(old, new) for old, new in pairs if _is_same(old, new) or _is_part(old, new)]
        olds, news = {old for old, _ in stayed}, {new for _, new in stayed}
        return cls([line for line in now if line not in news], [line for line in then if line not in olds])

    @property
    def news(self) -> list[Line]:
        """What came, and did not just move. A text that stands once more than it did is new."""
        moved, news = list(self.went), []
        for line in self.came:
            if origin := next((old for old in moved if _is_same(old, line)), None):
                moved.remove(origin)
            else:
                news.append(line)
        return news


def _is_same(one: Line, other: Line) -> bool:
    # The first test is only quicker.
    return fuzz.ratio(one.text, other.text) >= _ROUGHLY_SAME and same_text(one.text, other.text, noisy=True)


def _is_part(one: Line, other: Line) -> bool:
    """Whether one is the other with an end under a menu or the pointer."""
    shorter, longer = sorted((one.text, other.text), key=len)
    return _LEAST_PART <= len(shorter) < len(longer) and fuzz.partial_ratio(shorter, longer) >= _PARTLY_COVERED


@dataclass(frozen=True, repr=False, eq=False)
class Reading:
    screen: Screen
    highlights: Highlights

    @property
    def title(self) -> str | None:
        return self.highlights.title if self.highlights.title_confidence >= _SURE_TITLE else None


class KeyframeReader:
    """For one recording. Each distinct keyframe is read once."""

    def __init__(self, models: ScreenModels) -> None:
        self._models = models
        self._lines = LineFollower(models.ocr, models.scripts)
        self._readings: deque[tuple[Keyframe, Reading]] = deque(maxlen=_KEPT_SCREENS)

    def keyframe(self, rgb: Image, pointer: Rect | None) -> Keyframe:
        picture = Picture(rgb, 1)
        return Keyframe(picture, self._lines.read(picture, pointer), pointer)

    def reading(self, keyframe: Keyframe, exact: Rect | None = None) -> Reading:
        """That of an earlier keyframe will do if it has the same words, and the same pixels within `exact`."""
        for earlier, reading in self._readings:
            if (exact is None or looks_alike(earlier, keyframe, exact)) and _has_same_words(earlier, keyframe):
                return reading
        screen = self._models.reader.read_picture(keyframe.picture, keyframe.lines)
        for element in screen.elements:
            element.label = LEADING_ICON.sub("", element.label)
        reading = Reading(screen, self.highlight(screen))
        self._readings.appendleft((keyframe, reading))
        return reading

    def around(self, keyframe: Keyframe, x: float, y: float) -> Screen:
        """For what lies at a point. Any screen will do that has the same pixels there."""
        zone = rects.moved(_AROUND, x, y)
        same = (reading for earlier, reading in self._readings if looks_alike(earlier, keyframe, zone))
        return (next(same, None) or self.reading(keyframe, exact=zone)).screen

    def highlight(self, screen: Screen) -> Highlights:
        return self._models.highlighter.highlight(screen)

    def dialog_title(self, keyframe: Keyframe, own: Sequence[Line], panel: Rect | None) -> str | None:
        """`own` are the lines that came with it. The rest lie behind, however little they are dimmed."""
        screen = self.reading(keyframe).screen
        elements = [
            replace(element, aside=element.aside or (element.role not in INPUTS and not is_among(element.box, own)))
            for element in screen.elements
        ]
        title = self.highlight(replace(screen, elements=elements, layer=Role.DIALOG)).title
        if says(own, title):
            return title
        # A title bar's text is small, and so often passed over.
        upper = sorted(own, key=lambda line: line.box[1])[: 1 + len(own) // 3]
        in_bar = [line for line in upper if panel and line.box[1] - panel[1] < rects.size(line.box)[1] / 2]
        titles = (e for e in elements if is_among(e.box, upper if e.role == Role.HEADING else in_bar) and not e.aside)
        return next((e.label for e in titles if e.role in (Role.HEADING, Role.TEXT) and e.label != MASK), None)


def _has_same_words(one: Keyframe, other: Keyframe) -> bool:
    first, second = (sorted(line.text for line in keyframe.words) for keyframe in (one, other))
    return first == second and not any(Difference.of(one, other))


def looks_alike(one: Keyframe, other: Keyframe, zone: Rect) -> bool:
    first, second = (images.crop(keyframe.picture.gray, zone) for keyframe in (one, other))
    return first.shape == second.shape and bool(cv2.absdiff(first, second).max() <= _CHANGED)


def is_among(box: Rect | None, lines: Iterable[Line]) -> bool:
    return box is not None and any(rects.inside(line.box, box) > 0.5 for line in lines)


def says(lines: Iterable[Line], title: str | None) -> bool:
    """Whether one of the lines is the title, or much of it: a title may wrap, and have a part masked."""
    return bool(title) and any(fuzz.ratio(line.text, title or "") >= _ROUGHLY_SAME for line in lines)
