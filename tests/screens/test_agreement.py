import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.screens import samples
from tests.screens.samples import SETTINGS, SIGN_IN, draw, uiautomator
from tests.screens.test_reader import DIALOG, PANEL, codes, with_dialog

BARS = [("text", "Cookbook", (60, 120, 600, 220)), ("text", "Shopping list", (60, 1600, 600, 1700))]


def page(*names):
    return BARS + [("text", name, (60, 400 + 200 * row, 1000, 500 + 200 * row)) for row, name in enumerate(names)]


SOUPS = page("Tomato soup", "Onion broth", "Lentil stew", "Fish chowder")
CAKES = page("Apple crumble", "Carrot cake", "Lemon tart", "Brownies")


@pytest.mark.parametrize("name", ["uiautomator", "appium_ios", "playwright_aria"])
def test_another_page_of_the_same_app_is_caught_but_the_right_one_needs_no_full_reading(read, name):
    """Unless it has no boxes, which then come from the picture."""
    assert codes(read(samples.FORMATS[name](SOUPS), draw(CAKES))) == ["hierarchy_stale"]
    assert codes(read(samples.FORMATS[name](CAKES), draw(CAKES), ocr=name == "playwright_aria")) == []


def test_a_tree_from_before_a_scroll_is_caught(read):
    scrolled = page("Lentil stew", "Fish chowder", "Tomato soup", "Onion broth")
    assert codes(read(uiautomator(SOUPS), draw(scrolled))) == ["hierarchy_stale"]


def test_one_changed_line_does_not_lose_the_tree(read):
    assert codes(read(uiautomator(SOUPS), draw([*SOUPS[:-1], CAKES[-1]]), ocr=False)) == []


def test_a_dialog_that_has_closed_is_caught(read):
    web = samples.playwright_aria(SETTINGS) + "- dialog:\n" + samples.playwright_aria(DIALOG).replace("- ", "  - ")
    for tree in (uiautomator(DIALOG, root=PANEL), web):
        shown, closed = read(tree, with_dialog(SETTINGS)), read(tree, draw(SETTINGS))
        assert (shown.layer, codes(shown)) == ("dialog", [])
        assert (closed.layer, codes(closed)) == (None, ["hierarchy_stale"])


def test_what_is_typed_does_not_count_against_a_tree_without_boxes(read):
    value = "pumpkin seeds"
    assert codes(read(samples.playwright_aria(SIGN_IN, value), draw(SIGN_IN, value))) == []


def test_links_that_run_together_are_each_read_in_their_own_box(read):
    picture, font = Image.new("RGB", (900, 400), "white"), ImageFont.load_default(20)
    tree, left = "- generic [box=0,0,900,400]:\n", 20
    for name in ("Library", "Catalogue", "Novels", "Romance", "Persuasion"):
        ImageDraw.Draw(picture).text((left, 40), f"{name} /", "black", font)
        tree += f'  - link "{name}" [box={left},40,{round(font.getlength(name))},24]\n'
        left += round(font.getlength(f"{name} / "))
    picture.save(file := io.BytesIO(), "PNG")
    assert codes(read(tree, file.getvalue(), ocr=False)) == []
