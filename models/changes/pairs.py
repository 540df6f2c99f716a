"""Before-and-after pairs from real web apps. What the script did between two shots says whether they are one screen."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from playwright.sync_api import Page, sync_playwright

from models.gallery.apps.capture import NO_CHECKS, install_apps, serving
from models.gallery.capture import CHROMIUM_FLAGS

APPS = Path(__file__).parent / "apps"
WALKS: dict[str, dict[str, Any]] = {
    split: yaml.safe_load((APPS / f"{split}.yaml").read_text()) for split in ("development", "test")
}
GALLERY_APPS = ("flask-admin", "appbuilder", "sqlite-web", "sqladmin")
SAME = ("scroll", "typing", "toggle", "error", "message", "clock", "content")
DIFFERENT = ("page", "dialog", "menu", "close")
SETTLE_MS = 700
PATIENCE_MS = 120_000

Step = dict[str, Any]


class Pair(NamedTuple):
    app: str
    event: str
    # Each is the path of a .png and a .yaml, without the suffix.
    before: Path
    after: Path

    @property
    def same_screen(self) -> bool:
        return self.event in SAME


def served(app: str, cache: Path) -> AbstractContextManager[str]:
    """Run an app with new data, and give its address."""
    if app in GALLERY_APPS:
        return serving(install_apps(cache / "apps/venv"), app)
    return serving(install_apps(cache / "changes/venv", APPS / "requirements.txt"), app, APPS / "serve.py")


def pairs_of(split: str, cache: Path) -> list[Pair]:
    """An app is captured once, and again when its walk is edited."""
    pairs = []
    for app, walk in WALKS[split].items():
        folder = cache / "changes" / f"{app}-{hashlib.sha256(json.dumps(walk).encode()).hexdigest()[:8]}"
        index = folder / "pairs.json"
        if not index.exists():
            with served(app, cache) as address:
                index.write_text(json.dumps(capture(walk, address, folder)))
        pairs += [Pair(app, event, folder / one, folder / other) for event, one, other in json.loads(index.read_text())]
    return pairs


def capture(walk: dict[str, Any], address: str, folder: Path) -> list[tuple[str, str, str]]:
    folder.mkdir(parents=True, exist_ok=True)
    width, height = walk["viewport"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(base_url=address, viewport={"width": width, "height": height}, locale="en-US")
        page.set_default_timeout(PATIENCE_MS)
        return list(_walk(page, walk["steps"], folder))


def _walk(page: Page, steps: list[Step], folder: Path) -> Iterator[tuple[str, str, str]]:
    def shot(number: int) -> str:
        page.wait_for_timeout(SETTLE_MS)
        page.screenshot(path=folder / f"{number:02}.png", animations="disabled", caret="initial")
        (folder / f"{number:02}.yaml").write_text(page.aria_snapshot(mode="ai", boxes=True))
        return f"{number:02}"

    last = None
    for number, step in enumerate(steps):
        if "is" not in step:
            act(page, step)
            last = None
            continue
        if step["is"] not in SAME + DIFFERENT:
            raise ValueError(f"Not an event: {step}")
        before = last or shot(number - 1)
        act(page, step)
        last = shot(number)
        if (folder / f"{before}.png").read_bytes() == (folder / f"{last}.png").read_bytes():
            raise ValueError(f"This step changed nothing: {step}")
        yield step["is"], before, last


def act(page: Page, step: Step) -> None:
    def visible(selector: str) -> Any:
        return page.locator(selector).filter(visible=True).first

    if "go" in step:
        page.goto(step["go"])
    for selector, text in step.get("type", {}).items():
        visible(selector).fill(text)
    if "click" in step:
        target = visible(step["click"])
        target.wait_for()
        page.evaluate(NO_CHECKS)
        target.click()
    if "press" in step:
        page.keyboard.press(step["press"])
    if "scroll" in step:
        assert page.viewport_size
        page.mouse.move(0.6 * page.viewport_size["width"], 0.6 * page.viewport_size["height"])
        page.mouse.wheel(0, step["scroll"])
    page.wait_for_timeout(1000 * step.get("wait", 0))
    if "until" in step:
        visible(step["until"]).wait_for()
    page.wait_for_load_state()
