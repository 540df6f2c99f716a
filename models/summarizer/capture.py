"""Captures real desktop programs and web pages, each with its accessibility tree, as captures.toml lists them."""

import argparse
import json
import shlex
import shutil
import tempfile
import time
import tomllib
from pathlib import Path

from models.common.displays import CHROMIUM_FLAGS
from models.common.programs import display


def capture_program(command: str, shots: dict[str, str], folder: Path) -> None:
    """Each shot is of what its keys bring up. Escape then returns to the main window."""
    with display(command) as screen:
        main = screen.capture()
        for name, keys in shots.items():
            if keys:
                screen.xdotool("key", "--delay", "400", *shlex.split(keys))
            try:
                tree = screen.capture(unlike=main if keys else b"")
            except TimeoutError:
                print(f"{name}: its keys did nothing")
                continue
            (folder / f"{name}.tree").write_bytes(tree)
            screen.screenshot(folder / f"{name}.png")
            if keys:
                screen.xdotool("key", "Escape")
                time.sleep(1)


def capture_pages(shots: dict[str, str], folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        browser = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium"),
            args=CHROMIUM_FLAGS,
            viewport={"width": 1100, "height": 700},
        )
        page = browser.new_page()
        for index, (name, url) in enumerate(shots.items()):
            page.goto(url, wait_until="domcontentloaded", timeout=90_000)
            page.wait_for_timeout(3000)
            page.screenshot(path=folder / f"{name}.png")
            if index % 2:
                tree = json.dumps(browser.new_cdp_session(page).send("Accessibility.getFullAXTree"))
            else:
                tree = page.locator("body").aria_snapshot()
            (folder / f"{name}.tree").write_text(tree)
        browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    folder = parser.parse_args().cache / "captures"
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for app, recipe in tomllib.loads(Path(__file__).with_name("captures.toml").read_text()).items():
        command = recipe.pop("command", None)
        missing = {
            f"{app}-{name}": how for name, (how, *_) in recipe.items() if not (folder / f"{app}-{name}.tree").exists()
        }
        if missing and command:
            try:
                capture_program(command, missing, folder)
            except TimeoutError as error:
                print(f"{app}: {error}")
        elif missing:
            capture_pages(missing, folder)
        rows += [
            {"app": app, "split": "train", "platform": "desktop" if command else "web", "summaries": summaries}
            | {"image": f"{app}-{name}.png", "hierarchy": f"{app}-{name}.tree"}
            for name, (_, *summaries) in recipe.items()
            if (folder / f"{app}-{name}.tree").exists()
        ]
    (folder / "index.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
