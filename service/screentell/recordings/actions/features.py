"""What the temporal model sees at each step: the pointer's motion, the change, and crops of it around the pointer.

Nothing here depends on colours or on what a widget looks like, so it carries over to programs never trained on.
context.py adds a coarse view of the picture itself.
"""

from collections import deque
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.pointer import Detection, Shape
from screentell.recordings.actions import context
from screentell.recordings.tracking import changes
from screentell.recordings.tracking.changes import CELL, FAINT, MEDIUM, NET, RESTORED, Change
from screentell.recordings.tracking.observer import RATE, Observation
from screentell.recordings.tracking.search import Candidate
from screentell.recordings.tracking.track import STEP, Track
from screentell.vision import images
from screentell.vision.images import Image, is_phone

Rows = NDArray[np.float16]
# The crop is sharp at the pointer and coarse far from it. These are its grid lines, in cells from the hotspot.
CROP_LINES = np.array([-10_000, -45, -16, -6, -2, 2, 6, 16, 45, 10_000])
CROP_SIDE = len(CROP_LINES) - 1
CROP_FLAGS = (FAINT, MEDIUM, RESTORED, NET)
CROP = len(CROP_FLAGS) * CROP_SIDE**2
BLOB = 13
CHANGE = 3 * 8 + 8 + 3 + 3 * BLOB + 3
ROW = CHANGE + CROP + context.CONTEXT_FEATURES
WITHIN_REACH = 12  # cells; so near the pointer, even a restless change may be the user's doing
LAGS = (-12, -6, -3, -2, -1, 1, 2, 3, 6, 12)
_BITS = ((np.arange(256)[:, None] >> np.arange(8)) & 1).astype(np.float32)


def measure(followed: Iterable[tuple[Observation, Candidate | None]], last: Track) -> tuple[Track, Rows]:
    """The track and the change features of some steps. `last` is the end of the track so far, and may be empty."""
    trail = deque((pointer_at(row, row["reduction"]) for row in last[-changes.MEMORY :]), maxlen=changes.MEMORY + 1)
    place = (float(last[-1]["x"]), float(last[-1]["y"])) if len(last) else (np.nan, np.nan)
    track, rows = [], []
    for seen, candidate in followed:
        pointer, scale = candidate.detection if candidate else None, seen.reduction
        trail.append(pointer)
        if pointer:
            place = (pointer.x * scale, pointer.y * scale)
        row, area, focus = np.zeros(ROW, np.float16), 0.0, (np.nan, np.nan)
        shift = seen.change.shift if seen.change else changes.Shift()
        if seen.change:
            row[:], area, focus = _describe(seen.change, list(trail), (place[0] / scale, place[1] / scale))
        looks = (pointer.size * scale, pointer.shape, pointer.score) if pointer else (0, -1, 0)
        change = (area * scale**2, np.multiply(focus, scale), (shift.dx * scale, shift.dy * scale), shift[2:])
        track.append((seen.time, *seen.size, scale, pointer is not None, *place, *looks, *change))
        rows.append(row)
    return np.array(track, STEP), np.array(rows, np.float16).reshape(-1, ROW)


def pointer_at(row: Any, reduction: float = 1) -> Detection | None:
    """The pointer in one row of a track."""
    if not row["visible"]:
        return None
    x, y, size = (float(row[name]) / float(reduction) for name in ("x", "y", "size"))
    return Detection(x, y, size, Shape(row["shape"]), float(row["score"]))


def motion(track: Track) -> NDArray[np.float32]:
    """Features of the pointer's path and of the content's sliding."""
    count, scale = len(track), track["reduction"][:, None]
    place = np.stack([track["x"], track["y"]], axis=1) / scale
    index = np.arange(count)
    moves = {lag: np.nan_to_num(place - place[np.clip(index + lag, 0, count - 1)]) for lag in LAGS}
    distances = {lag: np.maximum(np.hypot(*move.T) - 0.8, 0) for lag, move in moves.items()}  # less the jitter
    moving = distances[-1] > 1
    fresh = np.diff(track["time"], prepend=-1) > 0
    shift = track["shift"] / scale
    columns = [
        track["visible"],
        np.isnan(track["x"]),
        track["score"],
        _log(track["size"] / scale[:, 0]),
        *(track["shape"] == shape for shape in Shape),
        np.diff(track["shape"], prepend=track["shape"][:1]) != 0,
        *map(_log, distances.values()),
        *_log(moves[-1] * moving[:, None]).T,
        *_log(moves[-3]).T,
        _steps_since(moving),
        _steps_since(moving[::-1])[::-1],
        fresh,
        _steps_since(fresh),
        is_phone(track["width"], track["height"]),
        *track["fit"].T,
        *(_log(np.abs(shift)) * track["fit"]).T,
        *(np.sign(shift) * track["fit"]).T,
        *(np.exp(-np.abs(shift - moves[-1]) / 12) * track["fit"] * moving[:, None]).T,  # content follows the pointer
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def inputs(track: Track, rows: Rows) -> NDArray[np.float32]:
    """The model's input: motion, then change, the crops and the context."""
    return np.concatenate([motion(track), rows], axis=1, dtype=np.float32)


def widths() -> tuple[int, int]:
    """How many features a step has without the context, and with it."""
    count = int(motion(np.ones(1, STEP)).shape[1])
    return count + CHANGE + CROP, count + ROW


def _log(values: Any) -> Any:
    return np.sign(values) * np.log1p(np.abs(values)) / 4


def _steps_since(happened: Any) -> Any:
    index = np.arange(len(happened))
    return _log(np.minimum(index - np.maximum.accumulate(np.where(happened, index, -2 * RATE)), 2 * RATE))


def _cells(pointer: Detection) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, int(edge / CELL)) for edge in pointer.box())
    return np.s_[top : bottom + 1, left : right + 1]


