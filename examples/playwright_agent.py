"""What a browser agent does after each step: send the page's screenshot and aria snapshot, and get one phrase.

pip install playwright && playwright install chromium
python examples/playwright_agent.py https://example.com
"""

import argparse
import shutil

from playwright.sync_api import sync_playwright
from tenacity import Retrying, stop_after_attempt, wait_fixed

from screentell.client import DEFAULT_URL, Client


def main() -> None:
    parser = argparse.ArgumentParser(description="Summarise a web page.")
    parser.add_argument("page", help="The page's URL.")
    parser.add_argument("--url", default=DEFAULT_URL, help="The service. Its key is read from SCREENTELL_API_KEY.")
    arguments = parser.parse_args()

    with sync_playwright() as playwright, Client(arguments.url) as client:
        # The system's Chromium if there is one, else Playwright's own.
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(arguments.page)
        hierarchy = page.locator("body").aria_snapshot()
        # Just after it starts, a busy Chromium may have no frame to give.
        screenshot = Retrying(stop=stop_after_attempt(3), wait=wait_fixed(0.5), reraise=True)(page.screenshot)
        answer = client.summarize(screenshot=screenshot, hierarchy=hierarchy)

    print(f"{answer.summary} (confidence {answer.confidence:.2f})")
    for element in answer.elements:
        print(f"  {element.role}: {element.label!r}")


if __name__ == "__main__":
    main()
