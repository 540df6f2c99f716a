"""What a browser agent does after each step: send the page's screenshot and aria snapshot, and get one phrase.

pip install playwright && playwright install chromium
python examples/playwright_agent.py https://example.com
"""

import argparse
import shutil

from playwright.sync_api import sync_playwright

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
        answer = client.summarize(screenshot=page.screenshot(), hierarchy=page.locator("body").aria_snapshot())

    print(f"{answer.summary} (confidence {answer.confidence:.2f})")
    for element in answer.elements:
        print(f"  {element.role}: {element.label!r}")


if __name__ == "__main__":
    main()
