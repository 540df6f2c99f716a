import os
import shutil
from pathlib import Path

import pytest

from models.common.displays import CHROMIUM_FLAGS
from screentell import Runtime, ScreenRequest, Summarizer
from screentell.summaries.models import Models
from tests.screens.samples import encoded

TOOLS = Path(__file__).resolve().parents[1] / ".tools"


@pytest.fixture(scope="session")
def tool():
    """Find an outside program, or a file under .tools. Without it the test skips, except under .ci/run."""

    def find(name):
        found = shutil.which(name, path=f"{TOOLS / 'conda' / 'bin'}{os.pathsep}{os.environ['PATH']}")
        if found or (TOOLS / name).is_file():
            return found or str(TOOLS / name)
        give_up = pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip
        return give_up(f"{name} is not installed; .ci/run shows how to get it")

    return find


# The stack and Playwright are imported late, because the training environment runs tests too and lacks their libraries.
@pytest.fixture
def stack():
    from tests.stack import Stack

    with Stack() as stack:
        yield stack


@pytest.fixture(scope="session")
def served():
    """One `screentell serve` without keys, for the tests that leave it as they found it."""
    from tests.stack import Stack

    with Stack() as stack:
        server = stack.serve().ready()
        server.stack = stack
        yield server


def request(hierarchy=None, image=None, **options):
    screenshot = image if image is None or isinstance(image, bytes) else encoded(image)
    return ScreenRequest(screenshot, hierarchy.encode() if isinstance(hierarchy, str) else hierarchy, **options)


@pytest.fixture(scope="session")
def models():
    return Models.load(Runtime())


@pytest.fixture(scope="session")
def summarizer(models):
    return Summarizer(models=models)


@pytest.fixture(scope="session")
def summarize(summarizer):
    return lambda *parts, **options: summarizer.summarize(request(*parts, **options))


@pytest.fixture(scope="session")
def read(models):
    def read(*parts, ocr=True):
        screen = models.reader.read(request(*parts), ocr=ocr)
        return models.highlighter.highlight(screen).applied_to(screen)

    return read


@pytest.fixture(scope="module")
def browser(tool):
    from playwright.sync_api import sync_playwright

    chromium = tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
