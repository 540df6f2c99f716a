"""Finds and reads lines of text. A caller may choose which lines are worth reading."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, Self

from screentell.inference.networks.recognizers import PaddleRecognizer, QuickRecognizer, Recognizer
from screentell.inference.networks.text_detector import TextDetector
from screentell.inference.recent import Ink, Reading, RecentLines
from screentell.inference.runtime import Runtime
from screentell.vision.images import Image
from screentell.vision.rects import Box


class Line(NamedTuple):
    text: str
    box: Box
    confidence: float
    # The x of the middle of each letter.
    centers: tuple[float, ...] = ()


class Ocr:
    """Threads may share one."""

    def __init__(self, detector: TextDetector, recognizer: Recognizer, version: str) -> None:
        self.detect = detector.detect
        self._recognizer, self.version = recognizer, version
        self._recent: RecentLines | None = None

    @classmethod
    def load(cls, runtime: Runtime) -> Self:
        model = runtime.model("text")
        recognizer = QuickRecognizer(runtime, model, PaddleRecognizer(runtime))
        return cls(TextDetector(runtime, model.read("detector.onnx")), recognizer, model.version)

    def remembering(self, recent: RecentLines | None) -> Self:
        """The same models, which now skip the lines that `recent` has, and add the others to it."""
        ocr = copy.copy(self)
        ocr._recent = recent
        return ocr

    def recognize(self, rgb: Image, boxes: Sequence[Box]) -> list[Line]:
        """One line for each box."""
        crops = {box: rgb[max(0, box[1]) : max(0, box[3]), max(0, box[0]) : max(0, box[2])] for box in boxes}
        crops = {box: crop for box, crop in crops.items() if crop.size}
        lines = {
            box: Line(reading.text, box, reading.confidence, reading.moved(max(0, box[0])).centers)
            for box, reading in zip(crops, self._read(list(crops.values())), strict=True)
        }
        return [lines.get(box, Line("", box, 0.0)) for box in boxes]

    def _read(self, crops: Sequence[Image]) -> list[Reading]:
        if self._recent is None:
            return self._recognizer.read(crops)
        inks = [Ink.of(crop) for crop in crops]
        recalled = [self._recent.recall(ink) for ink in inks]
        new = [index for index, reading in enumerate(recalled) if reading is None]
        read = dict(zip(new, self._recognizer.read([crops[index] for index in new]), strict=True))
        for index, reading in read.items():
            self._recent.keep(inks[index], reading)
        return [reading or read[index] for index, reading in enumerate(recalled)]
