"""Typing on a phone's own keyboard, whose keys light up and whose suggestions change with each letter."""

from functools import partial

import cv2
import numpy as np

from models.actions.simulation.ambient import sign
from models.actions.simulation.keys import letter
from models.actions.simulation.scene import pasting, shading
from models.actions.simulation.user import SimulatedUser
from models.collector.documents import phrase
from screentell.vision.images import Image
from screentell.vision.rects import Box

ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm", " "]


def _keyboard(width: int, top: int, row: int, tone: int, capitals: bool = False) -> tuple[Image, dict[str, Box]]:
    """Its picture, with a row for suggestions above the keys, and where each key is on the screen."""
    patch, keys, pitch = np.full((5 * row, width), abs(tone - 35), np.uint8), {}, width // 10
    for line, chars in enumerate(ROWS, 1):
        wide = 5 * pitch if chars == " " else pitch
        for index, char in enumerate(chars):
            x, y = (width - wide * len(chars)) // 2 + index * wide, line * row
            patch[y + 3 : y + row - 3, x + 2 : x + wide - 2] = tone
            face, at = char.upper() if capitals else char, (x + pitch // 3, y + row * 2 // 3)
            cv2.putText(patch, face, at, cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255 - tone,))
            keys[char] = (x, top + y, x + wide, top + y + row)
    return patch, keys


def write(user: SimulatedUser, shows_touches: bool) -> None:
    """Tap a field, wait for the keyboard, and type. The caller's next tap puts the keyboard away."""
    rng, scene = user.rng, user.scene
    row, tone = scene.height // 13, rng.choice([255, 60])
    top = scene.height - 5 * row
    patch, keys = _keyboard(scene.width, top, row, tone)
    first = _keyboard(scene.width, top, row, tone, capitals=rng.random() < 0.5)[0]
    x, y = rng.randint(14, 50), rng.choice([top - 22, rng.randint(40, top - 30)])
    empty = pasting(np.full((28, scene.width - x), tone, np.uint8), x - 6, y - 14)
    scene.at = rng.uniform(x, scene.width - 20), y
    with user.labelled("tap"):
        scene.paint(empty)
        if rng.random() < 0.6:  # a hint, which the first letter takes away
            scene.paint(pasting(sign(scene, scene.width // 2, 24, tone), x - 6, y - 12, 0.5))
        user.press(seconds=0.1)
    scene.hidden, scene.caret = True, (x, y)
    for part in (0.6, 0.25, 0.05, 0):
        scene.run(0.06)
        scene.layers["keyboard"] = pasting(first, 0, top + part * len(patch))
    scene.paint(scene.layers.pop("keyboard"))
    scene.run(rng.uniform(0.4, 1.2))

    beat, size, suggests = rng.uniform(0.12, 0.5), rng.uniform(0.35, 0.6), rng.random()
    # Some recorders leave out what the keys do, since that would give passwords away.
    feedback = rng.choice(["preview", "shade", "none"])
    with user.labelled("type", pointed=False):
        for index, char in enumerate(phrase(rng, 3).lower()[: rng.randint(4, 18)]):
            scene.run(beat * rng.lognormvariate(0, 0.35) if index else 0)
            left, upper, right, lower = key = keys.get(char, keys[" "])
            scene.at, scene.hidden = ((left + right) / 2, (upper + lower) / 2), not shows_touches
            preview = pasting(sign(scene, scene.width // 8, row + 8, tone), left - 3, upper - row - 4)
            if feedback != "none":
                scene.layers["key"] = preview if feedback == "preview" and char != " " else shading(key, 50)
                scene.run(0.07)
                del scene.layers["key"]
            if not index:
                scene.paint(empty)
                scene.paint(pasting(patch, 0, top))
            scene.paint(partial(letter, char, (x, y + 5), size, tone))
            x += cv2.getTextSize(char, cv2.FONT_HERSHEY_SIMPLEX, size, 1)[0][0]
            scene.hidden, scene.caret = True, (x + 1, y)
            if suggests < 0.8:
                slot = scene.width // 3
                for start in range(0, 3 * slot, slot):
                    scene.paint(pasting(sign(scene, slot // 2, row, abs(tone - 35)), start + slot // 4, top))
            if suggests < 0.2 and y + 60 < top:  # the app's own, under the field
                user.soon(partial(scene.paint, pasting(scene.picture(scene.width, top - y - 20), 0, y + 20)))
    scene.run(rng.uniform(0.5, 1.2))
    scene.caret = None
