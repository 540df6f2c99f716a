"""What a simulated user does on the keyboard: typing, with or without a click first, and single keys."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from models.actions.simulation.ambient import sign
from models.actions.simulation.scene import Painter, Zone, pasting
from models.actions.simulation.user import SimulatedUser
from models.collector.documents import phrase
from screentell.vision.images import Image
from screentell.vision.rects import Box

_FIELD = (24, 220)


def write(user: SimulatedUser) -> None:
    """Type into the window, mostly after a click on the place."""
    rng, scene = user.rng, user.scene
    zone, tone = rng.choice([user.side, user.main]), rng.choice([255, 40])
    if rng.random() < 0.7:
        user.approach(zone)
        x, y = int(scene.at[0]) - rng.randint(0, 60), int(scene.at[1])
        with user.labelled("left_click"):
            scene.paint(pasting(np.full(_FIELD, tone, np.uint8), x - 4, y - 12))
            scene.caret = (x, y)
            user.press()
        user.pause(0.15)
        if rng.random() < 0.6:
            user.move((scene.at[0] + rng.gauss(30, 50), y + rng.gauss(30, 40)))
    else:
        x, y = rng.randint(zone.box[0], zone.box[2] - 60), rng.randint(zone.box[1], zone.box[3] - 20)
        tone = int(scene.base[y, x] > 128) * 215 + 40
    results = Zone("list", (0, min(y + 16, scene.height - 40), 240, scene.height), (1, 1))
    _type(user, (x, y), tone, scene.paint, results if rng.random() < 0.3 else None)
    if rng.random() < 0.4:
        _tap_key(user)
        rng.choice([user.consequence, user.await_page])()


def fill_in(user: SimulatedUser, dialog: Zone) -> None:
    """A dialog's first field has the focus, so it takes typing without a click."""
    rng, scene = user.rng, user.scene
    x, y, tone = dialog.box[0] + rng.randint(10, 18), dialog.box[1] + rng.randint(30, 90), rng.choice([255, 40])
    strokes: list[Painter] = []

    def add(painter: Painter) -> None:
        strokes.append(painter)
        scene.layers["entry"] = partial(_replay, tuple(strokes))

    _type(user, (x, y), tone, add, None)
    scene.caret = None
    if rng.random() < 0.5:
        _tap_key(user)
        user.close_panel(dialog)
        user.soon(user.redraw)


def tab_through(user: SimulatedUser) -> None:
    """Fill in a form without the mouse: Tab moves a ring from field to field."""
    rng, scene = user.rng, user.scene
    x, y, tone = user.main.box[0] + rng.randint(10, 60), rng.randint(60, 160), rng.choice([255, 40])
    pitch, width = rng.randint(36, 70), rng.randint(160, 380)
    for index in range(rng.randint(2, 3)):
        top = y + index * pitch
        _tap_key(user)
        scene.layers["focus"] = partial(_ring, (x - 6, top - 15, x + width, top + 15))
        scene.caret = (x, top)
        _type(user, (x, top), tone, scene.paint, None)
    _tap_key(user)
    scene.caret = None
    del scene.layers["focus"]
    user.consequence()


