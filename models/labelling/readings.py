"""Screens as serving reads them, kept on disk for as long as the models that read them stay the same."""

from pathlib import Path

import cv2

from models.common import cache, parallel
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.networks.words import Words
from screentell.schema.options import Options
from screentell.schema.summary import ScreenRequest
from screentell.screens.reader import Reader
from screentell.screens.screen import Screen
from screentell.screens.screenshot import lines, picture
from screentell.screens.screenshot.elements import ElementFinder
from screentell.screens.screenshot.scripts import ScriptReader
from screentell.screens.screenshot.strokes import Strokes, at_reading_size

INPUT_KINDS = ("screenshot", "hierarchy", "both")


def cached_lines(screenshot: bytes, strokes: Strokes, ocr: Ocr, folder: Path) -> list[Line]:
    """OCR takes most of all the time, and does not change when the later models do."""
    return cache.cached(folder / "lines" / ocr.version, cache.digest(screenshot), lambda: lines.read(strokes, ocr))


def lines_of(image: Path, ocr: Ocr, folder: Path) -> tuple[Strokes, list[Line]]:
    """A picture at its reading size, and its lines as the element model gets them."""
    screenshot = image.read_bytes()
    strokes = at_reading_size(picture.decode(screenshot, Options()))
    read = [line for line in cached_lines(screenshot, strokes, ocr, folder) if line.text]
    return strokes, lines.separate(read, strokes)


class Readings:
    """Delete CACHE/readings after changing the code that reads screens."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._runtime = folder, parallel.runtime()
        self._ocr, self._finder = Ocr.load(self._runtime), ElementFinder.load(self._runtime, Words(self._runtime))
        self._scripts = ScriptReader.load(self._runtime)

    def all_of(self, screenshot: Path | None, hierarchy: Path | None) -> dict[str, Screen]:
        """By each of the INPUT_KINDS that the files allow."""
        picture, tree = (file.read_bytes() if file else b"" for file in (screenshot, hierarchy))
        inputs = {"screenshot": (picture, b""), "hierarchy": (b"", tree), "both": (picture, tree)}
        has = {"screenshot": picture, "hierarchy": tree, "both": picture and tree}
        return {kind: self.read(*inputs[kind]) for kind in INPUT_KINDS if has[kind]}

    def read(self, screenshot: bytes, hierarchy: bytes = b"") -> Screen:
        def read_lines(strokes: Strokes, ocr: Ocr) -> list[Line]:
            return cached_lines(screenshot, strokes, ocr, self._folder)

        def compute() -> Screen:
            reader = Reader(self._runtime.options, self._ocr, self._scripts, self._finder, read_lines)
            screen = reader.read(ScreenRequest(screenshot or None, hierarchy or None))
            # Thousands are held in memory, and the writer sees only small crops.
            screen.gray = None if screen.gray is None else cv2.pyrDown(screen.gray)
            return screen

        folder = self._folder / "readings" / f"{self._ocr.version}+{self._scripts.version}+{self._finder.version}"
        return cache.cached(folder, cache.digest(screenshot, hierarchy), compute)
