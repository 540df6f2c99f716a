from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from screentell.inference.networks.ocr import Line
from screentell.recordings.captions.discretion import tellable
from screentell.recordings.captions.screens import KeyframeReader
from screentell.recordings.captions.targets import Name, target_at
from tests.recordings.films import FONT, form


@pytest.fixture(scope="module")
def name_at(screen_models):
    reader = KeyframeReader(screen_models)

    def name_at(picture, x, y, **pointer):
        keyframe = reader.keyframe(picture, None)
        name = target_at(reader.reading(keyframe).screen, keyframe, screen_models, x, y, **pointer).name
        return name and name.text

    return name_at


@pytest.fixture(scope="module")
def window():
    image = Image.new("RGB", (800, 400), "white")
    draw = ImageDraw.Draw(image)
    texts = {(20, 10): "File", (62, 10): "Edit", (106, 10): "View", (60, 100): "Save a copy", (240, 100): "Ctrl+S"}
    texts |= {
        (64, 160): "Remember me",
        (492, 146): "Invoices",
        (400, 240): "OK",
        (60, 270): "Tabs...",
        (40, 330): "total = compute_balance(account, first_day)",
    }
    for place, text in texts.items():
        draw.text(place, text, "black", FONT)
    draw.rectangle((40, 162, 55, 177), outline="black")
    draw.rectangle((498, 104, 542, 138), "#3a7bd5")
    draw.ellipse((700, 20, 714, 34), outline="black", width=2)
    draw.line((712, 32, 719, 39), "black", 3)
    tab = Image.new("RGB", (90, 22), "white")
    ImageDraw.Draw(tab).text((4, 2), "Properties", "black", FONT)
    image.paste(tab.rotate(-90, expand=True), (770, 120))
    return np.array(image)


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (74, 19, "Edit"),
        (205, 110, "Save a copy"),
        (47, 170, "Remember me"),
        (520, 120, "Invoices"),
        (708, 28, "Search"),
        (650, 260, None),
        (428, 249, "OK"),
        (130, 279, "Tabs..."),
        (780, 160, "Properties"),
    ],
    ids=[
        "menu bar",
        "blank part of a row",
        "check box",
        "under an icon",
        "bare icon",
        "nothing",
        "short",
        "ellipsis",
        "side tab",
    ],
)
def test_names_the_element(name_at, window, x, y, expected):
    assert name_at(window, x, y) == expected


def test_an_icon_is_not_named_by_the_heading_under_its_tool_bar(name_at, window):
    ruled = window.copy()
    ruled[142] = 190
    assert name_at(ruled, 520, 120) is None


def test_an_icon_is_not_named_by_the_letters_that_ocr_doubtfully_makes_of_it(screen_models, window):
    reader = KeyframeReader(screen_models)
    keyframe = reader.keyframe(window, None)
    misread = replace(keyframe, lines=[Line("Q.", (698, 17, 722, 42), 0.7)])
    assert target_at(reader.reading(keyframe).screen, misread, screen_models, 708, 28).name == Name("Search", True)


def test_a_click_in_a_document_names_the_word(name_at, window):
    assert name_at(window, 140, 339, over_text=True) == "compute_balance"


def test_a_flashed_letter_is_no_name(name_at):
    assert name_at(form("••••••Q", pointer=None), 200, 94, over_text=True) in (None, "Note")


def test_a_click_is_not_named_by_what_looks_like_a_password():
    names = [tellable(Name(text), [], 0, 0, in_field=False) for text in ("Zq^7Lm2&!x", "Save draft", "report-2026.pdf")]
    assert names == [None, Name("Save draft"), Name("report-2026.pdf")]
