"""Whether a tree tells what its screenshot shows, decided by reading a few words instead of all of them."""

import math
from collections import Counter
from collections.abc import Iterable
from enum import Enum
from itertools import chain
from typing import TypeVar

import numpy as np
from rapidfuzz import fuzz

from screentell.inference.networks.ocr import Ocr
from screentell.privacy.screens import LONGEST_READ
from screentell.screens.alignment import Placement, letters
from screentell.screens.hierarchy.tree import Tree
from screentell.screens.hierarchy.visibility import Visible
from screentell.screens.screen import CONTROLS, INPUTS, Element, Role
from screentell.vision import rects
from screentell.vision.rects import Box, Rect

_AnyBox = TypeVar("_AnyBox", Box, Rect)

# Widths of a sample, in its heights: two words or so.
_SAMPLE_LENGTH = 7
_TALLEST_LINE = 60
_LEAST_CONFIDENCE = 0.85
# Out of 100. It allows for a misread letter or two.
_LEAST_LIKENESS = 80
_MOST_LETTERS = 200_000
_MOST_ELEMENTS = 1000
# A box with fewer strokes' pixels than this is blank.
_LEAST_STROKES = 8

# These were chosen on the training apps, with `make evaluate-hierarchies ARGS=--tuning`.
_MOST_SAMPLES = 12
# Reading stops when this many samples have borne the tree out, and none has not.
_ENOUGH_CLAIMS, _ENOUGH_LINES, _ENOUGH_UNPLACED = 4, 2, 6
# The share of its samples that may fail before a tree is refused.
_STALE_SHARE, _STALE_SHARE_UNPLACED = 0.34, 0.25
_DECISIVE_FAILURES = 5
# In a picture full of other words, one failure outweighs this many claims that hold: bars stay from page to page.
_HELD_PER_FAILURE = 4


class Verdict(Enum):
    AGREES = "agrees"
    # The picture has text that the tree lacks: a web view, a canvas, a popup.
    INCOMPLETE = "incomplete"
    # The tree has text that the picture lacks.
    STALE = "stale"


def occurs(text: str, within: str) -> bool:
    """Whether OCR's `text` is in the `letters` of some labels."""
    text = letters(text)
    if text in within:
        return True
    # Padded, or a text that is longer than `within` would be searched for it instead.
    return bool(fuzz.partial_ratio(text, within.center(len(within) + 2 * len(text)), score_cutoff=_LEAST_LIKENESS))


def compare(tree: Tree, seen: Visible, placement: Placement, ocr: Ocr) -> Verdict:
    if not tree.pictured:
        return Verdict.AGREES
    check = _Check(seen, placement, ocr)
    if any(element.box for element in seen.elements):
        return check.placed()
    return check.unplaced_dialog() if seen.layer == Role.DIALOG else check.unplaced()


