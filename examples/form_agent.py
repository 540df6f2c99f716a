"""An agent that works through a web app, and tries another value when a form refuses one.

It never reads the page's snapshot. Screentell gives it each control's ref, and tells it what each click did.
A step is a label to click, or LABEL=VALUE to fill in a field, with any other values to try after a |.

pip install playwright && playwright install chromium
python examples/form_agent.py http://127.0.0.1:9000/groups "Add group" "Name=Birders|Bird watchers" Save
"""

import argparse
import re
import shutil
import sys

from playwright.sync_api import Locator, Page, sync_playwright

from screentell import Elements, ScreenRequest
from screentell.client import DEFAULT_URL, Client
from screentell.schema.changes import Changes
from screentell.schema.summary import KeyElement


def words(label: str) -> list[str]:
    return re.findall(r"\w+", label.casefold())


class Agent:
    def __init__(self, page: Page, client: Client) -> None:
        self.page, self.client = page, client
        # For each field of this screen that it filled in, the values that it has not tried.
        self.untried: dict[str, list[str]] = {}

    def look(self) -> ScreenRequest:
        self.page.wait_for_load_state()
        return ScreenRequest(hierarchy=self.page.aria_snapshot(mode="ai", boxes=True))

    def controls(self, screen: ScreenRequest, *roles: str) -> list[KeyElement]:
        answer = self.client.summarize(**screen.files(), elements=Elements.ALL)
        return [element for element in answer.elements if element.role in roles]

    def find(self, label: str, screen: ScreenRequest, *roles: str) -> Locator:
        refs = [control.ref for control in self.controls(screen, *roles) if words(control.label) == words(label)]
        if not refs:
            sys.exit(f'There is no {" or ".join(roles)} called "{label}".')
        return self.page.locator(f"aria-ref={refs[0]}")

    def fill(self, label: str, values: list[str]) -> None:
        self.find(label, self.look(), "field").fill(values[0])
        self.untried[label] = values[1:]
        print(f"fill {label}")

    def click(self, label: str) -> None:
        """Click, and again with other values for as long as the form refuses them."""
        while True:
            before = self.look()
            self.find(label, before, "button", "link", "tab", "menu_item").click()
            after = self.look()
            changes = self.client.compare(before, after)
            print(f"click {label}: {changes.description}")
            if not changes.same_screen:
                self.untried.clear()
            if not (refused := self.refused(changes, after)):
                break
            for field in refused:
                if not self.untried[field]:
                    sys.exit(f'The app refused every value for "{field}".')
                self.fill(field, self.untried[field])
        if any(message.kind == "error" for message in changes.messages):
            sys.exit("The app showed an error that no other value can mend.")

    def refused(self, changes: Changes, screen: ScreenRequest) -> list[str]:
        """Its fields that are marked invalid. If an error marks none, those that it has other values for."""
        invalid = [words(field.label) for field in self.controls(screen, "field") if "invalid" in field.states]
        marked = [label for label in self.untried if words(label) in invalid]
        has_error = any(message.kind == "error" for message in changes.messages)
        return marked or [label for label, values in self.untried.items() if values and has_error]


def main() -> None:
    parser = argparse.ArgumentParser(description="Work through a web app.")
    parser.add_argument("page", help="The URL to start from.")
    parser.add_argument("steps", nargs="+", help="LABEL to click, or LABEL=VALUE|VALUE to fill in.")
    parser.add_argument("--url", default=DEFAULT_URL, help="The service. Its key is read from SCREENTELL_API_KEY.")
    arguments = parser.parse_args()

    with sync_playwright() as playwright, Client(arguments.url) as client:
        # The system's Chromium if there is one, else Playwright's own.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        agent = Agent(browser.new_page(), client)
        agent.page.goto(arguments.page)
        for step in arguments.steps:
            label, is_field, values = step.partition("=")
            if is_field:
                agent.fill(label, values.split("|"))
            else:
                agent.click(label)


if __name__ == "__main__":
    main()
