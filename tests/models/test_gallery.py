import json
import shutil
from random import Random

import pytest
from lxml import etree
from PIL import Image
from playwright.sync_api import sync_playwright

from models.gallery import programs
from models.gallery.camera import Camera
from models.gallery.looks import LOOKS, Look
from models.gallery.pages import Page
from models.gallery.words import languages

FORM = """<body style="margin:0">
<h1 data-title data-role="heading">Edit plant</h1>
<input data-role="field" data-label="Name" data-states="invalid" value="Sage"
  style="position:fixed;left:10vw;top:20vh;width:50vw;height:10vh;box-sizing:border-box">
<p data-message="error" style="position:fixed;top:40vh">Name is taken</p>
<button data-role="button" style="position:fixed;top:120vh">Off the screen</button>
<button data-role="button" style="position:fixed;top:80vh">Under the toast</button>
<div data-covers style="position:fixed;inset:70vh 0 0"></div>"""
DIALOG = """<div data-layer="dialog" style="position:fixed;inset:25vh 25vw">
<h2 data-title>Delete it?</h2><button data-role="button" data-choice data-action>Yes</button></div>"""


@pytest.mark.parametrize("name", LOOKS)
def test_a_seed_gives_one_page(name):
    def html(seed):
        random = Random(seed)
        return Look(name, random).html(Page(random, "train", phone=False), random)

    assert html(1) == html(1) != html(2)


def test_the_test_screens_have_their_own_topics_and_languages():
    train, test = languages("train"), languages("test")
    assert train.keys() & test.keys() == {"en"}
    assert not train["en"]["topics"].keys() & test["en"]["topics"].keys()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_labels_are_of_what_shows_in_the_top_layer(tmp_path):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(no_viewport=True)
        camera = Camera(page, tmp_path)
        camera.resize(Random(0), phone=True)
        for name, html in {"form": FORM, "dialog": FORM + DIALOG}.items():
            page.set_content(html)
            camera.save({"id": name, "app": "plain", "kind": "form"})
        width = page.evaluate("innerWidth")
        assert Camera(page, tmp_path).done == {"form", "dialog"}
    form, dialog = map(json.loads, (tmp_path / "index.jsonl").read_text().splitlines())

    assert Image.open(tmp_path / form["image"]).width == round(width * form["scale"])
    assert form["controls"][1:] == [["field", [100, 200, 600, 300], "Name", "filled", "invalid"]]
    assert (form["title"]["text"], form["values"]) == ("Edit plant", ["Sage"])
    assert [(message["kind"], message["text"]) for message in form["messages"]] == [("error", "Name is taken")]
    assert (dialog["kind"], dialog["dialog"], dialog["title"]["text"]) == ("dialog", [250, 250, 750, 750], "Delete it?")
    assert [control[2] for control in dialog["controls"]] == dialog["choices"] == ["Yes"]
    assert "messages" not in dialog


def test_a_programs_dialog_is_labelled_without_what_is_scrolled_away():
    dialog = etree.fromstring("""<dialog name="Find" screencoord="(100, 100)" size="(400, 300)">
      <text name="" sensitive="" screencoord="(120, 120)" size="(200, 30)">sage</text>
      <scroll-pane name="" screencoord="(120, 160)" size="(300, 100)">
        <check-box name="Match case" sensitive="" checked="" screencoord="(120, 170)" size="(100, 20)"/>
        <check-box name="Wrap" sensitive="" screencoord="(120, 300)" size="(100, 20)"/>
      </scroll-pane>
      <push-button name="Next" screencoord="(400, 350)" size="(80, 30)"/>
    </dialog>""")
    assert programs.labels(dialog, (1000, 500), title_bar=20) == {
        "dialog": [100, 160, 500, 800],
        "controls": [
            ["field", [120, 240, 320, 300], "*", "filled"],
            ["checkbox", [120, 340, 220, 380], "Match case", "checked"],
            ["button", [400, 700, 480, 760], "Next", "disabled"],
        ],
        "filled": [[120, 240, 320, 300]],
    }
