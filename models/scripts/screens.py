"""The lines of labelled screenshots."""

from functools import cache
from pathlib import Path

from models.labelling.dataset import Labelled
from models.labelling.readings import cached_lines
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.runtime import Runtime
from screentell.screens.screenshot import picture
from screentell.screens.screenshot.strokes import Strokes, at_reading_size

# The labels' languages whose script OCR cannot read.
UNREADABLE = {"ar", "el", "fa", "he", "hi", "ko", "ru", "th", "uk"}


@cache
def _ocr() -> tuple[Runtime, Ocr]:
    runtime = Runtime()
    return runtime, Ocr.load(runtime)


def read(screen: Labelled, folder: Path) -> tuple[Strokes, list[Line]]:
    runtime, ocr = _ocr()
    data = screen.image.read_bytes()
    strokes = at_reading_size(picture.decode(data, runtime.options))
    return strokes, cached_lines(data, strokes, ocr, folder)
