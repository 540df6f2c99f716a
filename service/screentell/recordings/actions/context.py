"""Features that tell a user's doing from the program's: the picture itself, where it changed, and what never rests."""

from typing import Any

import cv2
import numpy as np

from screentell.recordings.tracking.changes import FAINT, Change

# The lines of a grid over the whole picture, as shares. Its thin rows hold tabs, tool bars and status bars.
ROWS, COLUMNS = np.array([0, 0.06, 0.14, 0.38, 0.62, 0.93, 1]), np.array([0, 0.25, 0.5, 0.75, 1])
# The lines of a grid round the pointer, in cells.
NEAR = np.array([-24, -10, -4, -1, 2, 6, 12, 24])
GRID, PATCH = (len(ROWS) - 1) * (len(COLUMNS) - 1), (len(NEAR) - 1) ** 2
CONTEXT_FEATURES = 2 * GRID + 2 * PATCH + 12
INK = 12  # the contrast between neighbouring cells that marks text or a line
_SQUARE = np.ones((2, 2), np.uint8)


def describe(change: Change, calm: Any, place: tuple[int, int] | None) -> Any:
    """`calm` are the change's flags less the pointer and what is restless. `place` is the pointer's cell."""
    height, width = calm.shape
    grid = (ROWS * height).astype(int), (COLUMNS * width).astype(int)
    changed = calm & FAINT
    restless = change.flags & change.restless & FAINT
    ink, old_ink = (_ink(cells) for cells in (change.cells, change.cells_before))
    # A page that goes blank loses ink, and a dialog's scrim darkens all of it.
    inks = [cv2.mean(marks, mask)[0] for marks in (ink, old_ink) for mask in (None, changed)]
    darkening = (cv2.mean(change.cells_before, changed)[0] - cv2.mean(change.cells, changed)[0]) / 128
    whole = [*np.sqrt(inks), darkening, abs(darkening), np.log1p(cv2.countNonZero(restless)) / 8]
    by_pointer = np.zeros(2 * PATCH + 5)
    if place:
        x, y = place
        near = np.clip(NEAR + y, 0, height), np.clip(NEAR + x, 0, width)
        tones = _means(change.cells, *near)
        under = change.restless[min(max(y, 0), height - 1), min(max(x, 0), width - 1)] > 0
        by_pointer[:] = [
            *_means(ink, *near),
            *np.sqrt(np.abs(tones - np.median(tones)) / 128),
            *(x / width, y / height, y < ROWS[2] * height, y > ROWS[4] * height, under),
        ]
    return np.concatenate([_means(changed, *grid) ** 0.25, _means(restless, *grid) ** 0.25, whole, by_pointer])


def _ink(cells: Any) -> Any:
    return cv2.threshold(cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, _SQUARE), INK, 1, cv2.THRESH_BINARY)[1]


def _means(values: Any, ys: Any, xs: Any) -> Any:
    """The mean between each two lines each way."""
    part = values[ys[0] : ys[-1], xs[0] : xs[-1]]
    if not part.size:
        return np.zeros((len(ys) - 1) * (len(xs) - 1))
    sums = np.diff(np.diff(cv2.integral(part)[np.ix_(ys - ys[0], xs - xs[0])], axis=0), axis=1)
    return (sums / np.maximum(np.outer(np.diff(ys), np.diff(xs)), 1)).ravel()
