"""Reads what was typed: the new ink on the line where changes crept along, a letter at a time."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from screentell.inference.networks.ocr import Ocr
from screentell.inference.networks.pointer import Detection
from screentell.recordings.captions import glyphs
from screentell.vision import images
from screentell.vision.images import Image
from screentell.vision.rects import Box

BULLETS = re.compile(r"[•●∙⬤*·]{2}")
MOST_PATCHES = 40  # per sample
LONGEST_LEAD = 24  # in heights of the line


class Sample(NamedTuple):
    gray: Image
    pointer: Detection | None


class Typed(NamedTuple):
    """`text` is None if the field was masked, or could not be read. `lead` is what stood before it on the line."""

    box: Box
    text: str | None
    masked: bool = False
    lead: str = ""


class _Patch(NamedTuple):
    sample: int
    left: int
    top: int
    right: int
    bottom: int


def read_typed(ocr: Ocr, samples: Sequence[Sample], early: int = 0) -> Typed | None:
    """`samples` run from before the first letter to after the last.

    The first letter is easily missed, so `early` samples come before the typing's supposed start. Only a change as
    small as a letter counts in them.
    """
    patches = [p for p in _patches(samples) if p.sample > early or 3 < p.right - p.left < 1.5 * (p.bottom - p.top)]
    line = _typed_line(patches)
    if not line:
        return None
    top, bottom = (int(np.percentile([patch[edge] for patch in line], share)) for edge, share in ((2, 30), (4, 70)))
    height = bottom - top
    # Enter may clear the field, so the last change that counts is the last one at the far end of the text.
    furthest = max(patch.left for patch in line)
    last = max(
        patch.sample for patch in line if patch.left >= furthest - 1.5 * height or line[-1].left < line[0].left - height
    )
    band = (0, top - 3, samples[0].gray.shape[1], bottom + 3)
    before, after = images.crop(samples[min(early, line[0].sample - 1)].gray, band), _uncovered(samples, last, band)
    left, right = _extent(before, after, [patch for patch in line if patch.sample <= last], height)
    box = (left, top, right, bottom)

    # Typing may have gone on from earlier dots or digits, so what lies to the left counts too.
    whole_left = next(
        (a for a, b in glyphs.runs(glyphs.ink(after).any(axis=0), height) if a <= left + height and b > left), left
    )
    start = min(whole_left, left)
    if glyphs.is_masked(after[:, left:right]) or glyphs.is_masked(after[:, max(start, left - 2 * height, 0) : right]):
        return Typed(box, None, masked=True)
    text = _read(ocr, after[:, left:right])
    if BULLETS.search(text) or re.match(r"[•●∙⬤·]", text):
        return Typed(box, None, masked=True)
    if glyphs.ink(before[:, left:right]).any(axis=0).sum() > height:
        around = np.s_[:, max(start, left - 4 * height, 0) : right + 4 * height]
        text = _inserted(_read(ocr, before[around]), _read(ocr, after[around])) or text
    lead = _read(ocr, after[:, max(start, left - LONGEST_LEAD * height) : left]) if left - start > height / 2 else ""
    is_spaced = not glyphs.ink(after)[:, max(left - height // 4, 0) : left + height // 8].any()
    # A lone letter may be the one that a phone shows for a moment before it turns into a dot.
    return Typed(box, text if len(text) > 1 else None, lead=lead + " " * (bool(lead) and is_spaced))


def _patches(samples: Sequence[Sample]) -> list[_Patch]:
    """Changes that are about as high as a line of text."""
    patches = []
    for index in range(1, len(samples)):
        pair = samples[index - 1 : index + 1]
        changed = cv2.threshold(cv2.absdiff(pair[0].gray, pair[1].gray), 44, 1, cv2.THRESH_BINARY)[1]
        if pair[0].pointer is None or pair[1].pointer is None or pair[0].pointer[:2] != pair[1].pointer[:2]:
            for pointer in filter(None, (sample.pointer for sample in pair)):
                if not all(s.pointer and abs(s.pointer.x - pointer.x) + abs(s.pointer.y - pointer.y) < 2 for s in pair):
                    images.crop(np.asarray(changed), pointer.box())[:] = 0
        x, y, width, height = cv2.boundingRect(changed)
        if width:
            area = cv2.copyMakeBorder(changed[y : y + height, x : x + width], 2, 2, 8, 8, cv2.BORDER_CONSTANT)
            stats = images.blobs(cv2.morphologyEx(area, cv2.MORPH_CLOSE, np.ones((3, 13), np.uint8)))[1]
            boxes = [
                (x + a - 8, y + b - 2, x + a + w - 8, y + b + h - 2) for a, b, w, h, _ in stats.tolist() if 4 <= h <= 64
            ]
            patches += [_Patch(index, *box) for box in boxes[:MOST_PATCHES]]
    return patches


def _typed_line(patches: list[_Patch]) -> list[_Patch]:
    """The longest chain of patches in which each takes up where the one before left off."""
    chains: list[tuple[float, list[_Patch]]] = []
    for patch in patches:
        best: tuple[float, list[_Patch]] = (0.5 if patch.right - patch.left > 3 else 0, [patch])
        for score, chain in chains:
            tip = chain[-1]
            height = max(tip.bottom - tip.top, patch.bottom - patch.top)
            same_row = abs(tip.top + tip.bottom - patch.top - patch.bottom) < 0.7 * height
            if (
                tip.sample < patch.sample
                and same_row
                and patch.left < tip.right + 1.5 * height
                and patch.right > tip.left - height
            ):
                advance = patch.left - max(link.left for link in chain)
                gain = 1 if advance > 2 else 0.5 if patch.left < min(link.left for link in chain) - 2 else 0.1
                best = max(best, (score + gain, [*chain, patch]))
        chains.append(best)
    return max(chains, default=(0, []))[1]


def _uncovered(samples: Sequence[Sample], last: int, band: Box) -> Image:
    """The finished line, with the pointer painted out if it rests there."""
    line = images.crop(samples[last].gray, band).copy()
    if pointer := samples[last].pointer:
        left, top, right, bottom = pointer.box()
        if top < band[3] and bottom > band[1]:
            for later in samples[last + 1 :]:
                if later.pointer is None or not later.pointer.overlaps(pointer):
                    hole = (left, 0, right, band[3])
                    images.crop(line, hole)[:] = images.crop(images.crop(later.gray, band), hole)
                    break
    return line


def _extent(before: Image, after: Image, line: list[_Patch], height: int) -> tuple[int, int]:
    """Where the new text begins and ends."""
    left, right = min(patch.left for patch in line), max(patch.right for patch in line[-2:])
    # Text after the caret was pushed along, by just the width of what was typed.
    pushed, room = before[:, left + 3 : left + 3 + 5 * height], after[:, left + 3 :]
    if pushed.shape[1] > 4 and glyphs.ink(pushed).any(axis=0).sum() > 0.6 * height:
        pushed = pushed[:, : max(np.flatnonzero(glyphs.ink(pushed).any(axis=0))[-1] + 2, 4)]
        fits = cv2.matchTemplate(room, pushed, cv2.TM_CCOEFF_NORMED)[0]
        if fits.max() > 0.8 and 3 < fits.argmax() < right - left and fits.argmax() >= line[-1].left - left - 2:
            right = left + int(fits.argmax()) + 1
    marks = glyphs.ink(after[:, max(left - 1, 0) : right + 2])
    letters = glyphs.runs(marks.any(axis=0))
    heights = marks.sum(axis=0)
    if len(letters) > 1:
        tail = max(letters[-1][0], letters[-1][1] - 3)
        caret = np.flatnonzero(heights[tail:] > 1.1 * heights[:tail].max() + 0.5)
        if len(caret):
            right = max(left - 1, 0) + tail + int(caret[0])
    return max(left - 1, 0), max(right, left + 2)


def _inserted(old: str, new: str) -> str | None:
    """What was put into the middle of a line, if the line's old start and old remainder both still show."""
    kept = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    remainder = old[kept + 1 : kept + 7]  # the caret spoils the letter that it touches
    resumes = new.find(remainder, kept + 2) if len(remainder) >= 3 else -1
    return new[kept : resumes - 1].strip("| ") if resumes > 0 else None


def _read(ocr: Ocr, gray: Image) -> str:
    if not gray.size:
        return ""
    padded = cv2.copyMakeBorder(gray, 0, 0, 5, 5, cv2.BORDER_CONSTANT, value=[float(np.median(gray))])
    rgb = np.asarray(cv2.cvtColor(padded, cv2.COLOR_GRAY2RGB), np.uint8)
    line = ocr.recognize(rgb, [(0, 0, rgb.shape[1], rgb.shape[0])])[0]
    return line.text.strip("| ") if line.confidence > 0.6 else ""
