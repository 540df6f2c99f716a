import time

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from benchmarks.runtimes import Watching
from screentell import Options, RecentLines, Runtime
from screentell.inference import pointwise
from screentell.inference.networks.ocr import Ocr
from screentell.inference.networks.recognizers import PaddleRecognizer, QuickRecognizer
from screentell.inference.runtime import Session
from screentell.screens.screenshot import lines
from screentell.screens.screenshot.picture import Picture
from screentell.screens.screenshot.strokes import Strokes

TEXTS = ["Wireless networks", "Forget this network", "Your balance is 1,284.50"]


def page(texts, size=(420, 200), corner=(20, 20), pitch=50):
    image = Image.new("RGB", size, "white")
    for row, text in enumerate(texts):
        ImageDraw.Draw(image).text((corner[0], corner[1] + pitch * row), text, "black", font_size=22)
    return np.asarray(image)


@pytest.fixture(scope="module")
def ocr():
    return Ocr.load(Runtime())


@pytest.fixture
def lines_read(monkeypatch):
    rows, run = [], Session.run

    def counting(self, **inputs):
        rows.extend(inputs.get("ink", []))
        return run(self, **inputs)

    monkeypatch.setattr(Session, "run", counting)
    return rows


def test_a_reading_does_not_depend_on_the_other_lines(ocr):
    rgb = page(TEXTS).copy()
    rgb[60:] //= 4
    boxes = [(10, 15 + 50 * row, 300, 50 + 50 * row) for row in range(3)]
    assert ocr.recognize(rgb, boxes) == [ocr.recognize(rgb, [box])[0] for box in boxes]


def test_unsigned_weights_read_alike_for_cpus_that_need_them(ocr, monkeypatch):
    monkeypatch.setattr(pointwise, "signed_products_saturate", lambda: True)
    rgb = page(TEXTS)
    for reader in (ocr, Ocr.load(Runtime())):
        assert [line.text for line in reader.recognize(rgb, ocr.detect(rgb))] == TEXTS


def test_narrow_letters_are_not_lost(ocr):
    texts = [
        "Allow all installed applications to fill in little lists",
        "It will still be visible in the full billing history",
    ]
    narrow = np.asarray(Image.fromarray(page(texts, size=(640, 120))).resize((380, 120), Image.Resampling.LANCZOS))
    read = lines.read(Strokes(Picture(narrow, 1)), ocr)
    assert [line.text.replace(" ", "") for line in read] == [text.replace(" ", "") for text in texts]


def test_only_what_the_quick_recognizer_cannot_spell_is_read_again():
    runtime, asked = Runtime(), []

    class Counting(PaddleRecognizer):
        def read(self, crops, stretches):
            asked.extend(crops)
            return super().read(crops, stretches)

    texts, font = [*TEXTS, "Préférences générales"], ImageFont.truetype("DejaVuSans.ttf", 16)
    crops = []
    for text in texts:
        image = Image.new("RGB", (round(font.getlength(text)) + 12, 26), "white")
        ImageDraw.Draw(image).text((6, 3), text, "black", font)
        crops.append(np.asarray(image))
    readings = QuickRecognizer(runtime, runtime.model("text"), Counting(runtime)).read(crops)
    assert [reading.text for reading in readings] == texts
    assert [crop.shape for crop in asked] == [crops[-1].shape]


def test_only_new_lines_are_read_on_a_scrolled_screen(ocr, lines_read):
    remembering = ocr.remembering(RecentLines())
    first, changed = page(TEXTS), [*TEXTS[:2], "Your balance is 1,234.50"]
    second = page(changed, corner=(57, 33))
    assert [line.text for line in remembering.recognize(first, ocr.detect(first))] == TEXTS
    lines_read.clear()
    recalled = remembering.recognize(second, ocr.detect(second))
    assert ([line.text for line in recalled], len(lines_read)) == (changed, 1)
    for ours, fresh in zip(recalled, ocr.recognize(second, ocr.detect(second)), strict=True):
        assert ours.centers == pytest.approx(fresh.centers, abs=7)


def test_lines_that_differ_from_their_background_in_hue_alone_are_told_apart(ocr):
    remembering = ocr.remembering(RecentLines())
    for text in TEXTS:
        rgb = np.where(page([text]) < 128, np.uint8([255, 0, 0]), np.uint8([0, 130, 0]))
        box = (10, 15, 300, 50)
        assert remembering.recognize(rgb, [box])[0].text == ocr.recognize(rgb, [box])[0].text != ""


def test_lines_are_not_kept_by_default_nor_for_another_caller_nor_for_long(ocr, lines_read):
    rgb, box = page(TEXTS), (10, 15, 300, 50)
    brief = ocr.remembering(RecentLines(ttl_s=0.05))
    for reader in (ocr, ocr, ocr.remembering(RecentLines()), ocr.remembering(RecentLines()), brief):
        reader.recognize(rgb, [box])
    time.sleep(0.1)
    brief.recognize(rgb, [box])
    assert len(lines_read) == 6


def test_fixed_shapes_read_the_same_across_the_seams_of_tiles():
    runtime = Watching(Options(device="cpu"))
    ocr = Ocr.load(runtime)
    rgb = page(["OK", *TEXTS], size=(900, 620), corner=(470, 410))
    assert [line.text for line in ocr.recognize(rgb, ocr.detect(rgb))] == ["OK", *TEXTS]
    shapes = {shape for calls in runtime.calls.values() for shape, _ in calls}
    assert shapes == {(2, 640, 640, 3), (48, 24, 384)}
