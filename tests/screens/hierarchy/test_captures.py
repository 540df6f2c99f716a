"""Trees and screenshots taken from real programs, with the commands that the docs give."""

import json
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from models.common.displays import CHROMIUM_FLAGS
from models.common.programs import display
from tests.pages import screenshot_of
from tests.screens.samples import SECRET

PAGE = f"""<!doctype html><title>Library</title><body style="font: 18px sans-serif">
<nav><a href="#">Catalogue</a> <a href="#">Opening hours</a></nav>
<main><h1>Sign in</h1>
<p><label>Username <input value="{SECRET}-name"></label>
<p><label>Password <input type="password" value="{SECRET}"></label>
<table><tr><td>Note</td><td><textarea aria-label="Remarks">{SECRET} note</textarea></td></tr></table>
<div contenteditable role="textbox" aria-label="Message"><b>{SECRET}</b> in bold</div>
<p hidden>Hidden text</p><button>Log in</button></main>
<dialog><h2>Delete this book?</h2><button>Cancel</button> <button>Delete</button></dialog>"""


@pytest.fixture(scope="module")
def page(tool):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"), args=CHROMIUM_FLAGS)
        yield browser.new_page(viewport={"width": 900, "height": 600})
        browser.close()


@pytest.mark.parametrize("name", ["devtools", "playwright_aria"])
def test_a_page_in_chromium(summarize, page, name):
    def capture():
        if name == "devtools":
            return json.dumps(page.context.new_cdp_session(page).send("Accessibility.getFullAXTree"))
        return page.locator("body").aria_snapshot()

    page.set_content(PAGE)
    # Chromium cannot take a screenshot until it has drawn a frame.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert SECRET in capture()
    answer = summarize(capture(), screenshot_of(page))
    assert (answer.source.format, answer.title) == (name, "Sign in")
    # Neither tree has boxes, so they come from the picture.
    assert all(element.box for element in answer.elements if element.label in ("Sign in", "Log in"))
    assert "hierarchy" in answer.source.modalities
    assert {"Username", "Password", "Log in"} <= {element.label for element in answer.elements}
    assert "zebra" not in answer.model_dump_json() and "Hidden" not in answer.model_dump_json()

    page.evaluate("document.querySelector('dialog').showModal()")
    answer = summarize(capture())
    assert [element.label for element in answer.elements] == ["Delete this book?", "Cancel", "Delete"]
    assert "delet" in answer.summary.lower() and "book" in answer.summary


def test_a_gtk_program(summarize, tool, tmp_path):
    for name in ("Xvfb", "dbus-run-session", "mousepad", "openbox", "xdotool"):
        tool(name)
    if subprocess.run(["/usr/bin/python3", "-c", "import pyatspi"], capture_output=True).returncode:
        tool("python3-pyatspi")
    with display("mousepad") as screen:
        empty = screen.capture()
        screen.xdotool("type", SECRET)
        typed = screen.capture(unlike=empty)
        screen.screenshot(tmp_path / "typed.png")
        screen.xdotool("key", "ctrl+w")
        asking = screen.capture(unlike=typed)

    assert SECRET.encode() in typed
    answer = summarize(typed, (tmp_path / "typed.png").read_bytes())
    assert (answer.source.format, answer.source.scale) == ("atspi", 1)
    assert "Mousepad" in answer.title
    assert "zebra" not in answer.model_dump_json()

    answer = summarize(asking)
    assert "save" in answer.summary or "saving" in answer.summary
    assert "Cancel" in [element.label for element in answer.elements]
