"""Pages drawn by a real browser, and read from their pixels alone."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from screentell.schema.summary import Elements
from tests.pages import screenshot_of

sync_api = pytest.importorskip("playwright.sync_api")

STYLE = """<style>
body { font: 16px "DejaVu Sans", sans-serif; margin: 0; color: #222 }
header { background: #234; color: white; padding: 14px 40px } main { padding: 10px 40px }
label { display: block; margin: 18px 0 6px } input[type=checkbox] { width: 18px; height: 18px; margin: 0 10px -3px 0 }
input[type=text] { font: inherit; padding: 8px; width: 340px; border: 1px solid #999; border-radius: 4px }
button { font: inherit; padding: 9px 18px; margin: 20px 10px 0 0; border: 0; border-radius: 4px; background: #1763cf; color: white }
.error { color: #c62828; margin-top: 6px; font-size: 14px }
dialog { border: 0; border-radius: 8px; padding: 10px 28px 24px } dialog::backdrop { background: #0008 }
</style>"""  # noqa: E501
FORM = """<header>Greenhouse</header><main><h1>Add a plant</h1>
<label>Plant name</label><input type=text value="marigold tangerine">
<label>Shelf</label><input type=text>{error}
<label><input type=checkbox checked>Needs sunlight</label><label><input type=checkbox>Water daily</label>
<button>Save</button></main>"""
DIALOG = """<dialog><h2>Discard this plant?</h2><p>What you entered will be lost.</p>
<button>Keep editing</button><button>Discard</button></dialog><script>document.querySelector("dialog").showModal()</script>"""  # noqa: E501


@pytest.fixture(scope="module")
def shot(tool):
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"))

        def shot(html, scale=1):
            page = browser.new_page(viewport={"width": 1000, "height": 640}, device_scale_factor=scale)
            page.set_content(STYLE + html)
            return screenshot_of(page)

        yield shot


@pytest.mark.parametrize("scale", [1, 2])
def test_controls_have_their_roles_labels_and_states(shot, summarize, scale):
    answer = summarize(None, shot(FORM.format(error=""), scale), elements=Elements.ALL)
    found = {element.label: (element.role, element.states) for element in answer.elements}
    assert found["Plant name"] == ("field", ["filled"])
    assert found["Shelf"] == ("field", [])
    assert found["Needs sunlight"] == ("checkbox", ["checked"])
    assert found["Water daily"] == ("checkbox", ["unchecked"])
    assert found["Save"] == ("button", [])
    assert (answer.title, answer.kind, answer.language, answer.messages) == ("Add a plant", "form", "en", [])
    assert "marigold" not in answer.model_dump_json()


def test_an_error_is_a_message_and_is_in_the_summary(shot, summarize):
    answer = summarize(None, shot(FORM.format(error="<div class=error>The shelf must not be left empty.</div>")))
    assert [(message.kind, message.text) for message in answer.messages] == [
        ("error", "The shelf must not be left empty.")
    ]
    assert "error" in answer.summary
    assert "Save" in [element.label for element in answer.elements]


def test_a_dialog_is_the_subject_and_all_its_choices_are_listed(shot, summarize):
    answer = summarize(None, shot(FORM.format(error="") + DIALOG))
    assert (answer.kind, answer.title) == ("dialog", "Discard this plant?")
    labels = {element.label for element in answer.elements}
    assert {"Keep editing", "Discard"} <= labels
    assert "Save" not in labels


@pytest.mark.parametrize("size", [(3840, 2160), (5760, 1080), (1000, 9000)])
def test_small_text_on_a_large_picture_reads_as_it_does_alone(shot, summarize, size):
    window = Image.open(io.BytesIO(shot(FORM.format(error=""))))
    desktop = Image.new("RGB", size, "white")
    desktop.paste(window, ((size[0] - window.width) // 2, 0))
    labels = {element.label for element in summarize(None, desktop, elements=Elements.ALL).elements}
    assert {"Add a plant", "Plant name", "Needs sunlight", "Water daily", "Save"} <= labels


def test_the_words_beside_a_lists_thumbnails_are_read(summarize):
    herbs = ["Sweet basil", "Lemon thyme", "Wild garlic", "Winter savory", "Garden sorrel", "Curly parsley"]
    image, rng = Image.new("RGB", (300, 520), "white"), np.random.default_rng(0)
    draw = ImageDraw.Draw(image)
    for row, herb in enumerate(herbs):
        image.paste(Image.fromarray(rng.integers(0, 255, (56, 56, 3), np.uint8)), (8, 40 + 72 * row))
        draw.text((68, 42 + 72 * row), herb, "black", font_size=15)
        draw.text((68, 76 + 72 * row), "Sown in trays", "black", font_size=14)
    image.save(file := io.BytesIO(), "PNG")
    assert {element.label for element in summarize(None, file.getvalue(), elements=Elements.ALL).elements} >= {*herbs}
