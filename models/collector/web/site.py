"""Serves the gallery's made-up pages as a site that can be used: links lead on, and forms succeed or fail."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from typing import Any

from markupsafe import Markup

from models.gallery.looks import TOAST_CORNERS, TOAST_PLACES, Look
from models.gallery.pages import Page

SCRIPT = Path(__file__).with_name("site.js").read_text()
OUTCOMES = ("error", "success")


class CalmPage(Page):
    """An English page with nothing on top and no message, since those come of what the user does."""

    def __init__(self, random: Random, content: str) -> None:
        self.words = None  # type: ignore[assignment]
        while not self.words or self.words.language != "en":
            super().__init__(random, content, phone=False)
        self.menu = None
        if not self.entrance:  # enough to scroll
            for _ in range(random.choice([0, 2, 4])):
                self.body += [self.heading(), {"part": "text", "text": self.words.fake.paragraph(9)}]

    def add_messages(self) -> None:
        pass

    def open_dialog(self, calm: bool) -> None:
        pass


class Site:
    """One look, one layout and one name, for any number of pages."""

    def __init__(self, name: str, seed: int) -> None:
        self._look, self._seed = Look(name, Random(seed)), seed
        self._content = "test" if self._look.split == "test" else "train"
        self._first = CalmPage(Random(seed), self._content)
        while self._first.entrance:
            self._first = CalmPage(self._first.random, self._content)

    def content(self, number: str) -> dict[str, Any]:
        """A page's title and body, and the HTML of all that may come up on it."""
        look, random = self._look, Random(f"{self._seed} {number}")
        page = CalmPage(random, self._content)
        page.brand = self._first.brand
        if not page.entrance:
            page.nav, page.icons = self._first.nav, self._first.icons
        body = look.html(page, Random(self._seed))

        def messages(part: str, kind: str) -> list[str]:
            return [look.draw({"part": part, "kind": kind, "text": text}) for text in page.words.several(kind, 4)]

        toast = Random(self._seed).choice(["toast", "toast", "snackbar"])
        note = Markup('<div class="g-note {}" data-message="error">{}</div>')
        style = look.spec.get("c", {}).get("error", "g-error")
        notes = {
            field["label"]: note.format(style, page.words.one("invalid", field["label"].strip(" *")))
            for field in page.inputs
        }
        Page.open_dialog(page, calm=True)
        items = [{"part": "item", "role": "menu_item", "label": label} for label in page.words.several("actions", 5)]
        return {
            "title": f"{page.title} - {page.brand}",
            "body": body,
            "banners": {kind: messages("banner", kind) for kind in OUTCOMES},
            "toasts": {kind: messages(toast, kind) for kind in OUTCOMES},
            "notes": notes,
            "dialog": look.draw(page.dialog),
            "menu": look.draw(items),
        }

    def document(self, number: str) -> str:
        random = Random(self._seed)
        content = self.content(number)
        habits = {
            "properties": self._look.properties(random),
            "toastPlace": random.choice(TOAST_PLACES + TOAST_CORNERS),
            "singlePage": random.random() < 0.5,
            "waiting": random.choice(["spinner", "bar", "blank", "veil", "none"]),
            "fade": random.choice([0, 0, 150, 300]),
        }
        data = json.dumps([content, habits]).replace("<", "\\u003c")
        return f"{self._look.shell()}<script>{SCRIPT}\nstart(...{data})</script>"


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, site: Site, *args: Any, directory: str) -> None:
        self._site = site
        super().__init__(*args, directory=directory)

    def do_GET(self) -> None:
        name = self.path.strip("/").partition("?")[0]
        if name.startswith("node_modules/"):
            super().do_GET()
            return
        wants_json = name.endswith(".json")
        text = json.dumps(self._site.content(name.removesuffix(".json"))) if wants_json else self._site.document(name)
        self.send_response(200)
        self.send_header("Content-Type", "application/json" if wants_json else "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving_look(libraries: Path, name: str, seed: int) -> Iterator[str]:
    """Serve a site on loopback, and give its address."""
    handler = partial(_Handler, Site(name, seed), directory=str(libraries))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
