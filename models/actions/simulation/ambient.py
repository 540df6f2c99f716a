"""What a make-believe program does by itself, and how it keeps a user waiting. None of it is an action."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from models.actions.simulation.scene import Scene, pasting, shading
from models.collector.distractions import Spinner
from models.collector.documents import phrase
from screentell.vision.images import Image
from screentell.vision.rects import Box

TAB = (40, 4)  # where the tab's icon is, with its title beside it


def sign(scene: Scene, width: int, height: int, tone: int | None = None) -> Image:
    """Some words on a plain ground."""
    tone = scene.rng.choice([40, 90, 235, 255]) if tone is None else tone
    patch, ink = np.full((height, width), tone, np.uint8), (255 * (tone < 128),)
    cv2.putText(patch, phrase(scene.rng, 5), (6, height // 2 + 4), cv2.FONT_HERSHEY_SIMPLEX, 0.4, ink, 1, cv2.LINE_AA)
    return patch


def retitle(scene: Scene) -> None:
    scene.paint(pasting(sign(scene, scene.rng.randint(50, 170), 16, 235), TAB[0] + 18, TAB[1]))


def toast(scene: Scene) -> None:
    rng = scene.rng
    width, height = min(rng.randint(140, 340), scene.width - 20), rng.randint(30, 80)
    left = rng.choice([10, (scene.width - width) // 2, scene.width - width - 10])
    top, rise = rng.choice([50, scene.height - height - 16]), rng.choice([0, 0, 40])
    patch, shares = sign(scene, width, height), rng.choice([[1], [0.3, 0.7, 1], [0.2, 0.5, 0.8, 0.95, 1]])
    leaves_at = rng.uniform(1.5, 5)
    for number, share in enumerate(shares):
        show = partial(scene.layers.__setitem__, "toast", pasting(patch, left, top + rise * (1 - share), share))
        scene.later(0.07 * number, show)
        scene.later(leaves_at - 0.07 * (number + 1), show)
    scene.later(leaves_at, partial(scene.layers.pop, "toast", None))


def spin(scene: Scene, seconds: float, at: tuple[int, int] | None = None, side: int = 16) -> None:
    rng = scene.rng
    if at is None:
        side = rng.randint(14, 56)
        at = rng.choice([scene.width // 2, rng.randrange(scene.width - side)]), rng.randrange(scene.height - side)
    spinner = Spinner((*at, at[0] + side, at[1] + side), rng)
    scene.distractions.append(spinner)
    scene.later(seconds, partial(scene.distractions.remove, spinner))


def update(scene: Scene) -> None:
    """A figure, a row or a picture arrives."""
    rng = scene.rng
    width, height = rng.choice([(rng.randint(30, 200), 18), (rng.randint(80, scene.width), rng.randint(20, 180))])
    patch = sign(scene, width, height) if height < 30 else scene.picture(width, height)
    scene.paint(pasting(patch, rng.randint(0, scene.width - width), rng.randint(0, scene.height - height)))


def load(scene: Scene, page: Box, seconds: float) -> None:
    """Show some sign of waiting, and after `seconds` a new page, perhaps in instalments."""
    rng, (left, top, right, bottom) = scene.rng, page
    new = scene.picture(right - left, bottom - top)
    blank = pasting(np.full_like(new, np.median(new[::8, ::8])), left, top)
    waiting = rng.choice(["tab", "tab", "tab", "spinner", "veil", "blank", "bar", "none"])
    if waiting == "tab":
        spin(scene, seconds + rng.uniform(0.1, 0.8), TAB)
    elif waiting == "bar":
        for part in range(1, 9):
            bar = shading((0, top, right * part // 9, top + 3), 120)
            scene.later(seconds * (part / 9) ** 2, partial(scene.paint, bar))
    elif waiting != "none":
        spin(scene, seconds)
        if waiting != "spinner":
            scene.paint(blank if waiting == "blank" else shading(page, 60))
    if rng.random() < 0.3:
        scene.later(seconds * rng.uniform(0.6, 0.95), partial(scene.paint, blank))
    scene.later(seconds, partial(scene.paint, pasting(new, left, top)))
    scene.later(seconds + rng.uniform(-0.05, 0.3), partial(retitle, scene))
    for _ in range(rng.choice([0, 0, 1, 3])):
        scene.later(seconds + rng.uniform(0.1, 1.5), partial(update, scene))


def schedule(scene: Scene, page: Box, seconds: float, idle: bool) -> None:
    """Some of these come at random moments, whatever the user is doing. Only an idle user's page reloads."""
    rng = scene.rng
    habits: list[Callable[[], None]] = [partial(habit, scene) for habit in (retitle, toast, update)]
    habits.append(partial(spin, scene, rng.uniform(1, 4)))
    if idle:
        habits.append(partial(load, scene, page, rng.uniform(0.1, 2)))
    for _ in range(rng.randint(3, 14) if idle else rng.choice([0, 0, 1, 2, 5])):
        scene.later(rng.uniform(0.5, seconds), rng.choice(habits))
