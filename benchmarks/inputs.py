"""The screens that benchmarks run on."""

import io
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

EXAMPLES = Path(__file__).parents[1] / "examples"
# The fields of a request: a screenshot, and maybe its hierarchy.
Screen = dict[str, bytes]

_LATER_SCALES = (0.8, 1.3, 1.6, 2.1)


def with_trees(folder: Path) -> list[Screen]:
    """Each NAME.png that has a NAME.xml."""
    pairs = [(path, tree) for path in sorted(folder.glob("*.png")) if (tree := path.with_suffix(".xml")).exists()]
    if not pairs:
        sys.exit(f"{folder} has no NAME.png with a NAME.xml.")
    return [{"screenshot": picture.read_bytes(), "hierarchy": tree.read_bytes()} for picture, tree in pairs]


def without_trees(screens: list[Screen]) -> list[Screen]:
    return [{"screenshot": screen["screenshot"]} for screen in screens]


def varied(folder: Path) -> Iterator[Screen]:
    """Every picture in `folder`, and then each again at other sizes."""
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".png", ".jpg", ".webp"))
    yield from ({"screenshot": path.read_bytes()} for path in paths)
    for scale, path in itertools.product(_LATER_SCALES, paths):
        image, file = Image.open(path).convert("RGB"), io.BytesIO()
        image.resize((round(scale * image.width), round(scale * image.height)), Image.Resampling.BILINEAR).save(
            file, "BMP"
        )
        yield {"screenshot": file.getvalue()}
