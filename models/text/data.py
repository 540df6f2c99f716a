"""Pictures, and what PP-OCR makes of them. It is the only teacher: no label is used."""

import random
import string
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from models.common import parallel
from models.labelling import dataset
from models.scripts.drawing import Drawer
from models.text import pages
from models.text.config import DetectorConfig, RecognizerConfig
from screentell.inference.networks import paddle
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.networks.recognizers import QUICK_HEIGHT, QUICK_STEP, UNKNOWN, PaddleRecognizer, ink_of
from screentell.inference.networks.text_detector import TextDetector
from screentell.inference.runtime import Runtime
from screentell.schema.options import Options
from screentell.screens.screenshot import lines, picture
from screentell.screens.screenshot.picture import Picture
from screentell.screens.screenshot.strokes import Strokes, at_reading_size
from screentell.vision import images, rects
from screentell.vision.images import Image

ALPHABET = UNKNOWN + string.printable[:95] + "’‘“”…·•–—€£"
_NUMBERS = {letter: number for number, letter in enumerate(ALPHABET, 1)}
_MOST_LINES = 80  # of a picture, so that walls of text do not outweigh the rest
_TEACHER_BATCH = 16
_PADDED_TO = 64
# Gives a picture at its reading size. All of them at once would fill the memory.
Source = Callable[[], Strokes]


class Taught(NamedTuple):
    """A line with some of its surroundings, in which its box and its letters' centers are measured."""

    gray: Image
    line: Line


def teacher(runtime: Runtime) -> Ocr:
    return Ocr(TextDetector(runtime, paddle.bundled_graph("det")), PaddleRecognizer(runtime), "pp-ocr")


def sources(data: Path, cache: Path, screens: int | None, drawn: int) -> list[Source]:
    """The training apps' screens, and then made-up pages."""
    files = [screen.image for screen in dataset.load(data, cache) if screen.split == "train"][:screens]
    drawer = Drawer(cache / "scripts/fonts")
    return [partial(read, file) for file in files] + [partial(_drawn, drawer, seed) for seed in range(drawn)]


def read(file: Path) -> Strokes:
    return at_reading_size(picture.decode(file.read_bytes(), Options()))


def _drawn(drawer: Drawer, seed: int) -> Strokes:
    return Strokes(Picture(pages.page(drawer, random.Random(seed)), 1))


def tiles(pictures: list[Source], runtime: Runtime, config: DetectorConfig) -> Image:
    """Each has blue, green and red, and then the teacher's probability in 255ths."""
    side, count = config.tile, config.tiles_per_picture
    network = runtime.batched(paddle.bundled_graph("det"), (_TEACHER_BATCH, side, side, 3))
    made = np.empty((len(pictures), count, side, side, 4), np.uint8)

    def make(number: int) -> None:
        strokes, rng = pictures[number](), random.Random(number)
        batch = np.stack([_tile(strokes, side, rng) for _ in range(count)])
        made[number, ..., :3], made[number, ..., 3] = batch, network(batch)[0][:, 0] * 255

    with ThreadPoolExecutor(parallel.cores()) as pool:
        list(pool.map(make, range(len(pictures))))
    return made.reshape(-1, side, side, 4)


def _tile(strokes: Strokes, side: int, rng: random.Random) -> Image:
    # Some callers look at a small part of a picture at its own size, or larger.
    rgb, usual = strokes.picture.rgb, lines.detection_scale(strokes)
    scale = rng.choice([usual, usual * rng.uniform(0.8, 1.25), 1, rng.uniform(0.6, 2)])
    height, width = rgb.shape[:2]
    across, down = (min(length, round(side / scale)) for length in (width, height))
    down = min(down, rng.randint(20, 80)) if rng.random() < 0.05 else down
    left, top = rng.randint(0, width - across), rng.randint(0, height - down)
    size = max(1, min(side, round(across * scale))), max(1, min(side, round(down * scale)))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    part = cv2.resize(rgb[top : top + down, left : left + across], size, interpolation=method)
    bgr = cv2.cvtColor(part, cv2.COLOR_RGB2BGR)
    return cv2.copyMakeBorder(bgr, 0, side - size[1], 0, side - size[0], cv2.BORDER_REPLICATE)


