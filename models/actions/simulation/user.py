"""What every simulated user can do, and how the make-believe program responds."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import cv2
import numpy as np

from models.actions.clips import Label
from models.actions.simulation import ambient
from models.actions.simulation.scene import Painter, Point, Scene, Zone, pasting, shading
from models.collector.documents import phrase
from models.collector.labels import PROMPT_S
from screentell.inference.networks.pointer import Shape
from screentell.recordings.actions import features
from screentell.recordings.actions.timeline import Timeline
from screentell.recordings.tracking.observer import RATE
from screentell.vision.images import Image, crop
from screentell.vision.rects import Box

SECONDS = 20
IDLE_SHARE = 0.1


class SimulatedUser(ABC):
    """`labels` logs what it did."""

    PHONE = False

    def __init__(self, backgrounds: list[Image], seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.scene = scene = Scene(backgrounds, rng, self.PHONE)
        self.labels: list[Label] = []
        self.pace, self.lag = rng.uniform(0.5, 1.5), rng.choice([0.02, 0.04, 0.04, 0.1, 0.25])
        side, row, button = rng.randint(110, 260), rng.randint(16, 34), rng.randint(24, 60)
        hover = partial(rng.choice, [0, 0, 8, 14, 25, 50])
        hand = rng.choice([Shape.ARROW, Shape.ARROW, Shape.HAND])
        kind, shape = rng.choice([("text", Shape.IBEAM), ("canvas", Shape.CROSS), ("canvas", Shape.ARROW)])
        self.main = Zone(kind, (side, 44, scene.width, scene.height - 24), (60, 18), 0, shape)
        self.side = Zone("list", (0, 44, side, scene.height - 24), (side, row), hover(), hand)
        bar = rng.choice([8, 8, scene.height - 54])
        scene.zones = [
            Zone("bar", (10, bar, scene.width - 10, bar + 30), (button, 30), hover(), hand),
            self.side,
            self.main,
        ]

    def play(self) -> tuple[Timeline, list[Label]]:
        scene = self.scene
        idle = self.rng.random() < IDLE_SHARE
        ambient.schedule(scene, self.main.box, SECONDS, idle)
        # What runs unattended is often recorded with no pointer.
        scene.hidden |= idle and self.rng.random() < 0.4
        self.pause(0.5)
        while scene.time < SECONDS:
            if idle and scene.hidden:
                scene.run(SECONDS)
            elif idle:
                self.wait_out(self.rng.uniform(1, 5))
            else:
                self.take_turn()
        scene.run(0.4)
        timeline = Timeline()
        followed = ((seen, seen.candidates[0] if seen.candidates else None) for seen in scene.observations)
        timeline.track, timeline.rows = features.measure(followed, timeline.track)
        for label in self.labels:
            # As in the collector, an action that leaves no prompt trace is not to be guessed at.
            during = timeline.track[int(label["start_s"] * RATE) : int((label["end_s"] + PROMPT_S) * RATE)]
            label["sure"] &= bool(during["changed"].any() or (during["shape"] == Shape.TOUCH).any())
        return timeline, self.labels

    @abstractmethod
    def take_turn(self) -> None:
        """Do one thing."""

    def pause(self, typical: float) -> None:
        self.scene.run(min(typical * self.pace * self.rng.lognormvariate(0, 0.6), 2.5))

    def wait_out(self, seconds: float) -> None:
        """A hand on a mouse may fidget meanwhile."""
        rng, scene, ends = self.rng, self.scene, self.scene.time + seconds
        restlessness = 0 if self.PHONE else rng.choice([0, 0.3, 0.7])
        while scene.time < ends:
            scene.run(rng.uniform(0.2, 0.9))
            if rng.random() < restlessness:
                spread = rng.choice([4, 30, 150])
                self.move((scene.at[0] + rng.gauss(0, spread), scene.at[1] + rng.gauss(0, spread)), 1.5)

    def move(self, to: Point, slowness: float = 1, follow: Callable[[], None] | None = None) -> None:
        """A fast stroke, then corrections."""
        rng, scene = self.rng, self.scene
        to = min(max(to[0], 2), scene.width - 3), min(max(to[1], 2), scene.height - 3)
        while (distance := math.dist(scene.at, to)) > 0.5:
            miss = distance * 0.08 if distance > 40 and rng.random() < 0.8 else 0
            aim = to[0] + rng.gauss(0, miss), to[1] + rng.gauss(0, miss)
            seconds = (0.08 + 0.07 * math.log2(1 + distance / 15)) * slowness * self.pace * rng.uniform(0.7, 1.5)
            scene.run(seconds, partial(self._stroke, scene.at, aim, rng.uniform(0.55, 1), rng.gauss(0, 0.06), follow))
            if miss and rng.random() < 0.3:
                self.pause(0.07)

    def _stroke(self, start: Point, end: Point, skew: float, bend: float, follow: Any, share: float) -> None:
        u = share**skew
        along = u**3 * (10 - 15 * u + 6 * u * u)
        dx, dy, aside = end[0] - start[0], end[1] - start[1], bend * math.sin(math.pi * along)
        self.scene.at = start[0] + dx * along - dy * aside, start[1] + dy * along + dx * aside
        self.scene.hidden = False
        self.scene.layers.pop("tip", None)
        if follow:
            follow()

    def approach(self, zone: Zone) -> Box:
        left, top, right, bottom = zone.box
        x, y = self.rng.uniform(left + 3, right - 3), self.rng.uniform(top + 3, bottom - 3)
        if zone.cell_at(*self.scene.at) and zone.kind != "dialog" and self.rng.random() < 0.4:  # a neighbour
            x, y = (
                float(np.clip(at + self.rng.gauss(0, 35), low + 3, high - 3))
                for at, low, high in zip(self.scene.at, (left, top), (right, bottom), strict=True)
            )
        cell = zone.cell_at(x, y) or zone.box
        self.move((x, (y + cell[1] + cell[3]) / 3))
        self.pause(self.rng.choice([0.06, 0.15, 0.25]))
        return cell

    @contextmanager
    def labelled(self, kind: str, pointed: bool = True) -> Iterator[Label]:
        x, y = self.scene.at if pointed else (None, None)
        label: Label = {"type": kind, "start_s": self.scene.time, "x": x, "y": y}
        self.scene.layers.pop("tip", None)
        yield label
        label["sure"] = not any(distraction.covers(x, y) for distraction in self.scene.distractions)
        label |= {key: label[key] * self.scene.zoom for key in ("x", "y", "x2", "y2") if label.get(key)}
        self.labels.append({**label, "end_s": self.scene.time, "settled_s": self.scene.time + 2 * self.lag + 0.1})

    def press(self, cell: Box | None = None, seconds: float = 0.09) -> None:
        scene = self.scene
        scene.held = True
        if cell and self.rng.random() < 0.6:
            scene.layers["press"] = shading(cell, self.rng.randint(10, 50))
        scene.run(seconds * self.rng.uniform(0.6, 1.6))
        scene.layers.pop("press", None)
        scene.held, scene.released_at = False, scene.time

    def soon(self, effect: Callable[[], Any], extra: float = 0) -> None:
        self.scene.later(extra + min(self.lag * self.rng.lognormvariate(0, 0.7), 0.6), effect)

    def show(self, name: str, painter: Painter) -> Callable[[], None]:
        return partial(self.scene.layers.__setitem__, name, painter)

    def redraw(self, zone: Zone | None = None) -> None:
        """Some or all of a pane gets new content, perhaps in instalments."""
        rng = self.rng
        left, top, right, bottom = (zone or self.main).box
        if rng.random() < 0.5:
            top = rng.randint(top, bottom - 30)
            bottom = rng.randint(top + 20, bottom)
            right = rng.choice([right, min(right, left + rng.randint(40, 300))])
        self.scene.paint(pasting(self.scene.picture(right - left, bottom - top), left, top))
        if zone is None and rng.random() < 0.2:
            self.scene.later(rng.uniform(0.1, 0.9), partial(self.redraw, rng.choice([self.main, self.side])))

    def open_panel(self, kind: str, x: float, y: float) -> None:
        rng, scene = self.rng, self.scene
        row = rng.randint(18, 34)
        width, height = (
            (rng.randint(90, 280), row * rng.randint(2, 10))
            if kind == "menu"
            else (rng.randint(240, 480), rng.randint(130, 340))
        )
        left = int(max(0, x - width if x + width > scene.width else x))
        top = int(max(0, rng.choice([y, scene.height]) - height if y + height > scene.height else y))
        patch = scene.picture(width, height)
        if kind == "menu":
            patch[:] = tone = rng.choice([250, 240, 45, int(scene.base[top, left])])
            for line in range(row * 2 // 3, height, row):
                cv2.putText(patch, phrase(rng, 2), (20, line), cv2.FONT_HERSHEY_SIMPLEX, 0.42, (255 * (tone < 128),))
        cv2.rectangle(patch, (0, 0), (width - 1, height - 1), (128,))
        for number, opacity in enumerate(rng.choice([[1], [1], [0.3, 0.7, 1]])):
            scene.later(number * 0.06, partial(self._fade, kind, pasting(patch, left, top, opacity)))
        scene.layers[kind] = pasting(patch, left, top, 0.3)
        cell = (width, row) if kind == "menu" else (rng.randint(24, 90), 26)
        scene.zones.insert(
            0,
            Zone(
                kind,
                (left, top, left + width, top + height),
                cell,
                rng.choice([0, 15, 30, 90] if kind == "dialog" else [15, 30, 90]),
            ),
        )

    def _fade(self, name: str, painter: Painter) -> None:
        if name in self.scene.layers:
            self.scene.layers[name] = painter

    def await_panel(self, kind: str, x: float, y: float, delay: float) -> None:
        """The hand may set off before the panel is up."""
        self.soon(partial(self.open_panel, kind, x, y), delay)
        if self.rng.random() < 0.35:
            self.pause(0.08)
            self.move((self.scene.at[0] + self.rng.gauss(10, 25), self.scene.at[1] + self.rng.gauss(15, 25)))
        while kind not in self.scene.layers:
            self.scene.run(0.03)

    def consequence(self) -> None:
        if self.rng.random() < 0.25 and "dialog" not in self.scene.layers:
            self.await_panel("dialog", self.scene.width * self.rng.uniform(0.1, 0.4), self.scene.height * 0.12, 0.03)
        elif self.rng.random() < 0.25:
            self.soon(partial(self.transition, self.rng.choice([self.main, self.side]).box))
        else:
            self.soon(self.redraw)

    def await_page(self) -> None:
        """The next page is slow to come, and its coming is no second action."""
        rng, scene = self.rng, self.scene
        seconds = rng.choice([rng.uniform(0.3, 1.5), rng.uniform(0.8, 4.5)])
        ambient.load(scene, (0, 44, scene.width, scene.height), seconds)
        scene.later(rng.choice([0.1, seconds]), partial(scene.layers.pop, "status", None))
        if not self.PHONE:
            scene.later(rng.choice([0.3, seconds]), partial(setattr, scene, "shape", None))
        self.wait_out(seconds + 0.3)

    def transition(self, box: Box) -> None:
        """New content slides or fades in, which must not pass for a scroll."""
        scene, (left, top, right, bottom) = self.scene, box
        old, new = crop(scene.base, box).copy(), scene.picture(right - left, bottom - top)
        axis, sign = self.rng.choice([None, 0, 1, 1]), self.rng.choice([-1, 1])
        seconds = self.rng.uniform(0.15, 0.5)

        def draw(share: float) -> None:
            if axis is None:
                scene.paint(pasting(np.asarray(cv2.addWeighted(new, share, old, 1 - share, 0), np.uint8), left, top))
            else:
                both = np.roll(np.concatenate([old, new], axis), sign * round(old.shape[axis] * share), axis)
                scene.paint(pasting(both[: bottom - top, : right - left], left, top))

        for part in range(1, 7):
            scene.later(seconds * (part - 1) / 5, partial(draw, 1 - (1 - part / 6) ** 2))

    def close_panel(self, zone: Zone) -> None:
        self.scene.zones.remove(zone)
        for name in (zone.kind, "choice", "entry"):
            self.scene.later(self.lag / 2, partial(self.scene.layers.pop, name, None))
        self.scene.run(self.lag / 2 + 0.01)

    def select(self, zone: Zone, cell: Box) -> None:
        self.scene.layers = {f"chosen {zone.kind}": shading(cell, 0), **self.scene.layers}
        self.scene.layers[f"chosen {zone.kind}"] = shading(cell, self.rng.randint(25, 110))

    def slide(self, box: Box, distance: int) -> None:
        def paint(picture: Image) -> None:
            area = crop(picture, box)
            area[:] = np.roll(area, distance, 0)

        self.scene.paint(paint)
