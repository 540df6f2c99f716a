"""Moves real dialogs and menus over other screens. Few labelled ones leave the page behind them undimmed."""

import random
from dataclasses import replace

import cv2
import numpy as np

from models.labelling.dataset import Labelled, placed
from screentell.inference.networks.ocr import Line
from screentell.screens.screenshot.picture import Picture
from screentell.vision import images, rects

Read = tuple[Picture, list[Line]]
_COPIES = 2
_UNDIMMED = 0.65
_PHONES = ("android", "ios")


def pairs(screens: list[Labelled]) -> list[tuple[Labelled, Labelled]]:
    """Screens with a dialog or menu, each with a page of the same sort of device that has nothing over it or in it."""
    real, rng = [screen for screen in screens if not screen.captured], random.Random(0)
    plain = [s for s in real if not any(map(s.label.get, ("dialog", "menu", "filled", "keyboard", "browser")))]
    plain = [screen for screen in plain if screen.label["kind"] not in ("dialog", "menu")]
    pages = {is_phone: [s for s in plain if (s.platform in _PHONES) == is_phone] for is_phone in (False, True)}
    return [
        (screen, rng.choice(pages[screen.platform in _PHONES]))
        for screen in real * _COPIES
        if (screen.label.get("dialog") or screen.label.get("menu")) and pages[screen.platform in _PHONES]
    ]


def moved(screen: Labelled, own: Read, page: Read, rng: random.Random) -> tuple[Labelled, Picture, list[Line]]:
    """The panel stays where it was, and the other page takes the place of all else."""
    (picture, lines), (behind, lines_behind) = own, page
    height, width = picture.rgb.shape[:2]
    panel = images.clipped(placed(screen.label.get("menu") or screen.label["dialog"], picture.view), picture.rgb)
    scale = max(width / behind.rgb.shape[1], height / behind.rgb.shape[0])
    size = (max(width, round(scale * behind.rgb.shape[1])), max(height, round(scale * behind.rgb.shape[0])))
    pixels = cv2.resize(behind.rgb, size, interpolation=cv2.INTER_AREA)[:height, :width].astype(np.float32)
    pixels *= 1 if rng.random() < _UNDIMMED else rng.uniform(0.4, 0.9)

    left, top, right, bottom = panel
    shadow = np.zeros((height, width), np.float32)
    shadow[top:bottom, left:right] = rng.uniform(0.15, 0.6)
    pixels *= 1 - cv2.blur(shadow, (rng.randrange(3, 25, 2),) * 2)[..., None]
    pixels[top:bottom, left:right] = picture.rgb[top:bottom, left:right]

    scaled = [line._replace(box=rects.rounded(rects.scaled(line.box, scale))) for line in lines_behind]
    shown = [
        line for line in scaled if rects.inside(line.box, picture.view) == 1 and rects.inside(line.box, panel) < 0.1
    ]
    shown += [line for line in lines if rects.inside(line.box, panel) > 0.5]
    label = {name: value for name, value in screen.label.items() if name not in ("keyboard", "browser")}
    label["filled"] = [box for box in label.get("filled", []) if rects.inside(placed(box, picture.view), panel) > 0.5]
    return replace(screen, label=label), Picture(pixels.astype(np.uint8), 1), shown