def _around(x: int, y: int) -> tuple[slice, slice]:
    top, bottom, left, right = (max(at + offset, 0) for at in (y, x) for offset in (-WITHIN_REACH, WITHIN_REACH))
    return np.s_[top:bottom, left:right]


def _differ(a: Detection | None, b: Detection | None) -> bool:
    if a is None or b is None:
        return a is not b
    return a.shape != b.shape or max(abs(a.x - b.x), abs(a.y - b.y)) > 0.7


def _describe(
    change: Change, trail: list[Detection | None], place: tuple[float, float]
) -> tuple[Any, float, tuple[float, float]]:
    """The features of one change, its area and its middle, less the pointer's own motion and what never rests."""
    flags, now = change.flags.copy(), trail[-1]
    under = _count(flags[_cells(now)]) if now else np.zeros(8)
    if len(trail) > 1 and _differ(now, trail[-2]):
        for pointer in filter(None, trail[-2:]):
            flags[_cells(pointer)] = 0
    if any(_differ(now, pointer) for pointer in trail):
        for pointer in filter(None, [*trail[:2], now]):
            flags[_cells(pointer)] &= ~np.uint8(NET)

    height, width = flags.shape
    known = not np.isnan(place[0])
    x, y = (round(place[0] / CELL), round(place[1] / CELL)) if known else (width // 2, height // 2)
    ignored = change.restless.copy()
    if known:
        ignored[_around(x, y)] = 0
    flags &= ~ignored
    setting = context.describe(change, flags, (x, y) if known else None)
    left, top, wide, high = cv2.boundingRect(flags)
    if not wide:
        return np.concatenate([_log(under), np.zeros(CHANGE + CROP - 8), setting]), 0, (np.nan, np.nan)
    flags, x, y = flags[top : top + high, left : left + wide], x - left, y - top
    totals = _count(flags)
    near = _count(flags[_around(x, y)])
    blobs, net_blobs = _blobs(flags & FAINT), _blobs(flags & NET)
    largest = blobs[blobs[:, 4].argmax()] if len(blobs) else None
    nearest = blobs[_gaps(blobs, x, y).argmin()] if len(blobs) else None
    net = net_blobs[net_blobs[:, 4].argmax()] if len(net_blobs) else None
    spread = cv2.boundingRect(flags & FAINT)[2:]
    features = np.concatenate(
        [
            _log(under),
            _log(totals) / 2,
            _log(near),
            totals[1:] / (totals[0] + totals[1:] + 1) * 2,
            [totals[0] / (height * width), spread[0] / width, spread[1] / height, _log(len(blobs))],
            *(_describe_blob(blob, x, y) for blob in (largest, nearest, net)),
            [_log(len(net_blobs)), totals[5] / (height * width), totals[0] > 0],
            *(_crop(flags & flag, x, y) * known for flag in CROP_FLAGS),
            setting,
        ]
    )
    focus = (np.nan, np.nan) if largest is None else (largest[:2] + largest[2:4] / 2 + (left, top)) * CELL
    return features, float(totals[0]) * CELL**2, (float(focus[0]), float(focus[1]))


def _count(flags: Image) -> Any:
    """How many cells carry each of the eight flags."""
    return cv2.calcHist([flags], [0], None, [256], [0, 256]).ravel() @ _BITS if flags.size else np.zeros(8)


def _blobs(mask: Any) -> Any:
    """Left, top, width, height and area of each patch of change."""
    joined = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return images.blobs(joined)[1]


def _gaps(blobs: Any, x: int, y: int) -> Any:
    offsets = np.array([x, y]) - blobs[..., :2]
    return np.hypot(*np.maximum(np.maximum(-offsets, offsets - blobs[..., 2:4]), 0).T)


def _describe_blob(blob: Any, x: int, y: int) -> Any:
    if blob is None:
        return np.zeros(BLOB)
    left, top, width, height, area = blob.tolist()
    edges = np.array([left - x, top - y, left + width - x, top + height - y])
    across, down = np.abs(edges[[0, 2]]).min(), np.abs(edges[[1, 3]]).min()
    sizeable = min(width, height) > 8
    gap = _gaps(blob, x, y)
    shape = [area / (width * height), gap == 0, _log(gap), _log(width), _log(height), _log(area) / 2]
    # A context menu opens with a corner, or at least a side, at the pointer.
    corner = [np.exp(-max(across, down) / 4) * sizeable, np.exp(-(across + gap) / 3) * sizeable]
    return np.array([*_log(edges), *shape, *corner, np.exp(-(down + gap) / 3)])


def _crop(mask: Any, x: int, y: int) -> Any:
    sums = cv2.integral(np.minimum(mask, 1))
    ys, xs = np.clip(CROP_LINES + y, 0, mask.shape[0]), np.clip(CROP_LINES + x, 0, mask.shape[1])
    counts = np.diff(np.diff(sums[np.ix_(ys, xs)], axis=0), axis=1)
    return (np.log1p(counts) / _CROP_FULL).ravel()


_CROP_FULL = np.log1p(np.outer(*[np.minimum(np.diff(CROP_LINES), 80)] * 2))
