"""A make-believe program drawn over a real screenshot, and filmed in simulated time. A simulated user acts on it."""

import heapq
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from models.collector.distractions import Distraction, moving_picture
from models.collector.documents import phrase
from models.pointer.sprites import disc, drawn
from screentell.inference.networks.pointer import Detection, Shape
from screentell.recordings.tracking.changes import ChangeFinder
from screentell.recordings.tracking.observer import RATE, Observation
from screentell.recordings.tracking.search import Candidate
from screentell.vision.images import Image, crop
from screentell.vision.rects import Box

Painter = Callable[[Image], Any]
Point = tuple[float, float]


@dataclass
class Zone:
    """A grid of widgets: a tool bar, a list, a menu, a form, a text or a canvas."""

    kind: str
    box: Box
    cell: tuple[int, int]
    hover: int = 0  # how strongly a widget shades under the pointer
    shape: Shape = Shape.ARROW

    def cell_at(self, x: float, y: float) -> Box | None:
        left, top, right, bottom = self.box
        if not (left <= x < right and top <= y < bottom):
            return None
        a, b = (
            int(start + (at - start) // size * size)
            for start, at, size in zip((left, top), (x, y), self.cell, strict=True)
        )
        return a, b, min(a + self.cell[0], right), min(b + self.cell[1], bottom)


def shading(box: Box, amount: int) -> Painter:
    def paint(picture: Image) -> None:
        area = crop(picture, box)
        area[:] = cv2.convertScaleAbs(area, alpha=1 - amount / 255, beta=amount * (area[0, 0] < 128))

    return paint


def pasting(patch: Image, left: float, top: float, opacity: float = 1) -> Painter:
    left, top = int(left), int(top)

    def paint(picture: Image) -> None:
        area = crop(picture, (left, top, left + patch.shape[1], top + patch.shape[0]))
        part = patch[: area.shape[0], : area.shape[1]]
        area[:] = part if opacity == 1 else cv2.addWeighted(part, opacity, area, 1 - opacity, 0)

    return paint


class Scene:
    """Its observations come from the real change finder; only the pointer detector is stood in for."""

    def __init__(self, backgrounds: list[Image], rng: random.Random, phone: bool = False) -> None:
        self.rng, self._backgrounds = rng, backgrounds
        self.width, self.height = rng.choice([(560, 400), (720, 480), (800, 560), (960, 600)])
        if phone:
            self.width, self.height = rng.choice([(220, 400), (240, 480), (320, 568), (360, 720)])
        # On a dense screen, everything is this much larger.
        self.zoom = rng.choice([1, 1, 1.5, 2]) if self.width == 560 else 1
        self.distractions: list[Distraction] = []
        if rng.random() < (0.08 if phone else 0.18):
            self.distractions.append(moving_picture((self.width, self.height), rng))
        # Web pages and phone apps are often far emptier than the programs in the screenshots.
        self._paper = rng.choice([255, 240, 30]) if rng.random() < 0.2 else None
        self.base = self.picture(self.width, self.height)
        self.layers: dict[str, Painter] = {}
        self.zones: list[Zone] = []  # topmost first
        self.at: Point = (self.width / 2, self.height / 2)
        self.shape: Shape | None = None  # overrides the zone's
        self.held = self.hidden = False
        self.unknown = False  # it is drawn, but in a shape that the detector does not know
        self.time, self.observations = 0.0, list[Observation]()
        self._fps = rng.choice([5, 6, 7, 7, 8, 10, 10, 12.5, 12.5, 15, 20, 30, 30])
        self._sprites = {shape: drawn(shape, rng).scaled(rng.uniform(0.7, 1.1)) for shape in Shape}
        self._halo = disc(rng.uniform(9, 24), rng, (0.8, 0.8, 0.2)) if rng.random() < 0.2 else None
        self._halo_s, self.released_at = rng.uniform(0, 0.3), -9.0
        self._readout, self._blinks = rng.random() < 0.25, rng.random() < 0.6
        self._grain = rng.choice([0, 0, 0, 0.02, 0.15])
        self.brush = rng.choice([0, 0, 0, rng.randint(8, 30)])  # an outline that follows the pointer over a canvas
        if phone:
            self._fps, self._halo, self._readout, self.hidden = max(self._fps, 10), None, False, True
        self.caret: Point | None = None
        self._agenda: list[tuple[float, float, Callable[[], Any]]] = []
        self._finder: ChangeFinder | None = None
        self._frame_time, self._state, self._shown = -1.0, object(), list[Candidate]()

    def picture(self, width: int, height: int) -> Image:
        if self._paper is not None:
            return self._page(width, height, self._paper)
        source = self.rng.choice(self._backgrounds)
        if source.shape[0] < height or source.shape[1] < width:
            source = np.tile(source, (height // source.shape[0] + 1, width // source.shape[1] + 1))
        left, top = self.rng.randint(0, source.shape[1] - width), self.rng.randint(0, source.shape[0] - height)
        return source[top : top + height, left : left + width].copy()

    def _page(self, width: int, height: int, paper: int) -> Image:
        """A few lines of text on a plain ground."""
        rng, page = self.rng, np.full((height, width), paper, np.uint8)
        left, size, pitch = rng.randint(4, max(4, width // 4)), rng.uniform(0.35, 0.6), rng.randint(24, 70)
        for y in range(16, height, pitch):
            cv2.putText(page, phrase(rng, 4), (left, y), cv2.FONT_HERSHEY_SIMPLEX, size, (255 - paper,), 1, cv2.LINE_AA)
        return page

    def zone_at(self, point: Point) -> Zone | None:
        return next((zone for zone in self.zones if zone.cell_at(*point)), None)

    def later(self, delay: float, effect: Callable[[], Any]) -> None:
        heapq.heappush(self._agenda, (self.time + delay, self.rng.random(), effect))

    def paint(self, painter: Painter) -> None:
        self.base = self.base.copy()
        painter(self.base)
        self._state = object()

    def run(self, seconds: float, progress: Callable[[float], None] | None = None) -> None:
        """Let time pass. `progress` is told the share that has passed before each frame is taken."""
        began, ends = self.time, self.time + seconds
        while (step := len(self.observations)) / RATE <= ends:
            frame_time, change = int(step / RATE * self._fps + 1e-6) / self._fps, None
            if frame_time > self._frame_time:
                self.time, self._frame_time = max(frame_time, began), frame_time
                if progress:
                    progress((self.time - began) / seconds)
                while self._agenda and self._agenda[0][0] <= self.time:
                    heapq.heappop(self._agenda)[2]()
                change = self._film(step)
            size = round(self.width * self.zoom), round(self.height * self.zoom)
            self.observations.append(Observation(step, self._frame_time, size, 1, change, self._shown))
        self.time = ends
        if progress:
            progress(1)

    def _film(self, step: int) -> Any:
        x, y, zone = round(self.at[0]), round(self.at[1]), self.zone_at(self.at)
        shape = self.shape if self.shape is not None else zone.shape if zone else Shape.ARROW
        halo = self._halo if self.held or self.time < self.released_at + self._halo_s else None
        caret = self.caret if not self._blinks or self.time % 1.06 < 0.53 else None
        moving = [distraction.frame_at(self.time) for distraction in self.distractions]
        state = (x, y, shape, self.hidden, id(halo), caret, moving, *self.layers.values(), len(self.zones))
        if state == self._state:
            return None
        self._state, frame = state, self.base.copy()
        for painter in self.layers.values():
            painter(frame)
        for distraction in self.distractions:
            distraction.paint(frame, self.time)
        if zone and zone.hover and (cell := zone.cell_at(x, y)) and "drag" not in self.layers:
            shading(cell, zone.hover)(frame)
        if zone and zone.kind == "canvas" and self.brush:
            cv2.circle(frame, (x, y), self.brush, (128,), 2)
        if caret:
            crop(frame, (caret[0], caret[1] - 8, caret[0] + 1, caret[1] + 8))[:] ^= 255
        if self._readout:
            cv2.putText(frame, f"{x} {y}", (8, self.height - 6), cv2.FONT_HERSHEY_SIMPLEX, 0.4, (128,))
        if self.rng.random() < self._grain:  # a codec or a palette redraws some still text
            left, top = self.rng.randrange(self.width), self.rng.randrange(self.height)
            area = crop(frame, (left - 200, top - 60, left + 200, top + 60))
            area[:] = cv2.addWeighted(area, 0.75, cv2.blur(area, (3, 3)), 0.25, 0)
        if halo:
            halo.paste(frame, x, y)
        self._shown = []
        if not self.hidden and self.rng.random() > 0.01:
            self._sprites[shape].paste(frame, x, y)
            seen = x + self.rng.gauss(0, 0.3), y + self.rng.gauss(0, 0.3), max(16, self._sprites[shape].extent)
            x, y, size = np.multiply(seen, self.zoom)
            if not self.unknown or self.rng.random() < 0.2:
                self._shown = [Candidate(step, Detection(x, y, size, shape, self.rng.uniform(0.62, 0.88)), step)]
        if self.zoom != 1:
            frame = np.asarray(cv2.resize(frame, None, fx=self.zoom, fy=self.zoom), np.uint8)
        self._finder = self._finder or ChangeFinder(frame, step)
        return self._finder.compare(frame, step)
