"""Finds and reads lines of text, with the PP-OCR models that RapidOCR ships.

Screen text is upright, so this needs neither RapidOCR's angle classifier nor its polygons, and it lets a caller
choose which lines are worth reading.
"""

import copy
import math
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import distribution
from itertools import product
from typing import NamedTuple, Self

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from screentell.inference.recent import Ink, Reading, RecentLines
from screentell.inference.runtime import Runtime
from screentell.vision.images import Image
from screentell.vision.rects import Box

_MAX_SIDE = 4096
_LINE_HEIGHT = 48
_MAX_LINE_WIDTH = 2400
# The recognizer gives one letter, or none, for this many columns.
_STEP = 8
# What the recognizer's training padded lines with.
_PADDING_GRAY = 128
# With fixed shapes: the side of the detector's tiles, their overlap and their number in a batch,
_TILE, _TILE_OVERLAP, _TILES = 640, 128, 2
# and the widths that lines are padded to, each with the number of lines in a batch.
_LINES = {320: 16, 800: 6, _MAX_LINE_WIDTH: 2}
# The detector's post-processing, after Differentiable Binarization. The weights are pinned with RapidOCR's version.
_PIXEL_THRESHOLD = 0.3  # the probability from which a pixel is text
_BOX_THRESHOLD = 0.55  # the least mean probability of a line's pixels
_UNCLIP_RATIO = 1.6


class Line(NamedTuple):
    text: str
    box: Box
    confidence: float
    # The x of the middle of each letter.
    centers: tuple[float, ...] = ()


class Ocr:
    """Threads may share one."""

    def __init__(self, runtime: Runtime) -> None:
        self._detector, self._recognizer = _Detector(runtime), _Recognizer(runtime)
        self._recent: RecentLines | None = None

    def remembering(self, recent: RecentLines | None) -> Self:
        """The same models, which now skip the lines that `recent` has, and add the others to it."""
        ocr = copy.copy(self)
        ocr._recent = recent
        return ocr

    def detect(self, rgb: Image, *, max_pixels: int = 2_200_000) -> list[Box]:
        """Boxes around lines, from top to bottom. The picture is shrunk to `max_pixels`; text needs 7 px of height."""
        height, width = rgb.shape[:2]
        scale = min(1.0, math.sqrt(max_pixels / (width * height)), _MAX_SIDE / max(width, height))
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        heat = self._detector.heat(np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), np.uint8))

        is_text = heat > _PIXEL_THRESHOLD
        count, labels, stats, _ = cv2.connectedComponentsWithStats(is_text.view(np.uint8))
        totals = np.bincount(np.asarray(labels, np.int32)[is_text], heat[is_text], count)
        boxes = []
        for (x, y, w, h, area), total in zip(stats[1:].tolist(), totals[1:], strict=True):
            if min(w, h) < 2 or total / area < _BOX_THRESHOLD:
                continue
            # The model marks a line's core; this is the margin by which its training shrank the line.
            margin = _UNCLIP_RATIO * (w + 1) * (h + 1) / (2 * (w + h + 2))
            left, top = max(0, int((x - margin) / scale)), max(0, int((y - margin) / scale))
            right, bottom = math.ceil((x + w + margin) / scale), math.ceil((y + h + margin) / scale)
            boxes.append((left, top, min(width, right), min(height, bottom)))
        return sorted(boxes, key=lambda box: (box[1], box[0]))

    def recognize(self, rgb: Image, boxes: Sequence[Box], *, squeeze: float = 1.0) -> list[Line]:
        """One line for each box. Time follows width, so a `squeeze` below 1 trades a little accuracy for speed."""
        crops = {box: rgb[max(0, box[1]) : max(0, box[3]), max(0, box[0]) : max(0, box[2])] for box in boxes}
        crops = {box: crop for box, crop in crops.items() if crop.size}
        lines = {
            box: Line(reading.text, box, reading.confidence, reading.moved(max(0, box[0])).centers)
            for box, reading in zip(crops, self._read(list(crops.values()), squeeze), strict=True)
        }
        return [lines.get(box, Line("", box, 0.0)) for box in boxes]

    def _read(self, crops: Sequence[Image], squeeze: float) -> list[Reading]:
        if self._recent is None:
            return self._recognizer.read(crops, squeeze)
        inks = [Ink.of(crop) for crop in crops]
        recalled = [self._recent.recall(ink, squeeze) for ink in inks]
        new = [index for index, reading in enumerate(recalled) if reading is None]
        read = dict(zip(new, self._recognizer.read([crops[index] for index in new], squeeze), strict=True))
        for index, reading in read.items():
            self._recent.keep(inks[index], squeeze, reading)
        return [reading or read[index] for index, reading in enumerate(recalled)]


class _Detector:
    def __init__(self, runtime: Runtime) -> None:
        self._is_tiled = runtime.fixed_shapes
        # In float everywhere: its layers are too narrow for int8 to save any time.
        self._network = runtime.batched(bundled_graph("det"), (_TILES, _TILE, _TILE, 3))

    def heat(self, rgb: Image) -> NDArray[np.float32]:
        """The probability that each pixel is in the core of a line."""
        height, width = rgb.shape[:2]
        if not self._is_tiled:
            return self._network(_padded(rgb, -height % 32, -width % 32)[None])[0][0, 0, :height, :width]
        stride, margin = _TILE - _TILE_OVERLAP, _TILE_OVERLAP // 2
        tops, lefts = (range(0, max(1, side - _TILE_OVERLAP), stride) for side in (height, width))
        padded = _padded(rgb, tops[-1] + _TILE - height, lefts[-1] + _TILE - width)
        corners = list(product(tops, lefts))
        tiles = self._network(np.stack([padded[top : top + _TILE, left : left + _TILE] for top, left in corners]))[0]
        heat = np.empty(padded.shape[:2], np.float32)
        for (top, left), (tile,) in zip(corners, tiles, strict=True):
            # Each tile takes over from the one before in the middle of their overlap.
            y, x = min(top, margin), min(left, margin)
            heat[top + y : top + _TILE, left + x : left + _TILE] = tile[y:, x:]
        return heat[:height, :width]


