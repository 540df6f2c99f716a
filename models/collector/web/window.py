"""A whole browser window on a site: its network's delay, what its pages do unasked, and what it shows."""

import json
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from models.collector.desktop import Desktop, Element
from models.collector.finders import Browser, as_elements
from models.collector.programs import Program
from models.collector.web.site import serving_look
from models.gallery.apps.capture import install_apps, serving
from models.gallery.capture import install_libraries

HERE = Path(__file__).parent
LOOK, AMBIENT = ((HERE / name).read_text() for name in ("look.js", "ambient.js"))
# Where a session may begin. Any other site is one of the gallery's looks.
APP_PAGES = {
    "flask-admin": ["/admin/plant/", "/admin/plant/new/", "/admin/plant/edit/?id=2"],
    "appbuilder": ["/login/", "/users/add", "/roles/add", "/roles/list/"],
    "sqlite-web": ["/plant/insert/", "/plant/add-column/", "/plant/content/"],
    "datasette": ["/records/plant", "/records/vessel", "/records"],
    "sqladmin": ["/admin/vessel/list", "/admin/vessel/create", "/admin/vessel/edit/2"],
}
HABITS = ["title", "toast", "spinner"]
IDLE_HABITS = [*HABITS, "figures", "feed", "refresh"]
# The tool bar's buttons, at a scale of 1.
BUTTONS = {"Back": (10, 53, 20, 20), "Reload": (82, 53, 20, 20)}
SLOW_S, QUICK_S = (0.6, 3.0), (0.0, 0.08)


def install_sites(cache: Path) -> None:
    install_apps(cache / "apps/venv")
    install_libraries(cache / "looks")


@contextmanager
def serving_site(cache: Path, name: str, rng: random.Random) -> Iterator[str]:
    """Serve an app or a look, and give the address of a page to begin on."""
    if name in APP_PAGES:
        with serving(cache / "apps/venv/bin/python", name) as address:
            yield address + rng.choice(APP_PAGES[name])
    else:
        with serving_look(cache / "looks", name, rng.randrange(10**6)) as address:
            yield address


class Window(Browser):
    """`messages` are the errors and successes that the last look saw."""

    def __init__(self, desktop: Desktop, address: str, slow: bool, rng: random.Random) -> None:
        super().__init__(desktop)
        self._desktop, self._slow, self._rng = desktop, slow, rng
        self.messages: list[dict[str, str]] = []
        self.call("Page.enable")
        self.call("Network.enable")
        ambient = _ambient(desktop.program, rng)
        self.call("Page.addScriptToEvaluateOnNewDocument", source=f"({AMBIENT})({json.dumps(ambient)})")
        self.call("Page.navigate", url=address)
        self.call("Page.bringToFront")  # the focus leaves the address bar

    def find(self, wanted: str) -> list[Element]:
        """Waits for the page to load, and draws the delay of the next requests."""
        if popup := self._desktop.popup():
            return [Element("popup", "", popup)]
        while not (seen := self.evaluate(f"({LOOK})()")):  # the page was replaced meanwhile
            time.sleep(0.1)
        self.messages = seen["messages"]
        delay_s = self._rng.uniform(*(SLOW_S if self._slow else QUICK_S))
        self.call(
            "Network.emulateNetworkConditions",
            offline=False,
            latency=1000 * delay_s,
            downloadThroughput=-1,
            uploadThroughput=-1,
        )
        has_past = self.call("Page.getNavigationHistory").get("currentIndex", 0) > 1  # the first page is blank
        buttons = ["Reload", "Back"] if has_past else ["Reload"]
        bar = [
            {"kind": "browser", "name": name, "box": [round(length * seen["scale"]) for length in BUTTONS[name]]}
            for name in buttons
        ]
        return as_elements(seen["elements"] + bar)


def _ambient(program: Program, rng: random.Random) -> dict[str, Any]:
    if program.idle:
        return {"habits": rng.sample(IDLE_HABITS, 4), "period": 12_000}
    return {"habits": rng.sample(HABITS, rng.randint(0, 2)), "period": 9000}
