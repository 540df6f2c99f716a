"""The ways in which a simulated user drags: drawing, moving, carrying, sliding, splitting, panning and selecting."""

from functools import partial

import cv2
import numpy as np

from models.actions.simulation.scene import pasting, shading
from models.actions.simulation.user import SimulatedUser
from screentell.inference.networks.pointer import Shape
from screentell.vision.images import Image, crop
from screentell.vision.rects import Box


def drag(user: SimulatedUser) -> None:
    rng, scene = user.rng, user.scene
    style = rng.choice(
        ["box", "box", "line", "pen", "object", "ghost", "ghost", "carry", "slider", "split", "pan", "select"]
    )
    zone = user.side if style in ("ghost", "carry", "slider") else user.main
    _drag_once(user, style, user.approach(zone))
    # People draw, nudge and resize in runs, often taking hold again just where they let go.
    while zone is user.main and rng.random() < 0.35:
        user.pause(0.45)
        if style != "split" and rng.random() < 0.6:
            user.move((scene.at[0] + rng.gauss(0, 40), scene.at[1] + rng.gauss(0, 40)))
        user.pause(0.15)
        _drag_once(user, style, zone.box)


def _drag_once(user: SimulatedUser, style: str, cell: Box) -> None:
    rng, scene = user.rng, user.scene
    select_first = rng.random() < 0.5
    (x, y), tone, weight = map(int, scene.at), rng.choice([0, 128, 255]), rng.randint(1, 3)
    reach = rng.randint(12, 110)
    grabbed = crop(scene.base, (x - reach, y - reach, x + reach, y + reach) if style == "object" else cell).copy()
    filled, trail = rng.random() < 0.5, [(x, y)]
    is_carried = style in ("ghost", "carry")
    # A program may show where the thing would land, and may carry it under a pointer of its own.
    landing, unknown = is_carried and rng.choice([0, 0, 15, 50]), is_carried and rng.random() < 0.25

    def draw(u: int, v: int, picture: Image) -> None:
        box = (min(x, u), min(y, v), max(x, u), max(y, v))
        if landing and user.main.cell_at(u, v):
            shading(user.main.box, landing)(picture)
        if style == "box":
            shading(box, 60 * filled)(picture)
            cv2.rectangle(picture, (x, y), (u, v), (tone,), weight)
        elif style in ("line", "pen"):
            cv2.polylines(
                picture, [np.array(trail if style == "pen" else [(x, y), (u, v)], np.int32)], False, (tone,), weight
            )
        elif style in ("object", "ghost"):
            pasting(grabbed, u - grabbed.shape[1] / 2, v - grabbed.shape[0] / 2, 1 if filled else 0.6)(picture)
        elif style == "slider":
            cv2.circle(picture, (u, y), 7, (tone,), -1)
        elif style == "select":
            shading((box[0], box[1] - 9, box[2], box[3] + 9), 80)(picture)
        elif style == "split" and not filled:
            shading((u - 2, 44, u + 2, scene.height), 120)(picture)
        elif style != "carry":
            area = crop(picture, user.main.box)
            area[:] = np.roll(area, (0 if style == "split" else v - y, u - x), (0, 1))

    def follow() -> None:
        if (point := (round(scene.at[0]), round(scene.at[1]))) != trail[-1]:
            trail.append(point)
            scene.unknown = unknown
            scene.layers["drag"] = partial(draw, *point)
            if style == "carry":
                scene.shape = Shape.HAND if user.side.shape == Shape.ARROW and filled else Shape.CROSS

    scene.shape = Shape.RESIZE if style == "split" else None
    user.pause(0.15 * (style == "split"))
    with user.labelled("drag") as label:
        scene.held = True
        if is_carried and select_first:
            user.select(user.side, cell)
        user.pause(0.1)
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            across = rng.uniform(120, 450) if is_carried else rng.choice([-1, 1]) * rng.uniform(25, 240)
            down = rng.gauss(0, 6 if style in ("slider", "split") or rng.random() < 0.2 else 90)
            user.move((x + across, y + down), rng.uniform(0.8, 3), follow)
            user.pause(0.08)
        user.pause(0.1)
        label["x2"], label["y2"] = scene.at
    scene.held, scene.released_at, scene.shape, scene.unknown = False, scene.time, None, False
    painter = scene.layers.pop("drag", None)
    if is_carried or (style == "split" and not filled):
        user.soon(user.redraw)
    elif painter:
        scene.paint(painter)