class _Check:
    """A sample's outcome is True if it bears the tree out, False if it does not, and None if it cannot be read."""

    def __init__(self, seen: Visible, placement: Placement, ocr: Ocr) -> None:
        self._strokes, self._ocr = placement.strokes, ocr
        self._elements = placement.lay(seen.elements)[:_MOST_ELEMENTS]
        self._said = letters(seen.text[:_MOST_LETTERS])
        self._marks = np.array(self._strokes.marks, float).reshape(-1, 4)
        self._texts: dict[Box, str] = {}
        view = self._strokes.picture.view
        focus = placement.place(seen.focus) if seen.focus else view
        fields = [box for box in map(placement.place, seen.fields) if rects.inside(box, view)][:100]
        self._lines = [
            line
            for line in self._strokes.lines
            if rects.inside(line, focus) > 0.9 and not any(rects.inside(line, box) > 0.3 for box in fields)
        ]

    def placed(self) -> Verdict:
        """Look for the tree's text where it says that it is, and then at the text that it says nothing of."""
        # iOS leaves the keyboard out of a screenshot while a password is typed.
        keyboard = next((e.box for e in self._elements if e.box and e.role == Role.KEYBOARD), (0, 0, 0, 0))
        claims = {e.box: e for e in self._elements if e.box and _is_claim(e) and not rects.inside(e.box, keyboard)}
        held, failed = _count((self._claim(box, claims[box]) for box in _spread(list(claims))), _ENOUGH_CLAIMS)
        if failed >= 2 and failed >= _STALE_SHARE * (held + failed):
            return Verdict.STALE
        # Photos hold text of their own, but an image as large as the screen is a backdrop.
        largest = 0.4 * rects.area(self._strokes.picture.view)
        boxes = [
            e.box
            for e in self._elements
            if e.box and e.role != Role.CANVAS and (e.drawn or rects.area(e.box) < largest)
        ]
        unexplained = [line for line in self._lines[:80] if not any(rects.inside(line, box) > 0.7 for box in boxes)]
        found, missing = self._look_up(_spread(unexplained)[: _MOST_SAMPLES // 2], self._said, _ENOUGH_LINES)
        # With too few claims to tell by, the picture's other words decide.
        is_strange = missing > 2 * found and missing + 2 * failed >= 3
        is_baseless = not held and not found and failed >= _STALE_SHARE * len(claims)
        if not self._elements or (claims and (is_baseless or (is_strange and held <= _HELD_PER_FAILURE * failed))):
            return Verdict.STALE
        return Verdict.INCOMPLETE if missing >= 2 else Verdict.AGREES

    def unplaced(self) -> Verdict:
        """With no boxes, all that can be done is to look the picture's words up in the tree."""
        found, missing = self._look_up(_spread(self._lines), self._said, _ENOUGH_UNPLACED)
        if missing < 2:
            return Verdict.AGREES
        is_stale = missing >= found or (missing > 2 and missing >= _STALE_SHARE_UNPLACED * (found + missing))
        return Verdict.STALE if is_stale else Verdict.INCOMPLETE

    def unplaced_dialog(self) -> Verdict:
        """The page behind may not be in the tree. A dialog's own words lie near the middle, or are the least dimmed."""
        _, _, width, height = self._strokes.picture.view
        gray = self._strokes.picture.gray
        central = sorted(self._lines, key=lambda box: abs(box[0] + box[2] - width) + 2 * abs(box[1] + box[3] - height))
        vivid = sorted(self._lines, key=lambda box: -int(np.ptp(gray[box[1] : box[3], box[0] : box[2]])))
        said = letters("".join(element.label for element in self._elements))
        outcomes: Counter[bool] = Counter()
        for line in list(dict.fromkeys(chain(*zip(central, vivid, strict=True))))[: 2 * _MOST_SAMPLES]:
            if text := self._read(line):
                outcomes[occurs(text, said)] += 1
            if outcomes[True] == _ENOUGH_LINES:
                return Verdict.AGREES
        return Verdict.STALE if outcomes[False] >= 2 + 4 * outcomes[True] else Verdict.AGREES

    def _look_up(self, lines: list[Box], said: str, enough: int) -> tuple[int, int]:
        return _count((occurs(text, said) if (text := self._read(line)) else None for line in lines), enough)

    def _claim(self, box: Rect, element: Element) -> bool | None:
        """Whether the picture shows the element's label in its box."""
        if self._strokes.amount(box) < _LEAST_STROKES:
            return False
        line = self._line_in(box, drawn=element.drawn)
        if not line or not (text := self._read(line)):
            return None
        here = "".join(e.label for e in self._elements if e.box and rects.inside(line, e.box) > 0.3) + element.label
        # A very long label is whole only in the tree's own text.
        return occurs(text, self._said if len(here) >= LONGEST_READ else letters(here))

    def _line_in(self, box: Rect, *, drawn: bool) -> Box | None:
        """The box's part of the widest run of words that lies mostly in its rows."""
        marks = self._marks
        sizes = marks[:, 2:] - marks[:, :2]
        overlaps = np.clip(np.minimum(marks[:, 2:], box[2:]) - np.maximum(marks[:, :2], box[:2]), 0, None)
        widths = overlaps[:, 0] * (overlaps[:, 1] > 0.5 * sizes[:, 1]) * (sizes[:, 0] > 1.5 * sizes[:, 1])
        if widths.any():
            left, top, right, bottom = self._strokes.marks[int(widths.argmax())]
            # A run goes on through the neighbors of a link in a sentence, a breadcrumb or a bar.
            return max(left, int(box[0])), top, min(right, math.ceil(box[2])), bottom
        # Words on a photo or against a border make no run of their own.
        width, height = rects.size(box)
        return rects.rounded(box) if drawn and width > 1.5 * height and height <= _TALLEST_LINE else None

    def _read(self, line: Box) -> str:
        """The start of a line, or nothing if it is not plainly words."""
        if line not in self._texts:
            left, top, right, bottom = line
            margin = (bottom - top) // 4 + 1
            right = min(right, left + _SAMPLE_LENGTH * (bottom - top))
            box = (left - margin, top - margin, right + margin, bottom + margin)
            read = self._ocr.recognize(self._strokes.picture.rgb, [box])[0]
            is_words = sum(map(str.isalpha, read.text)) >= (4 if read.text.isascii() else 2)
            self._texts[line] = read.text if is_words and read.confidence >= _LEAST_CONFIDENCE else ""
        return self._texts[line]


def _is_claim(element: Element) -> bool:
    """Whether there must be something in its box, and any words there should be its label's."""
    shows_label = element.drawn or element.role in (CONTROLS - INPUTS) | {Role.TEXT}
    return shows_label and sum(map(str.isalpha, element.label)) >= 2


def _count(outcomes: Iterable[bool | None], enough: int) -> tuple[int, int]:
    """How many samples held and how many failed, taking no more of them than is needed to tell."""
    counts: Counter[bool | None] = Counter()
    for outcome in outcomes:
        counts[outcome] += 1
        if (counts[True] == enough and not counts[False]) or counts[False] == _DECISIVE_FAILURES:
            break
    return counts[True], counts[False]


def _spread(boxes: list[_AnyBox]) -> list[_AnyBox]:
    """A few of `boxes`: the middle one, since bars stay while the content changes, and then each far from the rest."""
    if not boxes:
        return []
    points = np.array(boxes, float)[:, :2]
    order = [int(np.linalg.norm(points - points.mean(0), axis=1).argmin())]
    distances = np.full(len(boxes), np.inf)
    while len(order) < min(len(boxes), _MOST_SAMPLES):
        distances = np.minimum(distances, np.linalg.norm(points - points[order[-1]], axis=1))
        distances[order] = -1
        order.append(int(distances.argmax()))
    return [boxes[index] for index in order]
