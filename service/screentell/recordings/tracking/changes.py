"""What changed from one step to the next, as flags on a grid of small cells."""

from collections import deque
from typing import Any, NamedTuple

import cv2
import numpy as np

from screentell.vision.images import Image, shrunk

CELL = 4  # pixels
MEMORY = 9  # steps

FAINT = 1  # any change, down to a slight shading of an area
MEDIUM = 2
STRONG = 4
RESTORED = 8  # back to a look that it had before: a menu closing, a caret blinking
EDGED = 16  # changed, and now holds text or a line
NET = 32  # differs from how it looked MEMORY steps ago
REPEATED = 64  # changed, and had changed shortly before
ADVANCING = 128  # new ink just right of recent ink, as in typing

# A block of cells is restless once it has changed for half of the last few seconds, as a video or a spinner does.
BLOCK = 8  # cells
RESTLESS_MEMORY, RESTLESS_SHARE = 45, 0.5  # steps, and the share of them
LONGEST_FRAME = 4  # steps; a longer gap between two changes is a rest
SLIDING_CELLS = 120  # with fewer changed, no shift is looked for

_SQUARE = np.ones((2, 2), np.uint8)


class Shift(NamedTuple):
    """How far the changed content moved, in pixels, and how well that explains the change along each axis."""

    dx: float = 0
    dy: float = 0
    fit_x: float = 0
    fit_y: float = 0


class Change(NamedTuple):
    flags: Image
    shift: Shift
    restless: Image  # 255 on the cells that keep changing, and round them
    # The picture, a pixel to a cell.
    cells: Image
    cells_before: Image


