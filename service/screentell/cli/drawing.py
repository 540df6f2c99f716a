"""A screenshot with its elements boxed, and numbered from 1 in the order of the answer."""

import os
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from screentell.inference.networks.ocr import Ocr
from screentell.inference.runtime import Runtime
from screentell.recordings.blanking import blanked
from screentell.schema.options import Options
from screentell.schema.summary import KeyElement, Summary
from screentell.screens.screenshot.picture import Picture, decode
from screentell.screens.screenshot.strokes import Strokes

MARK = (194, 24, 91)
# The height of a number: in pixels at least, and as a share of the picture's shorter side.
_LEAST_HEIGHT, _HEIGHT_SHARE = 12, 0.022


class Drawer:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._ocr = Ocr.load(Runtime(options))

    def save(self, screenshot: bytes, summary: Summary, path: Path) -> None:
        """Writes a PNG, in which secrets are painted out as they are in keyframes."""
        image = Image.fromarray(blanked(_as_read(decode(screenshot, self._options), summary).rgb, self._ocr))
        number_elements(image, summary.elements)
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path, "PNG")


def _as_read(picture: Picture, summary: Summary) -> Picture:
    """The boxes are those of a picture that was turned to match its tree, and the answer does not say which way."""
    if all(warning.code != "screenshot_rotated" for warning in summary.warnings):
        return picture
    boxes = [element.box for element in summary.elements if element.box]
    turns = (Strokes(picture.turned(quarters)) for quarters in (1, 3))
    return max(turns, key=lambda strokes: sum(map(strokes.amount, boxes))).picture


def number_elements(image: Image.Image, elements: Sequence[KeyElement]) -> None:
    size = max(_LEAST_HEIGHT, round(_HEIGHT_SHARE * min(image.size)))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    boxes = [(str(number), element.box) for number, element in enumerate(elements, 1) if element.box]
    for _, box in boxes:
        draw.rectangle(box, outline=MARK, width=max(2, size // 8))
    # After all the boxes, so that none crosses a number.
    for number, (left, top, _, _) in boxes:
        width, height = font.getlength(number) + size / 2, 1.2 * size
        x, y = max(0, min(left, image.width - width)), max(0, top - height)
        draw.rectangle((x, y, x + width, y + height), MARK)
        draw.text((x + width / 2, y + height / 2), number, "white", font, "mm")


def drawing_paths(screenshots: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """Where each one's drawing goes. Subfolders and suffixes are kept, so that no two share a name."""
    absolute = {path: Path(os.path.abspath(path)) for path in screenshots}
    root = os.path.commonpath([path.parent for path in absolute.values()] or [folder])
    return {path: folder / f"{whole.relative_to(root)}.png" for path, whole in absolute.items()}
