"""Keeps text in a script that OCR cannot read from being passed on as likely-looking letters.

OCR knows Latin, Chinese and Japanese. Of any other script it gives nothing, the punctuation alone, or look-alikes,
and often with full confidence. So the pixels decide which lines are in one, with OCR's doubts as a second witness.
"""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.ocr import Line
from screentell.inference.networks.scripts import Scripts
from screentell.inference.runtime import Runtime
from screentell.inference.tesseract import Tesseract
from screentell.screens import language
from screentell.vision import rects

# OCR's confidence in a line that needs no second look, in a clear one, and in one that is more than a guess.
_CERTAIN, _CLEAR, _GUESS = 0.985, 0.9, 0.7
_LEAST_TESSERACT_CONFIDENCE = 0.65
# In line heights: a stretch with no letter that may hide a word, the widest icon, and the shortest sure word.
_UNREAD_GAP, _ICON_LENGTH, _WORD_LENGTH = 1.5, 1.3, 2.0
# Of the usual height: a lower line is mostly one that scrolling has cut off, whose tops or tails look like Arabic.
_WHOLE_LINE = 0.7
# Tesseract's time follows the lines' length, so it gets no more than this, tallest lines first.
_TESSERACT_LENGTH = 1000
# Shares of all the text: in one script, for the screen to be written in it; and left out, for it to be illegible.
_WRITTEN_IN_SHARE, _ILLEGIBLE_SHARE = 0.15, 0.3
# What OCR gives for letters that have a twin in its alphabet. In a word of these alone the pixels cannot tell.
_TWINS = {"cyrillic": frozenset("ABCEHKMOPTXYabcekmnoprxyΓΠΦκπτ"), "greek": frozenset("ABEHIKMNOPTXYZov")}
_CAPITALS = re.compile("[A-Z]{4,}")


class Foreign(NamedTuple):
    """The lines that are in a script that OCR cannot read."""

    indices: set[int]
    # The one that most of them are in, unless they may be only icons or smudges.
    script: str | None = None


class ScriptReader:
    def __init__(self, scripts: Scripts, tesseract: Tesseract | None = None) -> None:
        self._scripts, self._tesseract = scripts, tesseract
        self.version = scripts.version

    @classmethod
    def load(cls, runtime: Runtime) -> "ScriptReader":
        return cls(Scripts(runtime), Tesseract.find())

    def legible(self, gray: NDArray[np.uint8], lines: list[Line]) -> tuple[list[Line], bool]:
        """The lines that can be trusted, and whether too much was left out to tell what the screen is.

        `lines` are OCR's, in the pixels of `gray`, with those that it found but could not read.
        """
        foreign = self.foreign(gray, lines)
        again = self._read_again(gray, lines, foreign)
        lost = foreign.indices - again.keys()
        kept = [again.get(index, line) for index, line in enumerate(lines) if index not in lost]
        missing = _word_length([lines[index] for index in lost])
        illegible = bool(foreign.script) and missing > _ILLEGIBLE_SHARE * _word_length(lines)
        return [line for line in kept if line.text], illegible

    def foreign(self, gray: NDArray[np.uint8], lines: list[Line]) -> Foreign:
        limits = self._scripts.thresholds
        suspects = [index for index, line in enumerate(lines) if _needs_a_look(line)]
        probs = dict(zip(suspects, self._scripts.probabilities(gray, [lines[i].box for i in suspects]), strict=True))
        found = {i for i in suspects if probs[i].sum() >= limits["likely" if _is_unread(lines[i]) else "certain"]}
        heights = [rects.size(line.box)[1] for line in lines]
        least_height = _WHOLE_LINE * np.median(heights or [0])
        words = [index for index in found if _length(lines[index]) >= _WORD_LENGTH and heights[index] >= least_height]
        if not words:
            return Foreign(found)

        lengths = np.sum([probs[index] * _length(lines[index]) for index in words], axis=0)
        best = int(lengths.argmax())
        script = self._scripts.names[best]
        if lengths[best] < max(2 * _WORD_LENGTH, _WRITTEN_IN_SHARE * _word_length(lines)):
            is_sure = any(probs[i][best] >= limits["certain" if _letters(lines[i].text) else "likely"] for i in words)
            return Foreign(found, script if is_sure else None)
        # On a screen that is written in the script, a line has to show that it is not.
        found |= {i for i in suspects if probs[i][best] >= limits["possible"] or _is_beyond_latin(lines[i].text)}
        found |= {index for index, line in enumerate(lines) if _is_unread(line, _CLEAR) and not _may_be_icon(line)}
        return Foreign(found | {index for index, line in enumerate(lines) if _has_twin(line.text, script)}, script)

    def _read_again(self, gray: NDArray[np.uint8], lines: list[Line], foreign: Foreign) -> dict[int, Line]:
        if not self._tesseract or not foreign.script or foreign.script not in self._tesseract.scripts:
            return {}
        tallest = sorted(foreign.indices, key=lambda index: (-rects.size(lines[index].box)[1], index))
        totals = np.cumsum([_length(lines[index]) for index in tallest])
        chosen = tallest[: 1 + np.searchsorted(totals, _TESSERACT_LENGTH)]
        boxes = [lines[index].box for index in chosen]
        readings = self._tesseract.recognize(gray, boxes, foreign.script)
        spoken = language.of([reading.text for reading in readings])
        if spoken and self._tesseract.reads_better(foreign.script, spoken):
            readings = self._tesseract.recognize(gray, boxes, foreign.script, spoken)
        again = {}
        for index, reading in zip(chosen, readings, strict=True):
            if _is_beyond_latin(reading.text):
                has_twins = any(_has_twin(word, foreign.script) for word in _CAPITALS.findall(reading.text))
                if reading.confidence >= _LEAST_TESSERACT_CONFIDENCE and not has_twins:
                    again[index] = reading
            # Tesseract makes up Latin too, so a line of that counts only where both read the same.
            elif _letters(reading.text) and _letters(reading.text) == _letters(lines[index].text):
                again[index] = lines[index]
        return again


def _length(line: Line) -> float:
    """In line heights."""
    width, height = rects.size(line.box)
    return width / max(1, height)


def _word_length(lines: list[Line]) -> float:
    return sum(length for length in map(_length, lines) if length >= _WORD_LENGTH)


def _may_be_icon(line: Line) -> bool:
    return _length(line) <= _ICON_LENGTH and len(line.text) < 2


def _needs_a_look(line: Line) -> bool:
    return not _may_be_icon(line) and _is_unread(line, _CERTAIN)


def _is_unread(line: Line, least_confidence: float = _GUESS) -> bool:
    """Whether OCR guessed at the line, or passed over a part of it."""
    left, top, right, bottom = line.box
    letters = [x for x, letter in zip(line.centers, line.text, strict=False) if not letter.isspace()]
    gaps = (after - before for before, after in pairwise([left, *letters, right]))
    return line.confidence < least_confidence or max(gaps) > _UNREAD_GAP * (bottom - top)


def _has_twin(text: str, script: str) -> bool:
    letters = set(filter(str.isalpha, text))
    return bool(letters) and letters <= _TWINS.get(script, frozenset())


def _is_beyond_latin(text: str) -> bool:
    return any(letter.isalnum() and letter >= "\N{GREEK CAPITAL LETTER HETA}" for letter in text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
