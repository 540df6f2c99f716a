import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from screentell.recordings.captions.lines import LineFollower
from screentell.screens.screenshot.picture import Picture
from tests.recordings.films import FONT

ROWS = ["Quarterly report", "Total 1830 items", "Nothing is overdue"]


class CountingOcr:
    def __init__(self, ocr):
        self._ocr, self.detect, self.lines = ocr, ocr.detect, 0

    def recognize(self, rgb, boxes, **options):
        self.lines += len(boxes)
        return self._ocr.recognize(rgb, boxes, **options)


def page(rows, top=40, paper=255, cover=None):
    """As a lossy codec gives it."""
    image, file = Image.new("RGB", (480, 300), (paper,) * 3), io.BytesIO()
    for index, text in enumerate(rows):
        ImageDraw.Draw(image).text((30, top + 60 * index), text, "black", FONT)
    if cover:
        ImageDraw.Draw(image).rectangle(cover, "#444444")
    image.save(file, "JPEG", quality=85)
    return Picture(np.array(Image.open(file)), 1)


@pytest.fixture
def follow(screen_models):
    ocr = CountingOcr(screen_models.ocr)
    follower = LineFollower(ocr, screen_models.scripts)

    def follow(picture, pointer=None):
        """The texts from top to bottom, and how many lines had to be recognized."""
        ocr.lines = 0
        lines = sorted(follower.read(picture, pointer), key=lambda line: line.box[1])
        return [line.text for line in lines], ocr.lines

    assert follow(page(ROWS)) == (ROWS, 3)
    return follow


def test_only_a_line_that_changed_is_read_again_if_only_by_a_digit(follow):
    assert follow(page(ROWS)) == (ROWS, 0)
    changed = [ROWS[0], "Total 1880 items", ROWS[2]]
    assert follow(page(changed)) == (changed, 1)
    assert follow(page(changed[:2])) == (changed[:2], 0)


@pytest.mark.parametrize("change", [{"top": 77}, {"paper": 140}], ids=["scrolled", "dimmed"])
def test_lines_are_known_again(follow, change):
    assert follow(page(ROWS, **change)) == (ROWS, 0)


def test_a_line_under_the_pointer_stays_as_it_was(follow):
    pointer = (60, 44, 76, 66)
    assert follow(page(ROWS, cover=pointer), pointer)[0] == ROWS
    assert follow(page(ROWS, paper=190, cover=pointer), pointer)[0] == ROWS


def test_a_line_that_is_uncovered_is_read_whole(follow):
    assert ROWS[2] not in follow(page(ROWS, cover=(0, 140, 86, 200)))[0]
    assert follow(page(ROWS))[0] == ROWS
