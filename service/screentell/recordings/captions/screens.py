"""Keyframes read as Screens, by the models that read screenshots."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
from rapidfuzz import fuzz

from screentell.inference.networks.icons import Icons
from screentell.inference.networks.layout import LayoutNetwork
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.networks.words import Words
from screentell.inference.runtime import Runtime
from screentell.recordings.captions.lines import LineFollower
from screentell.schema.common import Message, MessageKind
from screentell.screens.reader import Reader
from screentell.screens.screen import INPUTS, Element, Role, Screen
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
# With no more new lines than this, they are no page and no dialog.
_FEW_LINES = 2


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
        overlaps = rects.shares([line.box for line in then], [line.box for line in now]) > 0.5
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
        reading = Reading(screen, self._models.highlighter.highlight(screen))
        self._readings.appendleft((keyframe, reading))
        return reading

    def around(self, keyframe: Keyframe, x: float, y: float) -> Screen:
        """For what lies at a point. Any screen will do that has the same pixels there."""
        zone = rects.moved(_AROUND, x, y)
        same = (reading for earlier, reading in self._readings if looks_alike(earlier, keyframe, zone))
        return (next(same, None) or self.reading(keyframe, exact=zone)).screen

    def messages(self, reading: Reading, news: Collection[Line]) -> list[Message]:
        """The messages among `news`, less any older text that they were taken to go on from.

        A banner looks much like a field with a hint, and a toast or a field's error like a button. So those are also
        tried as text.
        """
        is_alone = len(news) <= _FEW_LINES

        def may_be_message(element: Element) -> bool:
            says_it = any(line.text.endswith(element.label) and is_among(element.box, [line]) for line in news)
            # A new page or dialog brings real buttons, and any red one would pass for an error.
            is_like = element.role == Role.FIELD or (element.role == Role.BUTTON and is_alone)
            return is_like and bool(element.label) and (is_alone or " " in element.label) and says_it

        found, elements = reading.highlights.messages, reading.screen.elements
        if any(map(may_be_message, elements)):
            as_text = [
                replace(e, role=Role.TEXT, clickable=False, states=frozenset()) if may_be_message(e) else e
                for e in elements
            ]
            again = self._models.highlighter.highlight(replace(reading.screen, elements=as_text)).messages
            kinds = (MessageKind.SUCCESS, MessageKind.ERROR) if is_alone else (MessageKind.SUCCESS,)
            found = found + [m for m in again if m.kind in kinds and all(m.text != told.text for told in found)]
        return [_new_part(message, elements, news) for message in found if is_among(message.box, news)]

    def dialog_title(self, keyframe: Keyframe, own: Sequence[Line]) -> str | None:
        """`own` are the lines that came with it. The rest lie behind, however little they are dimmed."""
        screen = self.reading(keyframe).screen
        elements = [
            replace(element, aside=element.aside or (element.role not in INPUTS and not is_among(element.box, own)))
            for element in screen.elements
        ]
        title = self._models.highlighter.highlight(replace(screen, elements=elements, layer=Role.DIALOG)).title
        if says(own, title):
            return title
        # A title bar's text is small, and so often passed over.
        upper = sorted(own, key=lambda line: line.box[1])[: 1 + len(own) // 3]
        return next((e.label for e in elements if e.role == Role.HEADING and is_among(e.box, upper)), None)


def _new_part(message: Message, elements: Sequence[Element], news: Collection[Line]) -> Message:
    parts = [
        (element.label, element.box)
        for element in elements
        if element.label and element.label in message.text and element.box and message.box
        if rects.inside(element.box, message.box) > 0.5
    ]
    new = [(label, box) for label, box in parts if is_among(box, news)]
    if not new or len(new) == len(parts):
        return message
    box = rects.rounded(rects.union([box for _, box in new]))
    return message.model_copy(update={"text": " ".join(label for label, _ in new), "box": box})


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
