from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.stack import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture
def page(browser, served):
    """The page. It must raise no error, and ask no other origin for anything."""
    page, problems = browser.new_page(), []
    page.set_default_timeout(PATIENCE_S * 1000)
    page.on("pageerror", problems.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    local = ("http://127.0.0.1:", "blob:", "data:")
    page.context.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
    page.goto(served.url)
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def violations(page, tool):
    source = Path(tool("node_modules/axe-core/axe.min.js")).read_text()

    def find():
        page.evaluate(source)
        found = page.evaluate("axe.run({ preload: false })")["violations"]
        return [(rule["id"], [node["target"] for node in rule["nodes"]]) for rule in found]

    return find
