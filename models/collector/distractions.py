"""Moving pictures that are no one's doing, drawn over a screen: a playing video, a webcam's bubble and a spinner."""

import math
import random
from abc import ABC, abstractmethod
from typing import Any

import cv2
import numpy as np

from screentell.vision.images import Image, crop
from screentell.vision.rects import Box


class Distraction(ABC):
    """It covers `box`, and is drawn anew `fps` times a second."""

    def __init__(self, box: Box, rng: random.Random) -> None:
        self.box, self.fps = box, rng.choice([10, 15, 30])
        self._size = box[2] - box[0], box[3] - box[1]
        self._noise = np.random.default_rng(rng.randrange(1 << 32))
        self._waves = [(rng.uniform(0.3, 4), rng.uniform(0, math.tau)) for _ in range(12)]

    def frame_at(self, time: float) -> int:
        return int(time * self.fps)

    def covers(self, x: float | None, y: float | None) -> bool:
        left, top, right, bottom = self.box
        return x is not None and y is not None and left <= x < right and top <= y < bottom

    def paint(self, picture: Image, time: float) -> None:
        """`picture` may be grey or in colour."""
        self._draw(crop(picture, self.box), self.frame_at(time) / self.fps)

    @abstractmethod
    def _draw(self, area: Any, time: float) -> None: ...

    def _sway(self, number: int, time: float) -> float:
        """One of several smooth, irregular motions between -1 and 1."""
        return sum(math.sin(rate * time + phase) for rate, phase in self._waves[number::4]) / 3

    def _scenery(self, width: int, height: int) -> Any:
        """Blotches of several sizes, as in a photograph."""
        octaves = (self._noise.normal(0, 90 / side**0.6, (side, side, 3)).astype(np.float32) for side in (3, 9, 40))
        total = sum(cv2.resize(octave, (width, height), interpolation=cv2.INTER_CUBIC) for octave in octaves)
        return np.clip(self._noise.uniform(70, 170) + total, 0, 255).astype(np.uint8)


def _in_tones_of(area: Any, picture: Any) -> Any:
    return picture if area.ndim == 3 else picture[..., 1]


class Film(Distraction):
    """Shots in which the camera pans or stands and something moves, with cuts between."""

    def __init__(self, box: Box, rng: random.Random) -> None:
        super().__init__(box, rng)
        width, height = self._size
        self._shots = [(self._scenery(2 * width, 2 * height), rng.choice([0, 0.2, 1])) for _ in range(4)]
        self._shot_s = rng.uniform(1.5, 7)

    def _draw(self, area: Any, time: float) -> None:
        (width, height), (scenery, pan) = self._size, self._shots[int(time / self._shot_s) % len(self._shots)]
        left, top = (round(side / 2 * (1 + pan * self._sway(axis, time / 3))) for axis, side in enumerate(self._size))
        frame = scenery[top : top + height, left : left + width].copy()
        center = round(width / 2 * (1 + self._sway(2, time / 2))), round(height / 2 * (1 + self._sway(3, time / 2)))
        cv2.circle(frame, center, height // 5, (255 - scenery[0, 0]).tolist(), -1, cv2.LINE_AA)
        area[:] = _in_tones_of(area, frame)


class Webcam(Distraction):
    """Someone who sways and talks, in a circle or a square."""

    def __init__(self, box: Box, rng: random.Random) -> None:
        super().__init__(box, rng)
        side = self._size[0]
        self._room, self._liveliness = self._scenery(side, side), rng.uniform(0.03, 0.2)
        self._skin, self._shirt = [rng.uniform(0.35, 1) * tone for tone in (240, 190, 160)], self._room[0, 0] // 2
        self._mask = np.full((side, side), 255 * (rng.random() < 0.3), np.uint8)
        cv2.circle(self._mask, (side // 2, side // 2), side // 2, (255,), -1)

    def _draw(self, area: Any, time: float) -> None:
        side, frame = self._size[0], self._room.copy()
        x, y = (0.5 + self._liveliness * self._sway(axis, time) / (1 + axis) for axis in (0, 1))
        mouth = 0.04 * abs(self._sway(2, 5 * time))
        parts = [(x, 1.05, 0.4, 0.3, self._shirt.tolist()), (x, y, 0.19, 0.25, self._skin)]
        parts += [(x + eye, y - 0.05, 0.025, 0.015, [30] * 3) for eye in (-0.07, 0.07)]
        for *shape, color in [*parts, (x, y + 0.12, 0.06, mouth, [80, 30, 30])]:
            across, down, wide, high = (round(share * side) for share in shape)
            cv2.ellipse(frame, (across, down), (wide, high), 0, 0, 360, color, -1, cv2.LINE_AA)
        area[self._mask > 0] = _in_tones_of(area, frame)[self._mask > 0]


class Spinner(Distraction):
    def _draw(self, area: Any, time: float) -> None:
        radius, angle = self._size[0] // 2, 400 * time
        ink = [255 * int(area.flat[0] < 128)] * 3
        cv2.ellipse(area, (radius, radius), (radius - 2, radius - 2), angle, 0, 230, ink, 2, cv2.LINE_AA)


def moving_picture(size: tuple[int, int], rng: random.Random) -> Distraction:
    """A webcam in a corner of a screen of this size, or a video somewhere on it."""
    width, height = size
    if rng.random() < 0.55:
        side = round(min(size) * rng.uniform(0.15, 0.35))
        left, top = rng.choice([12, width - side - 12]), rng.choice([height // 8, *[height - side - 12] * 3])
        return Webcam((left, top, left + side, top + side), rng)
    wide = round(min(size) * rng.uniform(0.3, 0.7))
    high = wide * 9 // 16
    left, top = rng.randint(width // 4, width - wide), rng.randint(height // 6, height - high)
    return Film((left, top, left + wide, top + high), rng)
