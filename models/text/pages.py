"""Made-up pages of text, for what the screenshots have little of: other scripts, accents, codes and odd colors."""

import random
import string

import cv2
import numpy as np
from PIL import Image, ImageDraw

from models.scripts import drawing
from screentell.vision import images

_SIDE = 720
_SIZES = (10, 11, 12, 13, 13, 14, 14, 16, 16, 18, 22, 30, 48)
# The letters of numbers, prices, codes and passwords, which no word helps to read.
_CODES = (string.digits, string.digits + " .,:-/", string.ascii_uppercase + string.digits + "-", string.printable[:94])
_LEAST_CONTRAST = 60


def page(drawer: drawing.Drawer, rng: random.Random) -> images.Image:
    script = rng.choice(["LATIN", *rng.choices(list(drawing.SHARES), list(drawing.SHARES.values()))])
    canvas = Image.new("RGB", (_SIDE, _SIDE))
    draw, top = ImageDraw.Draw(canvas), 0
    while top < _SIDE:
        size, (paper, pen), left = rng.choice(_SIZES), _colors(rng), rng.uniform(4, 80)
        rows, pitch = rng.randint(1, 4), round(size * rng.uniform(1.3, 3))
        draw.rectangle((0, top, _SIDE, _SIDE), paper)
        for y in range(top + size // 2, top + rows * pitch, pitch):
            x = left
            while x < _SIDE - 4 * size:
                is_code = rng.random() < 0.25
                text, file = drawer.phrase("LATIN" if is_code else script, rng, longest=40)
                text = "".join(rng.choices(rng.choice(_CODES), k=rng.randint(1, 20))) if is_code else text
                font = drawing.font_of(file, size)
                draw.text((x, y), text, pen, font)
                x += font.getlength(text) + rng.uniform(2, 14) * size
        top += rows * pitch + size
    rgb = np.asarray(canvas)
    if rng.random() < 0.3:
        rgb = cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 90)])[1], 1)
    return rgb


def _colors(rng: random.Random) -> tuple[tuple[int, ...], tuple[int, ...]]:
    while True:
        paper, pen = (
            tuple(rng.choices(range(256), k=3)) if rng.random() < 0.4 else (rng.randrange(256),) * 3 for _ in "ab"
        )
        paper = rng.choice([paper, (255, 255, 255), (30, 30, 30)])
        if np.abs(np.subtract(paper, pen)).max() > _LEAST_CONTRAST:
            return paper, pen
