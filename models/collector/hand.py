"""Moves the mouse, or a finger, and types, with a person's curves, corrections and pauses."""

import json
import math
import random
import time
from collections.abc import Callable

from Xlib import XK, X
from Xlib.ext import xtest

from models.collector.desktop import Desktop
from models.collector.finders import Browser

Point = tuple[float, float]
TICK_S = 1 / 45
BUTTONS, WHEEL = {1: "left", 3: "right"}, {4: "up", 5: "down"}


class Hand:
    """A mouse and a keyboard. `track` gets the time, x, y and the button held, at each change.

    `inputs` gets the lines of an input log.
    """

    def __init__(self, desktop: Desktop, clock: Callable[[], float], rng: random.Random) -> None:
        self._desktop, self._clock, self._rng = desktop, clock, rng
        self.pace = rng.uniform(0.45, 1.35)
        self.track: list[tuple[float, int, int, int]] = []
        self.inputs: list[dict[str, object]] = []
        self.at = (0, 0)
        self._button = 0
        self.jump((desktop.size[0] * rng.uniform(0.2, 0.8), desktop.size[1] * rng.uniform(0.2, 0.8)))

    def pause(self, typical_s: float, spread: float = 0.6) -> None:
        time.sleep(min(typical_s * self.pace * self._rng.lognormvariate(0, spread), 3))

    def jump(self, to: Point) -> None:
        width, height = self._desktop.size
        self.at = round(min(max(to[0], 1), width - 2)), round(min(max(to[1], 1), height - 2))
        self._send_motion()
        self.track.append((self._clock(), *self.at, self._button))

    def reach(self, to: Point, slowness: float = 1) -> None:
        """A quick stroke that misses a little, then a slow correction (Fitts's law)."""
        rng, distance = self._rng, math.dist(self.at, to)
        if distance > 60 and rng.random() < 0.7:
            miss = min(distance * 0.07, 22)
            near = (to[0] + rng.gauss(0, miss), to[1] + rng.gauss(0, miss))
            self.glide(near, (0.1 + 0.08 * math.log2(distance / 20)) * slowness * rng.uniform(0.8, 1.5))
            self.pause(0.04, 0.9)
            self.glide(to, rng.uniform(0.12, 0.35) * slowness)
        elif distance >= 1:
            self.glide(to, (0.12 + 0.11 * math.log2(1 + distance / 20)) * slowness * rng.uniform(0.7, 1.5))

    def glide(self, to: Point, seconds: float, cut: float = 1) -> None:
        """One curved, minimum-jerk stroke. A `cut` below 1 ends it while still moving, as a flick does."""
        (x, y), began = self.at, time.monotonic()
        dx, dy, bend, skew = to[0] - x, to[1] - y, self._rng.gauss(0, 0.07), self._rng.uniform(0.65, 1)
        phase = 0.0
        while phase < cut:
            time.sleep(TICK_S)
            phase = min((time.monotonic() - began) / (seconds * self.pace), cut)
            u = phase**skew
            along = u**3 * (10 - 15 * u + 6 * u * u)
            aside = bend * math.sin(math.pi * along)
            self.jump((x + dx * along - dy * aside, y + dy * along + dx * aside))

    def press(self, button: int = 1) -> None:
        self._button = button
        self._send_button(button, True)
        self.track.append((self._clock(), *self.at, button))

    def release(self) -> None:
        self._send_button(self._button, False)
        self._button = 0
        self.track.append((self._clock(), *self.at, 0))

    def click(self, button: int = 1, held_s: float = 0.095) -> None:
        self.press(button)
        time.sleep(held_s * self._rng.uniform(0.6, 1.5))
        self.release()

    def wheel(self, down: bool) -> None:
        for pressed in (True, False):
            self._send_button(5 if down else 4, pressed)

    def key(self, *names: str) -> None:
        """Press the keys together. Names are X keysyms."""
        x = self._desktop.x
        codes = [x.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
        for code in codes:
            xtest.fake_input(x, X.KeyPress, code)
        for code in reversed(codes):
            xtest.fake_input(x, X.KeyRelease, code)
        x.flush()
        self._log(
            "key", key=names[-1].upper() if names[0] == "Shift_L" else "+".join(names).replace("Control_L", "ctrl")
        )

    def type(self, text: str) -> None:
        beat = self._rng.uniform(0.05, 0.2)
        for index, char in enumerate(text):
            if index:
                self.pause(beat * (1.6 if text[index - 1] == " " else 1), 0.45)
            if index and self._rng.random() < 0.02:
                for slip in (self._rng.choice("asdert"), "BackSpace"):
                    self.key(slip)
                    self.pause(0.25, 0.3)
            self.key(*(["Shift_L", char.lower()] if char.isupper() else ["space" if char == " " else char]))

    def _send_motion(self) -> None:
        xtest.fake_input(self._desktop.x, X.MotionNotify, x=self.at[0], y=self.at[1])
        self._desktop.x.flush()

    def _send_button(self, button: int, pressed: bool) -> None:
        xtest.fake_input(self._desktop.x, X.ButtonPress if pressed else X.ButtonRelease, button)
        self._desktop.x.flush()
        x, y = self.at
        if button in BUTTONS:
            self._log("down" if pressed else "up", x=x, y=y, button=BUTTONS[button])
        elif pressed:
            self._log("scroll", x=x, y=y, direction=WHEEL[button])

    def _log(self, kind: str, **fields: object) -> None:
        self.inputs.append({"time": self._clock(), "type": kind, **fields})


class Finger(Hand):
    """Touches, sent through Chromium's mobile emulation."""

    def __init__(self, desktop: Desktop, clock: Callable[[], float], rng: random.Random, browser: Browser) -> None:
        self._browser = browser
        super().__init__(desktop, clock, rng)

    def key(self, *names: str) -> None:
        char = {"space": " "}.get(names[-1], names[-1])
        if place := self._browser.evaluate(f"keyboard.place({json.dumps(char)})"):
            self.jump((place[0] + self._rng.gauss(0, 3), place[1] + self._rng.gauss(0, 3)))
            self.click(held_s=0.07)
        elif char == "BackSpace":
            self._browser.send("Input.dispatchKeyEvent", type="rawKeyDown", windowsVirtualKeyCode=8)
        else:
            self._browser.send("Input.insertText", text=char.upper() if len(names) > 1 else char)

    def _send_motion(self) -> None:
        if self._button:
            self._touch("touchMove")

    def _send_button(self, button: int, pressed: bool) -> None:
        self._touch("touchStart" if pressed else "touchEnd")

    def _touch(self, kind: str) -> None:
        points = [] if kind == "touchEnd" else [{"x": self.at[0], "y": self.at[1]}]
        self._browser.send("Input.dispatchTouchEvent", type=kind, touchPoints=points)
