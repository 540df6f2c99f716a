"""Sessions in a small shop's back office. Chromium draws the pages, and a pointer is drawn on afterwards."""

import html
import random

import cv2
import numpy as np

from models.pointer.sprites import drawn
from screentell.inference.networks.pointer import Shape
from tests.pages import screenshot_of
from tests.recordings.films import encode, input_log, keystrokes

SIZE = {"width": 800, "height": 560}
FPS = 10
STYLE = """
body { margin: 0; font: 16px sans-serif; color: #212529 }
nav { background: #212529; color: white; padding: 14px 24px } nav span { margin-right: 40px }
main { padding: 8px 24px; width: 520px }
label { display: block; margin: 14px 0 6px }
input[type=text], input[type=password] { width: 100%; padding: 8px; font: inherit; border: 1px solid #adb5bd }
input[type=checkbox] { width: 16px; height: 16px; margin: 0 10px 0 0; vertical-align: -2px }
button { margin: 14px 12px 0 0; padding: 9px 20px; font: inherit; color: white; background: #0d6efd; border: 0 }
.error { color: #dc3545; margin: 6px 0 }
.success { color: #0f5132; background: #d1e7dd; border: 1px solid #a3cfbb; padding: 14px; margin-top: 12px }
.veil { position: fixed; inset: 0; background: #0008 }
.dialog { position: fixed; left: 220px; top: 170px; width: 320px; padding: 8px 20px 20px; background: white }
td { padding: 10px 60px 10px 0; border-bottom: 1px solid #dee2e6 }
"""
NAV = "<nav><span>Dashboard</span><span>Orders</span><span>Customers</span></nav>"
DIALOG = """<div class=veil></div><div class=dialog><h2>Discard changes?</h2><p>What you entered will be lost.</p>
<button id=keep>Keep editing</button><button>Discard</button></div>"""


def product_form(name="", error="", ticked=False, dialog=False, label="Name", masked=False):
    return f"""{NAV}<main><h1>Add product</h1>
        <label>{label}</label><input id=name type={"password" if masked else "text"} value="{html.escape(name)}">
        {f"<p class=error>{html.escape(error)}</p>" if error else ""}
        <label>Price</label><input type=text id=price>
        <label><input id=stock type=checkbox {"checked" * ticked}>In stock</label>
        <button id=save>Save</button><button id=cancel>Cancel</button></main>{DIALOG * dialog}"""


def product_list(success=""):
    rows = "".join(f"<tr><td>{name}<td>Kitchen<td>12.50" for name in ("Teapot", "Kettle", "Ladle", "Whisk", "Sieve"))
    banner = f"<div class=success>{html.escape(success)}</div>" if success else ""
    return f"{NAV}<main>{banner}<h1>Products</h1><table>{rows}</table><button id=add>Add product</button></main>"


class Session:
    """Builds a recording and its input log, a step at a time."""

    def __init__(self, browser, body):
        self._page = browser.new_page(viewport=SIZE)
        self._sprite = drawn(Shape.ARROW, random.Random(1))
        self._pointer, self._pictures, self._inputs = np.array([700.0, 480.0]), [], []
        self.show(body, 1)

    def show(self, body, seconds=1.0):
        self._page.set_content(f"<style>{STYLE}</style>{body}")
        self._picture = cv2.imdecode(np.frombuffer(screenshot_of(self._page), np.uint8), cv2.IMREAD_COLOR_RGB)
        return self.wait(seconds)

    def wait(self, seconds):
        picture = self._picture.copy()
        self._sprite.paste(picture, *self._pointer)
        self._pictures += [picture] * round(seconds * FPS)
        return self

    def click(self, selector):
        box = self._page.locator(selector).bounding_box()
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        for place in np.linspace(self._pointer, (x, y), 6):
            self._pointer = place
            self.wait(1 / FPS)
        self.wait(0.4)
        self._inputs.append({"time": len(self._pictures) / FPS, "type": "click", "x": x, "y": y})
        return self.wait(1 / FPS)

    def type(self, text, **form):
        self._inputs += keystrokes(text, len(self._pictures) / FPS, 2 / FPS)
        for count in range(1, len(text) + 1):
            self.show(product_form(text[:count], **form), 2 / FPS)
        return self.wait(0.8)

    def files(self):
        self._page.close()
        return encode((index / FPS, rgb) for index, rgb in enumerate(self._pictures)), input_log(*self._inputs)
