"""Reads lines of text. Our own small network reads what it is sure of, and PP-OCR's recognizer the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray

from screentell.inference.manifest import Model
from screentell.inference.networks import paddle
from screentell.inference.recent import Reading
from screentell.inference.runtime import Runtime
from screentell.vision.images import Image, gray_of

# What the quick recognizer gives for anything outside its alphabet.
UNKNOWN = "\ufffd"
QUICK_HEIGHT, QUICK_STEP = 24, 4
# Lines are stretched, so that narrow letters get steps of their own.
_QUICK_STRETCH, _CROWDED_STRETCH = 1.25, 1.3
_NARROWEST = 16
# In line heights: with less width than this for each letter, double letters are taken for one.
_CROWDED_PITCH = 0.28


class Recognizer(Protocol):
    def read(self, crops: Sequence[Image]) -> list[Reading]:
        """A reading for each RGB crop of one line. None may depend on the other lines."""


class _Form(NamedTuple):
    """How a network takes its lines."""

    # With fixed shapes: the widths that lines are padded to, each with the shape of a batch.
    batches: Mapping[int, tuple[int, ...]]
    padding: int
    # It gives one letter, or none, for this many columns.
    step: int


_PADDLE = _Form({w: (n, paddle.LINE_HEIGHT, w, 3) for w, n in ((320, 8), (800, 4), (2400, 1))}, padding=128, step=8)
_QUICK = _Form({w: (n, QUICK_HEIGHT, w) for w, n in ((384, 48), (1504, 8))}, padding=0, step=QUICK_STEP)


class _Network:
    """A graph that gives each step's best letter, of which 0 is none, and its probability."""

    def __init__(
        self, runtime: Runtime, graph: onnx.ModelProto, form: _Form, alphabet: Sequence[str], *, int8: bool
    ) -> None:
        self._runtime, self._form, self._alphabet = runtime, form, ["", *alphabet]
        if runtime.fixed_shapes:
            self._networks = {width: runtime.batched(graph, shape) for width, shape in form.batches.items()}
        else:
            # A line is too small to share among threads, so each thread takes lines of its own.
            widest = max(form.batches)
            network = runtime.batched(graph, form.batches[widest], int8=int8, threads=1)
            self._networks = dict.fromkeys(range(_NARROWEST, widest + 1, _NARROWEST), network)

    def read(self, lines: Sequence[Image], crops: Sequence[Image]) -> list[tuple[Reading, float]]:
        """The reading of each line, which was made from its crop, and the probability of its least sure step.

        A line's padding follows from its own width, so a reading never depends on the other lines.
        """
        groups: dict[int, list[int]] = defaultdict(list)
        for index, line in enumerate(lines):
            groups[next(width for width in self._networks if width >= line.shape[1])].append(index)

        def read_group(width: int) -> dict[int, tuple[Reading, float]]:
            height, _, *channels = lines[0].shape
            batch = np.full((len(groups[width]), height, width, *channels), self._form.padding, np.uint8)
            for row, index in zip(batch, groups[width], strict=True):
                row[:, : lines[index].shape[1]] = lines[index]
            return {
                index: (self._decode(letters, probs, crops[index].shape[1], lines[index].shape[1]), float(probs.min()))
                for index, letters, probs in zip(groups[width], *self._networks[width](batch), strict=True)
            }

        # The most work first, so that the threads end together.
        widths = sorted(groups, key=lambda width: -width * len(groups[width]))
        readings = {index: one for group in self._runtime.map(read_group, widths) for index, one in group.items()}
        return [readings[index] for index in range(len(lines))]

    def _decode(self, letters: NDArray[np.int64], probs: NDArray[np.float32], width: int, resized: int) -> Reading:
        """The crop was `width` wide before it was `resized`."""
        steps = np.flatnonzero((letters != 0) & (np.diff(letters, prepend=0) != 0))
        read = "".join(self._alphabet[letter] for letter in letters[steps].tolist())
        if not (text := read.strip()):
            return Reading("", 0.0, ())
        centers = np.minimum((steps + 0.5) * self._form.step * width / resized, width)[read.index(text) :][: len(text)]
        return Reading(text, float(probs[steps].mean()), tuple(centers.tolist()))


class PaddleRecognizer:
    """It knows 18,710 letters, and takes ten times as long as ours."""

    def __init__(self, runtime: Runtime) -> None:
        graph = paddle.bundled_graph("rec")
        characters = next(entry.value for entry in graph.metadata_props if entry.key == "character")
        self._network = _Network(runtime, graph, _PADDLE, [*characters.splitlines(), " "], int8=True)

    def read(self, crops: Sequence[Image], stretches: Sequence[float] = ()) -> list[Reading]:
        pairs = zip(crops, stretches or [1] * len(crops), strict=True)
        resized = (_resized(crop, paddle.LINE_HEIGHT, stretch, _PADDLE) for crop, stretch in pairs)
        lines = [np.asarray(cv2.cvtColor(line, cv2.COLOR_RGB2BGR), np.uint8) for line in resized]
        return [reading for reading, _ in self._network.read(lines, crops)]


class QuickRecognizer:
    """Reads plain Latin text, and leaves to `fallback` each line in which anything is doubtful or unknown."""

    def __init__(self, runtime: Runtime, model: Model, fallback: PaddleRecognizer) -> None:
        graph = onnx.load_from_string(model.read("recognizer.onnx"))
        self._network = _Network(runtime, graph, _QUICK, model.config["alphabet"], int8=False)
        self._fallback = fallback
        self._sure: float = model.config["thresholds"]["sure"]

    def read(self, crops: Sequence[Image]) -> list[Reading]:
        guesses = self._network.read([ink_of(gray_of(crop)) for crop in crops], crops)
        readings = [reading for reading, _ in guesses]
        stretches: dict[int, float] = {}
        for index, (reading, least) in enumerate(guesses):
            if _is_crowded(reading, crops[index]):
                stretches[index] = _CROWDED_STRETCH
            elif least < self._sure or not reading.text or UNKNOWN in reading.text:
                stretches[index] = 1
        again = self._fallback.read([crops[index] for index in stretches], list(stretches.values()))
        for index, reading in zip(stretches, again, strict=True):
            readings[index] = reading
        return readings


def _is_crowded(reading: Reading, crop: Image) -> bool:
    return bool(crop.shape[1] < _CROWDED_PITCH * crop.shape[0] * len(reading.text))


def ink_of(gray: Image, stretch: float = 1) -> Image:
    """A line as the quick recognizer takes it: at full contrast, and light on dark."""
    line = _resized(gray, QUICK_HEIGHT, _QUICK_STRETCH * stretch, _QUICK)
    cv2.normalize(line, line, 0, 255, cv2.NORM_MINMAX)
    return ~line if cv2.mean(line)[0] > 127 else line


def _resized(crop: Image, to_height: int, stretch: float, form: _Form) -> Image:
    height, width = crop.shape[:2]
    size = min(max(form.batches), max(_NARROWEST, round(stretch * to_height * width / height))), to_height
    method = cv2.INTER_AREA if height > to_height else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(crop, size, interpolation=method), np.uint8)
