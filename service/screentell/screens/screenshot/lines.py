"""Reads a screenshot's text, at the scale that its size calls for, as lines that each belong to one element."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from screentell.inference.networks.ocr import Line, Ocr
from screentell.screens.screenshot.strokes import Strokes
from screentell.vision import rects
from screentell.vision.rects import Box

MAX_LINES = 1000
# Detection costs by the pixel, so the picture is shrunk until its smaller words are this high.
_DETECTED_HEIGHT = 11
# But never to less than this: a thumbnail and the small words beside it can pass for one large word.
_LEAST_PIXELS = 250_000
_TILE_PIXELS, _TILE_SIDE = 1_600_000, 2400
_TILE_MARGIN = 16
# The height at which a line is cut out to be read, in heights of its letters.
_SNUG = 1.75
_LEAST_CONFIDENCE = 0.6
# Blank stretches, in line heights: one that parts two controls, one that does so before a capital, and one that parts
# an icon from its label.
_CONTROL_GAP, _CAPITAL_GAP, _ICON_GAP = 0.58, 0.48, 0.3


def read(strokes: Strokes, ocr: Ocr) -> list[Line]:
    """Every line as OCR gives it, from top to bottom. One in a script that it does not know may have no text."""
    return recognize(strokes, ocr, detect(strokes, ocr, rects.rounded(strokes.picture.view)))


def detect(strokes: Strokes, ocr: Ocr, within: Box) -> list[Box]:
    """The boxes of the lines in a part of the picture, from top to bottom."""
    rgb, scale = strokes.picture.rgb, detection_scale(strokes)
    boxes: list[Box] = []
    for left, top, right, bottom in _tiles(strokes, within, scale):
        pixels = int(scale**2 * (right - left) * (bottom - top)) + 1
        found = ocr.detect(rgb[top:bottom, left:right], max_pixels=pixels)
        boxes += [rects.rounded(rects.moved(box, left, top)) for box in found]
        if len(boxes) >= MAX_LINES:
            break
    return sorted(boxes, key=lambda box: (box[1], box[0]))[:MAX_LINES]


def detection_scale(strokes: Strokes) -> float:
    heights = [bottom - top for _, top, _, bottom in strokes.lines]
    if len(heights) < 3:
        return min(1.0, 700 / min(strokes.picture.rgb.shape[:2]))
    least = math.sqrt(_LEAST_PIXELS / strokes.picture.gray.size)
    return min(1.0, max(least, float(_DETECTED_HEIGHT / np.percentile(heights, 20))))


def recognize(strokes: Strokes, ocr: Ocr, boxes: list[Box]) -> list[Line]:
    lines = ocr.recognize(strokes.picture.rgb, [snug(box, strokes) for box in boxes])
    return [line._replace(box=box) for line, box in zip(lines, boxes, strict=True)]


def snug(box: Box, strokes: Strokes) -> Box:
    """Without surplus height. A line is read at a fixed height, so a roomy box narrows its letters and loses some."""
    left, top, right, bottom = box
    profile = strokes.profile(box, 1)
    drawn = np.flatnonzero(profile > 0.1 * profile.max(initial=0))
    if not len(drawn):
        return box
    middle = top + (drawn[0] + drawn[-1] + 1) / 2
    half = max(_SNUG * (drawn[-1] - drawn[0] + 1), 0.6 * (bottom - top)) / 2
    return left, max(top, round(middle - half)), right, min(bottom, round(middle + half))


def _tiles(strokes: Strokes, box: Box, scale: float) -> Iterator[Box]:
    """Parts of `box` that are small enough to detect in, cut where least is drawn. Blank ones are left out."""
    if strokes.amount(box) < 20:
        return
    columns, rows = np.flatnonzero(strokes.profile(box, 0)), np.flatnonzero(strokes.profile(box, 1))
    drawn = (columns[0] - _TILE_MARGIN, rows[0] - _TILE_MARGIN, columns[-1] + _TILE_MARGIN, rows[-1] + _TILE_MARGIN)
    left, top, right, bottom = box = rects.rounded(rects.clip(rects.moved(drawn, box[0], box[1]), box))
    width, height = rects.size(box)
    if scale**2 * width * height <= _TILE_PIXELS and scale * max(width, height) <= _TILE_SIDE:
        yield box
        return
    # A cut between rows harms no line, so it is preferred.
    across = width > 2 * height
    profile = np.convolve(strokes.profile(box, 0 if across else 1), np.hanning(41 if across else 11), "same")
    third = len(profile) // 3
    cut = third + int(profile[third : 2 * third].argmin())
    if across:
        halves = (left, top, left + cut, bottom), (left + cut, top, right, bottom)
    else:
        halves = (left, top, right, top + cut), (left, top + cut, right, bottom)
    for half in halves:
        yield from _tiles(strokes, half, scale)


def separate(lines: list[Line], strokes: Strokes) -> list[Line]:
    """Part the neighbors that OCR joined, such as a menu bar's items, and drop the icons that it read as letters."""
    parts = (part for line in lines if line.confidence >= _LEAST_CONFIDENCE for part in _parts(line, strokes))
    return [part for part in parts if len(part.text) > 1 or (part.text.isascii() and part.text.isalnum())]


def _parts(line: Line, strokes: Strokes) -> Iterator[Line]:
    text, (left, top, right, bottom), confidence, centers = line
    if len(centers) != len(text):
        yield line
        return
    height = bottom - top
    letters = [index for index, letter in enumerate(text) if not letter.isspace()]
    starts = [0]
    for before, after in pairwise(letters):
        leads_with_icon = before == starts[-1] and _may_be_icon(text[before], text[after:])
        if leads_with_icon or centers[after] - centers[before] > 0.7 * height:
            between = (int(centers[before]), top + height // 5, min(right, int(centers[after])), bottom - height // 5)
            gap = _longest_blank(strokes, between) / height
            is_symbol = leads_with_icon and not text[before].isascii()
            enough = _ICON_GAP if leads_with_icon else _CAPITAL_GAP if text[after].isupper() else _CONTROL_GAP
            if is_symbol or gap >= enough:
                starts.append(after)
    for start, end in pairwise([*starts, len(text)]):
        part = text[start:end].rstrip()
        if len(starts) > 1 and len(part) == 1 and _may_be_icon(part, ""):
            continue
        own = centers[start : start + len(part)]
        # A box can also take in an icon that gave no letter.
        before_first = (left, top + height // 5, min(right, int(own[0] - 0.55 * height)), bottom - height // 5)
        near = own[0] - 0.42 * height if start or strokes.amount(before_first) > height / 2 else left
        far = right if end == len(text) and right - own[-1] < height else own[-1] + 0.45 * height
        if (box := rects.rounded((max(left, near), top, min(right, far), bottom)))[2] > box[0]:
            yield Line(part, box, confidence, own)


def _may_be_icon(letter: str, rest: str) -> bool:
    """Check boxes, radio buttons, arrows and magnifiers come out as symbols, round letters or ideographs."""
    is_ideograph = letter >= "⺀" and rest.isascii()
    return is_ideograph or letter in "OoQ<>" or (not letter.isalnum() and letter not in "\"'“‘„«(¿¡[$€£¥#@*•.+-/")


def _longest_blank(strokes: Strokes, box: Box) -> int:
    if box[2] <= box[0]:
        return 0
    drawn = np.flatnonzero(np.concatenate([[1], strokes.profile(box, 0), [1]]))
    return int(np.diff(drawn).max()) + 1