class Restlessness:
    """Keeps, for each block, the share of the recent past in which it was changing."""

    def __init__(self, shape: tuple[int, ...], step: int) -> None:
        self._shape, self._step = shape, step
        self._shares = np.zeros([-(-side // BLOCK) for side in shape], np.float32)
        self._changed_at = np.full(self._shares.shape, step - 100, np.int32)

    def update(self, changed: Any, step: int) -> Image:
        """Take in one step's changed cells, and give the restless ones."""
        (height, width), square = self._shape, np.ones((BLOCK, BLOCK), np.uint8)
        blocks = cv2.dilate(changed.view(np.uint8), square, anchor=(0, 0))[::BLOCK, ::BLOCK] > 0
        gaps = step - self._changed_at
        self._shares *= np.exp((self._step - step) / RESTLESS_MEMORY)
        self._shares += blocks * (gaps <= LONGEST_FRAME) * gaps / RESTLESS_MEMORY
        self._changed_at[blocks], self._step = step, step
        restless = cv2.dilate((self._shares > RESTLESS_SHARE) * np.uint8(255), np.ones((3, 3), np.uint8))
        cells = cv2.resize(restless, None, fx=BLOCK, fy=BLOCK, interpolation=cv2.INTER_NEAREST)
        return np.asarray(cells[:height, :width], np.uint8)


class ChangeFinder:
    """Compares pictures at half size, which averages away most dithering and codec noise."""

    def __init__(self, gray: Image, step: int) -> None:
        self._half = shrunk(gray, 2)
        self._cells = shrunk(self._half, 2)
        self._past = deque([(step, self._cells)])
        self._earlier = [self._cells.copy(), self._cells.copy()]
        self._changed_at = np.full(self._cells.shape, step - 100, np.int32)
        self._restlessness = Restlessness(self._cells.shape, step)

    def compare(self, gray: Image, step: int) -> Change | None:
        half = shrunk(gray, 2)
        difference = cv2.absdiff(half, self._half)
        if cv2.minMaxLoc(difference)[1] < 4:
            return None
        cells = shrunk(half, 2)
        peak = _peaks(difference)
        medium, strong = peak > 18, peak > 56
        changed = medium | _shaded(cells, self._cells)
        if not changed.any():
            return None  # the reference stays, so that a slow fade adds up until it shows
        while len(self._past) > 1 and self._past[1][0] <= step - MEMORY:
            self._past.popleft()
        old = self._past[0][1]

        restless = self._restlessness.update(changed, step)
        flags = np.zeros(cells.shape, np.uint8)
        flags[(cv2.absdiff(cells, old) > 14) | _shaded(cells, old)] = NET
        left, top, width, height = cv2.boundingRect(changed.view(np.uint8))
        area = np.s_[max(top - 1, 0) : top + height + 1, max(left - 6, 0) : left + width]
        doubled = np.s_[area[0].start * 2 : area[0].stop * 2, area[1].start * 2 : area[1].stop * 2]
        changed, medium, strong, now = changed[area], medium[area], strong[area], cells[area]

        first, second = (history[area] for history in self._earlier)
        restored = changed & (np.minimum(cv2.absdiff(now, first), cv2.absdiff(now, second)) < 3)
        recent = self._changed_at[area] > step - 15
        beside = cv2.dilate(recent.view(np.uint8), np.ones((1, 6), np.uint8), anchor=(5, 0)) > 0
        edged = changed & (_peaks(cv2.morphologyEx(half[doubled], cv2.MORPH_GRADIENT, _SQUARE)) > 30)
        marks = {FAINT: changed, MEDIUM: medium, STRONG: strong, RESTORED: restored, EDGED: edged}
        marks |= {REPEATED: changed & recent, ADVANCING: medium & edged & beside & ~recent & ~restored}
        for flag, mask in marks.items():
            flags[area] |= mask.view(np.uint8) * np.uint8(flag)

        shift = Shift()
        if min(width, height) >= 10 and np.count_nonzero(medium) > SLIDING_CELLS:
            # A video must not hide a scroll beside it. But a long scroll is itself restless.
            calm = medium & (restless[area] == 0)
            moved = calm if np.count_nonzero(calm) > SLIDING_CELLS else medium
            shift = _shift(self._half[doubled], half[doubled], moved)
        np.copyto(second, first, where=changed & ~restored)
        np.copyto(first, self._cells[area], where=changed)
        np.copyto(self._changed_at[area], step, where=changed)
        change = Change(flags, shift, restless, cells, self._cells)
        self._half, self._cells = half, cells
        self._past.append((step, cells))
        return change


def differs(one: Image, other: Image) -> bool:
    """By more than a codec's ripple, which averages out over a few pixels."""
    if one.shape != other.shape:
        return True
    return bool(cv2.absdiff(cv2.blur(one, (8, 8)), cv2.blur(other, (8, 8))).max() > 24)


def _peaks(half: Any) -> Image:
    """The largest value in each cell."""
    height, width = (side // 2 * 2 for side in half.shape)
    return np.ascontiguousarray(cv2.dilate(half, _SQUARE)[1:height:2, 1:width:2])


def _shaded(cells: Image, before: Image) -> Any:
    """Areas that turned slightly lighter or darker as a whole. Noise goes both ways, and is patchy."""
    marks = [
        cv2.threshold(cv2.subtract(a, b), 2, 1, cv2.THRESH_BINARY)[1] for a, b in ((cells, before), (before, cells))
    ]
    opened = [cv2.morphologyEx(mark, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) for mark in marks]
    return cv2.bitwise_or(opened[0], opened[1]) > 0


def _shift(before: Image, after: Image, moved: Any) -> Shift:
    mask = cv2.resize(cv2.dilate(moved.view(np.uint8), _SQUARE), before.shape[::-1], interpolation=cv2.INTER_NEAREST)
    dy, fit_y = _slide(before, after, mask)
    dx, fit_x = _slide(cv2.transpose(before), cv2.transpose(after), cv2.transpose(mask))
    return Shift(dx * 2, dy * 2, fit_x, fit_y)


def _slide(before: Any, after: Any, mask: Any) -> tuple[float, float]:
    """The vertical offset at which the two pictures' edges best agree, by cross-correlating thin columns."""
    rows, stride = before.shape[0], max(1, before.shape[1] // 48)
    length = cv2.getOptimalDFTSize(2 * rows)
    spectra, energy = [], 1.0
    for picture in (before, after):
        columns = picture[:, ::stride].T.astype(np.float32)
        edges = (columns[:, 2:] - columns[:, :-2]) * mask[1:-1, ::stride].T
        edges -= edges.mean(axis=0)  # rules between rows would agree at every multiple of the row height
        spectra.append(np.fft.rfft(edges, length))
        energy *= float(np.square(edges).sum()) + 1e3
    agreement = np.fft.irfft((spectra[1] * spectra[0].conj()).sum(axis=0), length) / np.sqrt(energy)
    unmoved, agreement[0] = agreement[0], 0
    best = int(agreement.argmax())
    if agreement[best] <= unmoved:
        return 0, 0
    return (best if best < length // 2 else best - length), float(agreement[best])
