"""Reads the label of a side tab, which runs up or down the screen. The screens' reader takes all text to be level."""

import re

import cv2
import numpy as np

from screentell.inference.networks.ocr import Ocr
from screentell.recordings.captions import glyphs
from screentell.vision import images, rects
from screentell.vision.images import Image

# In pixels: where it is looked for around the point, how thick it may be, and how far off the point.
_STRIP = (-30, -130, 30, 130)
_THINNEST, _THICKEST, _REACH = 7, 26, 8
# Longer strokes than these are borders. Letters that are closer than this, down and across, make a word.
_RULES, _LETTER_GAP = ((1, 57), (45, 1)), (7, 3)
_CONTRAST = 36
_LEAST_LENGTH = 2.4  # in its own thickness
_SURE = 0.9


def label_at(ocr: Ocr, rgb: Image, x: int, y: int) -> str | None:
    zone = left, top, _, _ = images.clipped(rects.moved(_STRIP, x, y), rgb)
    strip = images.crop(rgb, zone)
    marks = glyphs.edges(images.gray_of(strip), _CONTRAST).view(np.uint8)
    for rule in _RULES:
        marks = cv2.morphologyEx(marks, cv2.MORPH_TOPHAT, np.ones(rule, np.uint8))
    words = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones(_LETTER_GAP, np.uint8))
    for a, b, width, height, _ in images.blobs(words)[1].tolist():
        box = rects.widened((a, b, a + width, b + height), 2, 3)
        is_near = rects.gap(box, x - left, y - top) <= _REACH
        if is_near and _THINNEST <= width <= _THICKEST and height > _LEAST_LENGTH * width:
            turned = [np.ascontiguousarray(np.rot90(images.crop(strip, box), turns)) for turns in (1, 3)]
            lines = [ocr.recognize(line, [(0, 0, line.shape[1], line.shape[0])])[0] for line in turned]
            sure = [line for line in lines if line.confidence > _SURE and re.search(r"[^\W\d]{3}", line.text)]
            if sure:
                return max(sure, key=lambda line: line.confidence).text
    return None