def add_entries(user: SimulatedUser) -> None:
    """A practised hand: click a field, type a word while the pointer already sets off, and click a button."""
    rng, scene = user.rng, user.scene
    x, y, tone = user.main.box[0] + rng.randint(10, 60), rng.randint(70, scene.height - 160), rng.choice([255, 40])
    width, size = rng.randint(120, scene.width - x - 80), rng.uniform(0.35, 0.55)
    field, button = (x - 6, y - 15, x + width, y + 15), (x + width + 6, y - 15, x + width + 66, y + 15)
    empty = pasting(np.full((30, width + 6), tone, np.uint8), *field[:2])
    hint = pasting(sign(scene, 100, 24, tone), x - 6, y - 12, rng.choice([0, 0.5]))
    for row in range(rng.randint(1, 3)):
        scene.paint(partial(_replay, (empty, hint)))
        user.move((rng.uniform(x + width / 2, x + width), y + rng.gauss(0, 3)))
        user.pause(0.05)
        with user.labelled("left_click"):
            scene.layers["focus"], scene.caret = partial(_ring, field), (x, y)
            user.press()
        user.pause(0.12)
        beat, left, word = rng.uniform(0.05, 0.16), x, phrase(rng, 1)[: rng.randint(3, 7)]
        drift = rng.choice([0, 4, 15]), rng.gauss(0, 1)
        with user.labelled("type", pointed=False):
            scene.paint(empty)
            for index, char in enumerate(word):
                scene.run(beat * rng.lognormvariate(0, 0.3) if index else 0)
                scene.paint(partial(letter, char, (left, y + 5), size, tone))
                left += cv2.getTextSize(char, cv2.FONT_HERSHEY_SIMPLEX, size, 1)[0][0]
                scene.caret = (left + 1, y)
                scene.at = min(scene.at[0] + drift[0], button[0]), scene.at[1] + drift[1]
        user.pause(0.08)
        user.move((rng.uniform(button[0] + 5, button[2] - 5), y + rng.gauss(0, 4)))
        user.pause(0.05)
        with user.labelled("left_click"):
            del scene.layers["focus"]
            scene.caret = None
            user.press(button)
        scene.paint(partial(_replay, (empty, hint, pasting(sign(scene, width + 70, 30), x - 6, y + 30 + 36 * row))))
        user.pause(0.08)


def _ring(box: Box, picture: Image) -> None:
    cv2.rectangle(picture, box[:2], box[2:], (120,), 2)


def dismiss(user: SimulatedUser, panel: Zone) -> None:
    """Escape closes it, with the pointer still where it was."""
    user.pause(0.5)
    _tap_key(user)
    user.close_panel(panel)


def _tap_key(user: SimulatedUser) -> None:
    user.pause(0.3)
    with user.labelled("key", pointed=False):
        user.scene.run(0.02)


def _type(
    user: SimulatedUser, at: tuple[int, int], tone: int, put: Callable[[Painter], None], results: Zone | None
) -> None:
    """`results` is a list that the typing filters."""
    rng, scene, (x, y) = user.rng, user.scene, at
    size, beat = rng.uniform(0.35, 0.7), rng.choice([rng.uniform(0.035, 0.09), *[rng.uniform(0.08, 0.25)] * 2])
    user.pause(rng.choice([0.2, 0.45]))
    scene.hidden = rng.random() < 0.4
    with user.labelled("type", pointed=False):
        for index, char in enumerate(phrase(rng, 4)[: rng.randint(3, 14 if beat > 0.09 else 24)]):
            scene.run(beat * rng.lognormvariate(0, 0.4) if index else 0)
            put(partial(letter, char, (x, y + 5), size, tone))
            x += cv2.getTextSize(char, cv2.FONT_HERSHEY_SIMPLEX, size, 1)[0][0]
            scene.caret = (x + 1, y)
            if results and rng.random() < 0.6:
                user.soon(partial(user.redraw, results))
    user.pause(0.45)
    scene.caret = rng.choice([None, scene.caret])


def letter(char: str, at: tuple[int, int], size: float, paper: int, picture: Image) -> None:
    width = cv2.getTextSize(char, cv2.FONT_HERSHEY_SIMPLEX, size, 1)[0][0]
    cv2.rectangle(picture, (at[0], at[1] - 15), (at[0] + width, at[1] + 5), (paper,), -1)
    cv2.putText(picture, char, at, cv2.FONT_HERSHEY_SIMPLEX, size, (255 - paper,), 1, cv2.LINE_AA)


def _replay(painters: tuple[Painter, ...], picture: Image) -> None:
    for painter in painters:
        painter(picture)