def taught_lines(pictures: list[Source], ocr: Ocr, config: RecognizerConfig) -> list[Taught]:
    """The narrowest first."""

    def taught(number: int) -> list[Taught]:
        strokes = pictures[number]()
        boxes = lines.detect(strokes, ocr, rects.rounded(strokes.picture.view))
        chosen = [lines.snug(box, strokes) for box in random.Random(number).sample(boxes, min(len(boxes), _MOST_LINES))]
        return [_taught(strokes.picture.gray, line, config) for line in ocr.recognize(strokes.picture.rgb, chosen)]

    with ThreadPoolExecutor(parallel.cores()) as pool:
        found = [one for some in pool.map(taught, range(len(pictures))) for one in some]
    return sorted(found, key=lambda one: _aspect(one.line))


def _aspect(line: Line) -> float:
    width, height = rects.size(line.box)
    return width / max(height, 1)


def _taught(gray: Image, line: Line, config: RecognizerConfig) -> Taught:
    margin = rects.size(line.box)[1] / 2
    left, top, right, bottom = images.clipped(rects.widened(line.box, margin, margin), gray)
    is_sure = line.confidence >= config.least_confidence
    text = "".join(letter if letter == " " or (is_sure and letter in ALPHABET) else UNKNOWN for letter in line.text)
    box, centers = rects.rounded(rects.moved(line.box, -left, -top)), tuple(x - left for x in line.centers)
    return Taught(gray[top:bottom, left:right].copy(), Line(text, box, line.confidence, centers))


class Batch(NamedTuple):
    ink: Image
    # All the lines' letters end to end, and how many each has.
    letters: np.ndarray
    lengths: np.ndarray
    # For each step: the letter that the teacher saw there, or 0.
    anchors: np.ndarray


def batch_of(taught: list[Taught], config: RecognizerConfig, step: int) -> Batch:
    rng = random.Random(step)
    # Wide lines come fewer to a batch, so they are drawn more often.
    at = int(len(taught) * rng.random() ** 0.5)
    count = max(8, int(config.batch_columns / (_PADDED_TO + 1.5 * QUICK_HEIGHT * _aspect(taught[at].line))))
    near = taught[max(0, at - len(taught) // 50) : at + len(taught) // 200 + 1]
    chosen = [_varied(one, rng) for one in rng.choices(near, k=count)]
    width = -(-max(ink.shape[1] for ink, _, _ in chosen) // _PADDED_TO) * _PADDED_TO
    chosen = chosen[: config.batch_columns // width]
    chosen += rng.choices(chosen, k=config.batch_columns // width - len(chosen))  # a GPU then meets few shapes
    inks, anchors = (
        np.zeros((len(chosen), QUICK_HEIGHT, width), np.uint8),
        np.zeros((len(chosen), width // QUICK_STEP), int),
    )
    for row, (ink, letters, steps) in enumerate(chosen):
        inks[row, :, : ink.shape[1]], anchors[row, steps] = ink, letters
    spelled = [letters for _, letters, _ in chosen]
    return Batch(inks, np.concatenate(spelled), np.array([len(letters) for letters in spelled]), anchors)


def _varied(taught: Taught, rng: random.Random) -> tuple[Image, np.ndarray, np.ndarray]:
    """The line as another box, size or codec would give it, its letters' numbers, and their steps."""
    (left, top, right, bottom), text = taught.line.box, taught.line.text
    height = bottom - top
    above, below = (height * rng.triangular(-0.1, 0.25, 0) for _ in range(2))
    before, after = (height * rng.triangular(-0.06, 0.15, 0) for _ in range(2))
    box = images.clipped((left - before, top - above, right + after, bottom + below), taught.gray)
    crop = images.crop(taught.gray, box)
    if height > 18 and rng.random() < 0.25:
        scale = rng.uniform(15 / height, 1)
        size = max(1, round(crop.shape[1] * scale)), max(1, round(crop.shape[0] * scale))
        crop = cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.1:
        crop = cv2.imdecode(cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 90)])[1], 0)
    ink = ink_of(crop, rng.uniform(0.85, 1.15))
    if rng.random() < 0.3:  # bolder or thinner
        ink = cv2.LUT(ink, (255 * np.linspace(0, 1, 256) ** rng.uniform(0.6, 1.6)).astype(np.uint8))
    columns = (np.array(taught.line.centers) - box[0]) * ink.shape[1] / (box[2] - box[0])
    steps = np.clip(columns, 0, ink.shape[1] - 1).astype(int) // QUICK_STEP
    return ink, np.array([_NUMBERS[letter] for letter in text], int), steps
