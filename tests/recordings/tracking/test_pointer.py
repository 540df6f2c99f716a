import itertools
import math
import random

import numpy as np
import pytest

from models.pointer.sprites import drawn
from screentell.inference.networks.pointer import Detector, Shape
from screentell.recordings.tracking.observer import observe
from screentell.recordings.tracking.search import MOST_TILES
from screentell.recordings.tracking.viterbi import follow
from screentell.recordings.video import Video
from screentell.schema.options import Options
from screentell.vision.images import gray_of
from tests.recordings.films import encode, example_pictures, form

ARROW = drawn(Shape.ARROW, random.Random(1))


class CountingDetector(Detector):
    """The real detector, noting the size of each batch."""

    def __init__(self, runtime):
        self.batches = []
        super().__init__(runtime)
        self.batches.clear()

    def _run(self, tiles):
        self.batches.append(len(tiles))
        return super()._run(tiles)


def observations(detector, pictures):
    with Video(encode((index / 15, picture) for index, picture in enumerate(pictures)), Options()) as video:
        yield from observe(detector, video.frames())


@pytest.mark.parametrize("shape", [Shape.ARROW, Shape.HAND, Shape.IBEAM, Shape.RESIZE])
def test_finds_the_hotspot_and_shape_of_most_pointers(runtime, shape):
    detector, hits = Detector(runtime), []
    for seed, scale in itertools.product(range(6), [0.7, 1, 2]):
        picture = form("some text", pointer=None)
        drawn(shape, random.Random(seed)).scaled(scale).paste(picture, 301, 107)
        best = detector.around(gray_of(picture), [(290, 120)])[:1]
        hits.append(any(found.shape == shape and math.dist(found[:2], (301, 107)) <= 5 for found in best))
    assert np.mean(hits) > 0.8


def test_follows_the_pointer_that_moves_through_rests_and_hiding(runtime):
    path = [(200 + 9 * n, 150 + 3 * n) for n in range(15)] + [(335, 195)] * 100 + [None] * 10 + [(600, 60)] * 5
    pictures = [form(pointer=at) for at in path]
    for picture in pictures:
        ARROW.paste(picture, 60, 240)  # a picture of a pointer
    detector = Detector(runtime)
    chosen = [candidate for _, candidate in follow(observations(detector, pictures), detector.thresholds)]
    for at, candidate in zip(path, chosen, strict=False):
        assert candidate is None if at is None else math.dist(at, candidate.detection[:2]) < 3


def test_scrolling_costs_few_tiles_and_gives_the_shift(runtime):
    page, detector = next(example_pictures())[1][80:], CountingDetector(runtime)
    seen = observations(detector, [np.roll(page, -12 * index, axis=0) for index in range(8)])
    next(seen)
    for _ in range(7):
        detector.batches.clear()
        assert next(seen).change.shift.dy == -12
        assert sum(detector.batches) <= MOST_TILES


def test_a_still_screen_costs_no_tiles(runtime):
    detector = CountingDetector(runtime)
    seen = observations(detector, [form()] * 20)
    next(seen)
    detector.batches.clear()
    assert len(list(seen)) > 18
    assert detector.batches == []
