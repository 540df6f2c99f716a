"""Captures labelled screens of real web apps, filling their forms well and badly."""

import argparse
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import httpx
import yaml
from playwright.sync_api import Page, sync_playwright

from models.gallery.camera import Camera
from models.gallery.capture import CHROMIUM_FLAGS
from models.gallery.words import faker

HERE = Path(__file__).parent
APPS: dict[str, Any] = yaml.safe_load((HERE / "apps.yaml").read_text())
MARK = (HERE / "mark.js").read_text()
TEXT_INPUTS = "input[type=text], input:not([type]), input[type=password], input[type=number], textarea.form-control"
TEXT_FIELDS = f"form :is({TEXT_INPUTS}):visible:enabled"
# Without the browser's own checks, bad input reaches the app, which draws its errors.
NO_CHECKS = "for (const form of document.forms) form.noValidate = true"


def install_apps(folder: Path, requirements: Path = HERE / "requirements.txt") -> Path:
    """The Python of an environment that has the apps, whose pins need not agree with the service's."""
    uv, python = [sys.executable, "-m", "uv"], folder / "bin/python"
    subprocess.run([*uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--quiet", "--python", python, "-r", requirements], check=True)
    return python


@contextmanager
def serving(python: Path, name: str, script: Path = HERE / "serve.py") -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        server = subprocess.Popen([python, script, name, str(port)], cwd=folder)
        try:
            address = f"http://127.0.0.1:{port}"
            with httpx.Client(transport=httpx.HTTPTransport(retries=9), timeout=60) as client:
                client.get(address)
            yield address
        finally:
            server.terminate()
            server.wait()


def fill(page: Page, random: Random) -> None:
    fake = faker("en_US")
    fake.seed_instance(random.random())
    blank_share = random.choice([0, 0.4, 0.7])
    for field in page.locator(TEXT_FIELDS).all():
        number = str(random.randint(2, 900))
        text = random.choice([fake.word, fake.city, fake.user_name, fake.catch_phrase])()
        value = number if field.get_attribute("type") == "number" or random.random() < 0.2 else text
        field.fill("" if random.random() < blank_share else value)
    for box in page.locator("form input[type=checkbox]:visible:enabled").all():
        box.evaluate("(box, checked) => box.checked = checked", random.random() < 0.5)


def capture_scene(camera: Camera, address: str, name: str, number: int) -> None:
    app, page, random = APPS[name], camera.page, Random(f"{name} {number}")
    scene = app["scenes"][number % len(app["scenes"])]

    def save(suffix: str, kind: str) -> None:
        screen = f"{name}-{number:03}{suffix}"
        if screen not in camera.done:
            page.evaluate(MARK, app)
            source = {"id": screen, "app": name, "split": app.get("split", "train"), "platform": "web"}
            camera.save(source | {"kind": kind, "language": "en"})

    camera.resize(random, phone=False)
    page.context.clear_cookies()
    page.goto(address + scene["path"])
    if "submit" in scene:
        fill(page, random)
    save("a", scene["kind"])
    if "submit" in scene:
        page.evaluate(NO_CHECKS)
        with page.expect_navigation():
            page.locator(scene["submit"]).first.dispatch_event("click")
        save("b", scene["kind"] if page.url == address + scene["path"] else scene["then"])
    elif "open" in scene:
        page.locator(scene["open"]).first.click()
        page.locator(".modal.show, .dropdown-menu.show").wait_for()
        save("b", scene["kind"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/screentell")
    parser.add_argument("--out", type=Path, help="where the screens go (default: gallery in the cache)")
    parser.add_argument("--apps", nargs="*", choices=list(APPS), default=list(APPS))
    parser.add_argument("--count", type=int, default=8, help="scenes in each app, of one or two screens each")
    args = parser.parse_args()
    python = install_apps(args.cache.resolve() / "apps/venv")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        camera = Camera(browser.new_page(no_viewport=True), args.out or args.cache / "gallery")
        for name in args.apps:
            numbers = [number for number in range(args.count) if f"{name}-{number:03}a" not in camera.done]
            if numbers:
                with serving(python, name) as address:
                    for number in numbers:
                        capture_scene(camera, address, name, number)


if __name__ == "__main__":
    main()
