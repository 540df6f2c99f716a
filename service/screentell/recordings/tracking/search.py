"""Decides where to run the detector, so that work follows the pixels that change."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from screentell.inference.networks.pointer import MARGIN, TILE, Detection, Detector, PointerThresholds, Shape
from screentell.recordings.tracking.changes import ADVANCING, CELL, FAINT, MEDIUM, RESTORED
from screentell.vision import images
from screentell.vision.images import Image, is_phone

MOST_TILES = 10  # per step, however much of the screen moves
MOST_CANDIDATES = 8
STALE = 30  # steps unseen, after which a candidate is the first to go
MOUSE_SHAPES = (Shape.ARROW, Shape.HAND, Shape.IBEAM)
BLOCK = 16  # pixels; places to search are listed on a grid this coarse


class Candidate(NamedTuple):
    """Something that looks like a pointer. It keeps its number for as long as it stays where it is."""

    number: int
    detection: Detection
    seen_at: int  # the step at which the detector last saw it


class Search:
    """Holds every candidate on screen. One stands until the pixels under it change; then it is looked for again."""

    def __init__(self, detector: Detector, gray: Image, step: int, known: Sequence[Candidate] | None = None) -> None:
        self._detector, self._thresholds = detector, detector.thresholds
        if known is None:
            found = detector.scan(gray)[:MOST_CANDIDATES]
            known = [Candidate(step * 100 + index, detection, -1) for index, detection in enumerate(found)]
        self.candidates = list(known)
        # The likeliest candidate only guides the search. The tracker decides later, with hindsight.
        self._leader = self.candidates[0] if self.candidates else None
        self._aim = self._leader.detection[:2] if self._leader else (gray.shape[1] / 2, gray.shape[0] / 2)
        self._unsearched = np.zeros([-(-side // BLOCK) for side in gray.shape], bool)

    def update(self, gray: Image, flags: Image | None, step: int) -> list[Candidate]:
        if flags is None and not self._unsearched.any():
            return self.candidates
        disturbed = [c for c in self.candidates if flags is not None and _is_disturbed(c.detection, flags)]
        standing = [candidate for candidate in self.candidates if candidate not in disturbed]
        likely = [c for c in disturbed if c == self._leader or c.detection.score > self._thresholds.confident]
        centers = [candidate.detection[:2] for candidate in likely[:2]]
        if flags is not None:
            blocks = self._blocks(flags)
            self._unsearched |= blocks
            for center in centers:
                self._mark_searched(center)
            centers += self._pick(self._unsearched & _isolated(blocks), 2)
        found = self._detector.around(gray, centers)

        settled = self._leader in standing and self._is_confident(self._leader.detection)
        budget = MOST_TILES - len(centers)
        settled = settled or any(map(self._is_confident, found))
        while not settled and budget and self._unsearched.any():
            centers = self._pick(self._unsearched, min(budget, 4))
            found += self._detector.around(gray, centers)
            budget -= len(centers)
            settled = any(map(self._is_confident, found))
        if settled:
            self._unsearched[:] = False
        elif flags is not None and not found and self._leader not in standing:
            found = _lone_blob(flags, self._thresholds)
        if not is_phone(gray.shape[1], gray.shape[0]) and self._shows_mouse([*found, *(c.detection for c in standing)]):
            # Spinners and faces are round too, and would outdo a resting pointer by being seen anew at every step.
            found = [detection for detection in found if detection.shape != Shape.TOUCH]
        self._admit(sorted(found, key=lambda detection: -detection.score), standing, disturbed, step)
        return self.candidates

    def _shows_mouse(self, detections: list[Detection]) -> bool:
        return any(one.shape in MOUSE_SHAPES and one.score >= self._thresholds.plain_mouse for one in detections)

    def _is_confident(self, detection: Detection) -> bool:
        thresholds = self._thresholds
        return detection.score >= (
            thresholds.confident_touch if detection.shape == Shape.TOUCH else thresholds.confident
        )

    def _admit(self, found: list[Detection], standing: list[Candidate], disturbed: list[Candidate], step: int) -> None:
        fresh: list[Candidate] = []
        for index, detection in enumerate(found):
            if not any(detection.overlaps(candidate.detection) for candidate in standing + fresh):
                same = (c for c in disturbed if _distance(c.detection, detection) < 1.5)
                fresh.append(Candidate(next(same, Candidate(step * 100 + index, detection, 0)).number, detection, step))
        leader = self._leader if self._leader in standing else None
        if fresh and (
            leader is None or fresh[0].detection.score > min(leader.detection.score, self._thresholds.confident)
        ):
            leader = fresh[0]
            self._aim = leader.detection[:2]
        self._leader = leader
        ranked = sorted(standing + fresh, key=lambda c: (c != leader, c.seen_at < step - STALE, -c.detection.score))
        self.candidates = ranked[:MOST_CANDIDATES]

    def _blocks(self, flags: Image) -> Any:
        rows, columns = self._unsearched.shape
        span = BLOCK // CELL
        padded = np.zeros((rows * span, columns * span), np.uint8)
        padded[: flags.shape[0], : flags.shape[1]] = (flags & MEDIUM) * 127
        return cv2.resize(padded, (columns, rows), interpolation=cv2.INTER_AREA) > 0

    def _pick(self, wanted: Any, most: int) -> list[tuple[float, float]]:
        """Centres of tiles that cover the wanted blocks, nearest to the pointer's last place first."""
        points = (np.argwhere(wanted)[:, ::-1] + 0.5) * BLOCK
        centers: list[tuple[float, float]] = []
        while len(points) and len(centers) < most:
            nearest = points[np.square(points - self._aim).sum(axis=1).argmin()]
            around = points[np.abs(points - nearest).max(axis=1) <= 4 * BLOCK]
            center = (around.min(axis=0) + around.max(axis=0)) / 2
            centers.append((float(center[0]), float(center[1])))
            self._mark_searched(centers[-1])
            points = points[np.abs(points - center).max(axis=1) > TILE / 2 - MARGIN]
        return centers

    def _mark_searched(self, center: tuple[float, float]) -> None:
        reach = TILE / 2 - MARGIN
        left, top = (max(0, int(np.ceil((value - reach) / BLOCK - 0.5))) for value in center)
        right, bottom = (int((value + reach) / BLOCK + 0.5) for value in center)
        self._unsearched[top:bottom, left:right] = False