class _Recognizer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        graph = bundled_graph("rec")
        characters = next(entry.value for entry in graph.metadata_props if entry.key == "character")
        self._alphabet = ["", *characters.splitlines(), " "]
        if runtime.fixed_shapes:
            self._networks = {
                width: runtime.batched(graph, (count, _LINE_HEIGHT, width, 3)) for width, count in _LINES.items()
            }
        else:
            # A line is too small to share among threads, so each thread takes lines of its own.
            network = runtime.batched(graph, (1, _LINE_HEIGHT, _MAX_LINE_WIDTH, 3), int8=True, threads=1)
            self._networks = dict.fromkeys(range(16, _MAX_LINE_WIDTH + 1, 16), network)

    def read(self, crops: Sequence[Image], squeeze: float) -> list[Reading]:
        """A line's padding follows from its own width, so a reading never depends on the other lines."""
        lines = [_at_line_height(crop, squeeze) for crop in crops]
        groups: dict[int, list[int]] = defaultdict(list)
        for index, line in enumerate(lines):
            groups[next(width for width in self._networks if width >= line.shape[1])].append(index)

        def read_group(width: int) -> dict[int, Reading]:
            batch = np.full((len(groups[width]), _LINE_HEIGHT, width, 3), _PADDING_GRAY, np.uint8)
            for row, index in zip(batch, groups[width], strict=True):
                row[:, : lines[index].shape[1]] = lines[index]
            return {
                index: self._decode(letters, probs, crops[index].shape[1], lines[index].shape[1])
                for index, letters, probs in zip(groups[width], *self._networks[width](batch), strict=True)
            }

        # The most work first, so that the threads end together.
        widths = sorted(groups, key=lambda width: -width * len(groups[width]))
        readings = {index: one for group in self._runtime.map(read_group, widths) for index, one in group.items()}
        return [readings[index] for index in range(len(lines))]

    def _decode(self, letters: NDArray[np.int64], probs: NDArray[np.float32], width: int, resized: int) -> Reading:
        """From each step's best letter, of which 0 is none. The crop was `width` wide before it was `resized`."""
        steps = np.flatnonzero((letters != 0) & (np.diff(letters, prepend=0) != 0))
        read = "".join(self._alphabet[letter] for letter in letters[steps].tolist())
        if not (text := read.strip()):
            return Reading("", 0.0, ())
        centers = np.minimum((steps + 0.5) * _STEP * width / resized, width)[read.index(text) :][: len(text)]
        return Reading(text, float(probs[steps].mean()), tuple(centers.tolist()))


def bundled_graph(task: str) -> onnx.ModelProto:
    """The detector ("det") or the recognizer ("rec"), in float, for rows of pixels with blue first."""
    # Found through the package's metadata: importing rapidocr is slow, and sets up its own logging.
    model = onnx.load(str(distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{task}_small.onnx")))
    _take_pixels(model.graph, _LINE_HEIGHT if task == "rec" else "height")
    if task == "rec":
        _give_best_letters(model.graph)
    return model


def _padded(rgb: Image, below: int, beside: int) -> Image:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return np.asarray(cv2.copyMakeBorder(bgr, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8)


def _at_line_height(rgb: Image, squeeze: float) -> Image:
    height, width = rgb.shape[:2]
    size = min(_MAX_LINE_WIDTH, max(16, round(squeeze * _LINE_HEIGHT * width / height))), _LINE_HEIGHT
    line = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA if height > _LINE_HEIGHT else cv2.INTER_LINEAR)
    return np.asarray(cv2.cvtColor(line, cv2.COLOR_RGB2BGR), np.uint8)


def _take_pixels(graph: onnx.GraphProto, height: int | str) -> None:
    """Make the graph scale bytes to its range of -1 to 1 itself, so that a quarter as much goes to the device."""
    scaled = graph.input.pop().name
    graph.input.append(helper.make_tensor_value_info("pixels", TensorProto.UINT8, ["batch", height, "width", 3]))
    for name, value in (("pixels.half_range", 127.5), ("pixels.one", 1)):
        graph.initializer.append(numpy_helper.from_array(np.array(value, np.float32), name))
    steps = [
        helper.make_node("Cast", ["pixels"], ["pixels.float"], to=TensorProto.FLOAT),
        helper.make_node("Transpose", ["pixels.float"], ["pixels.planes"], perm=[0, 3, 1, 2]),
        helper.make_node("Div", ["pixels.planes", "pixels.half_range"], ["pixels.halves"]),
        helper.make_node("Sub", ["pixels.halves", "pixels.one"], [scaled]),
    ]
    for index, step in enumerate(steps):
        graph.node.insert(index, step)


def _give_best_letters(graph: onnx.GraphProto) -> None:
    """Make the graph give each step's best letter and its probability, not those of all 18,710 letters."""
    probs = graph.output.pop().name
    graph.node.append(helper.make_node("ArgMax", [probs], ["letters"], axis=2, keepdims=0))
    graph.node.append(helper.make_node("ReduceMax", [probs], ["probs"], axes=[2], keepdims=0))
    graph.output.append(helper.make_tensor_value_info("letters", TensorProto.INT64, None))
    graph.output.append(helper.make_tensor_value_info("probs", TensorProto.FLOAT, None))
