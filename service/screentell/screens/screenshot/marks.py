"""Finds what is drawn besides text: small shapes that may be icons or toggles, and frames that may be fields.

It errs towards finding too much. The element model says which of them are anything.
"""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.ocr import Line
from screentell.vision import rects
from screentell.vision.images import Image, blobs
from screentell.vision.rects import Box

# Steps in gray level: the outline of a shape, and the fainter one of a field.
_SHAPE_EDGE, _FRAME_EDGE = 16, 7
_MOST_SHAPES, _MOST_FRAMES = 200, 200


@dataclass(frozen=True)
class Marks:
    # The usual height of a line of text. Sizes are measured in it, so that scale drops out.
    unit: float
    shapes: list[Box]
    frames: list[Box]


def find(gray: Image, lines: list[Line]) -> Marks:
    words = [line.box for line in lines if len(line.text) > 1]
    unit = float(np.median([bottom - top for _, top, _, bottom in words])) if words else max(16, min(gray.shape) / 22)
    gradient = np.asarray(cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)), np.uint8)
    # Over a wider step, since compression smears a faint edge.
    faint = (cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _FRAME_EDGE).view(np.uint8)
    frames, shapes = _frames(faint, unit), _shapes(gradient, words, unit)
    # A small frame is a letter, a shape that is already known, or a check box too faint to have been found as one.
    squares = [box for box in frames if box[2] - box[0] < 1.3 * unit]
    is_known = (rects.shares(squares, [*words, *shapes]) > 0.5).any(1)
    shapes += [box for box, known in zip(squares, np.ravel(is_known), strict=True) if not known]
    frames = [box for box in frames if box[2] - box[0] >= 1.3 * unit]
    return Marks(unit, shapes, frames + _underlined(faint, frames, words, unit))


def _shapes(gradient: Image, words: list[Box], unit: float) -> list[Box]:
    edges = (gradient > _SHAPE_EDGE).view(np.uint8)
    # Long rules go, or a check box that touches a table's border would be lost in it.
    for size in ((1, round(4.5 * unit) | 1), (round(4.5 * unit) | 1, 1)):
        edges -= np.asarray(cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(size, np.uint8)), np.uint8)
    for left, top, right, bottom in words:
        edges[top:bottom, left:right] = 0
    reach = max(2, round(unit / 5))
    joined = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    # Joining gathers an icon's parts, but also runs close neighbors together.
    boxes = np.unique(np.vstack([_components(joined, unit), _components(edges, unit)]), axis=0)
    # What encloses a word is its button's outline, and what lies in another shape is its tick or its knob.
    boxes = boxes[(rects.shares(np.array(words), boxes) < 0.6).all(0)]
    sizes = boxes[:, 2:] - boxes[:, :2]
    small = (sizes.min(1) < 2 * unit) & (sizes[:, 1] < 1.7 * sizes[:, 0])
    boxes = boxes[(rects.shares(boxes, boxes[small]) == 1).sum(1) <= small]
    return [tuple(box) for box in boxes[np.argsort(boxes[:, 1], kind="stable")[:_MOST_SHAPES]].tolist()]


def _components(edges: Any, unit: float) -> NDArray[np.int32]:
    """The boxes of those that are about as large as an icon."""
    stats = blobs(edges)[1]
    long, short = stats[:, 2:4].max(1), stats[:, 2:4].min(1)
    likely = stats[(long >= 0.42 * unit) & (long <= 4 * unit) & (short >= 0.12 * unit) & (long <= 6 * short)]
    corners = np.hstack([likely[:, :2], likely[:, :2] + likely[:, 2:4]])
    return np.asarray(corners[: 3 * _MOST_SHAPES], np.int32)


def _frames(edges: Image, unit: float) -> list[Box]:
    """The insides of closed, roughly rectangular outlines."""
    contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    frames: list[Box] = []
    for contour in contours:
        x, y, width, height = cv2.boundingRect(contour)
        fits = 0.55 * unit <= height <= 14 * unit and width >= 0.7 * height
        # Holes wind the other way from outlines.
        if fits and cv2.contourArea(contour, oriented=True) > 0.6 * width * height:
            frames.append((x, y, x + width, y + height))
    return sorted(frames, key=lambda box: box[1])[:_MOST_FRAMES]


def _underlined(edges: Image, frames: list[Box], words: list[Box], unit: float) -> list[Box]:
    """The room above each rule that is no frame's side, since many fields are only underlined."""
    for left, top, right, bottom in words:
        edges[top:bottom, left:right] = 0
    rules = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((1, round(4 * unit) | 1), np.uint8))
    contours, _ = cv2.findContours(rules, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for x, y, width, height in map(cv2.boundingRect, contours[: 2 * _MOST_FRAMES]):
        is_side = any(
            min(abs(y - top), abs(y - bottom)) < 0.4 * unit and left < x + width / 2 < right
            for left, top, right, bottom in frames
        )
        if height < max(6, 0.3 * unit) and y > 1.5 * unit and width < 0.97 * edges.shape[1] and not is_side:
            found.append((x, round(y - 1.5 * unit), x + width, y + height))
    return found[: _MOST_FRAMES // 4]