def _distance(a: Detection, b: Detection) -> float:
    return max(abs(a.x - b.x), abs(a.y - b.y))


def _is_disturbed(detection: Detection, flags: Image) -> bool:
    left, top, right, bottom = (max(0, int(edge / CELL)) for edge in detection.box())
    under = flags[top : bottom + 1, left : right + 1]
    return bool((under & (FAINT if detection.shape == Shape.TOUCH else MEDIUM)).any())


def _lone_blob(flags: Image, thresholds: PointerThresholds) -> list[Detection]:
    """Programs draw cursors and touch marks of their own. With no pointer in sight, a lone new blob may be one."""
    fresh = ((flags & (MEDIUM | RESTORED)) == MEDIUM).view(np.uint8)
    if not 8 <= cv2.countNonZero(fresh) <= 500:
        return []
    blobs = images.blobs(cv2.morphologyEx(fresh, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)))[1]
    left, top, width, height, area = blobs[blobs[:, 4].argmax()].tolist()
    squarish = 5 <= min(width, height) <= max(width, height) <= min(18, 1.5 * min(width, height))
    typing = height < 8 and np.count_nonzero(flags[top : top + height, left : left + width] & ADVANCING) > area / 3
    if not squarish or typing or area < blobs[:, 4].sum() / 2:
        return []
    on_phone = is_phone(flags.shape[1], flags.shape[0])
    shape, score = (Shape.TOUCH, thresholds.touch_blob) if on_phone else (Shape.CROSS, thresholds.cursor_blob)
    return [Detection((left + width / 2) * CELL, (top + height / 2) * CELL, max(width, height) * CELL, shape, score)]


def _isolated(blocks: Any) -> Any:
    """The changes that are no larger than a pointer and its last position."""
    labels, stats = images.blobs(blocks.view(np.uint8))
    return np.append(False, stats[:, 2:4].max(axis=1) <= 7)[labels]
