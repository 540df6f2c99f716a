"""Scripted users of a browser: one who works through a site, and one who only watches."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from models.collector.desktop import Element
from models.collector.documents import phrase
from models.collector.hand import Hand
from models.collector.user import User
from models.collector.web.window import Window

APPETITE = {
    "link": 20, "button": 12, "submit": 12, "field": 22, "toggle": 10, "select": 3, "menu_item": 90, "slider": 4,
    "view": 14, "words": 7, "browser": 2,
}  # fmt: skip
PROMPTING = ("left_click", "key")  # the actions that can bring up a message


class WebUser(User):
    """Each action's label gets `messages`: the errors and successes that were not there before it."""

    def __init__(self, hand: Hand, window: Window, clock: Callable[[], float], rng: random.Random) -> None:
        super().__init__(hand, window.find, clock, rng)
        self._window, self._messages = window, window.messages
        self._likes_keys = rng.random() < 0.35

    def take_turn(self) -> None:
        rng, elements = self.rng, self.look_around()
        if elements[0].kind == "popup":
            self._choose_from(elements[0], [])
            return
        if rng.random() < 0.2:
            self._loiter(rng.choice(elements))
        used = [action["box"] for action in self.actions[-2:] if action.get("kind") == "link"]
        elements = [element for element in elements if element.box not in used]
        kinds = [kind for kind in APPETITE if any(element.kind == kind for element in elements)]
        kind = rng.choices(kinds, [APPETITE[kind] for kind in kinds])[0]
        target = rng.choice([element for element in elements if element.kind == kind])
        if kind == "field":
            self._fill_in(target, elements)
        elif kind == "view":
            self._read_on(target)
        elif kind == "words":
            self._mark(target)
        elif kind == "slider":
            self.drag(target)
        else:
            self.click(target, "left_click")

    def look_around(self) -> list[Element]:
        """Wait for the page, perhaps fidgeting, and note what the last action brought up."""
        self.hand.pause(0.12, 0.8)
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(self._after_a_moment)
            while not answer.done():
                if self.rng.random() < self._restlessness:
                    self._nudge(self.rng.choice([4, 15, 50, 150]))
                wait([answer], self.rng.uniform(0.3, 1.2))
        shown = {message["text"]: message for message in self._window.messages}
        new = [message for message in shown.values() if message not in self._messages]
        self._messages = self._window.messages
        if self.actions:
            last = self.actions[-1]
            last.setdefault("left_popup", answer.result()[0].kind == "popup")
            last.setdefault("messages", new if last["type"] in PROMPTING else [])
        self.hand.pause(1.0 if new else 0.25, 0.5)
        return answer.result()

    def _after_a_moment(self) -> list[Element]:
        time.sleep(0.35)
        return self.find("everything")

    def _fill_in(self, first: Element, elements: list[Element]) -> None:
        rng, hand = self.rng, self.hand
        controls = [element for element in elements if element.kind not in ("words", "view", "browser")]
        fields = [element for element in controls[controls.index(first) :] if element.kind in ("field", "secret")]
        for index, field in enumerate(fields[: rng.randint(1, 3)]):
            if index and self._likes_keys and controls[controls.index(field) - 1] == fields[index - 1]:
                self.press_key("Tab")
            else:
                self.click(field, "left_click")
                if rng.random() < 0.4:
                    self._nudge(40)
                hand.pause(0.3)
            if rng.random() < 0.15:  # what stands there is typed over
                self.press_key("Control_L", "a")
            text = phrase(rng, 2) if rng.random() < 0.7 else str(rng.randrange(10, 9999))
            masked = field.kind == "secret" or "password" in field.name.lower()
            with self.labelled("type", x=None, y=None, text=None if masked else text, masked=masked, field=field.name):
                hand.type(text)
            hand.pause(0.45, 0.4)
        submits = [element for element in elements if element.kind == "submit"]
        if rng.random() < (0.6 if self._likes_keys else 0.15):
            self.press_key("Return")
        elif submits and rng.random() < 0.7:
            self.click(submits[0], "left_click")

    def _read_on(self, view: Element) -> None:
        """Often a notch or two, with the hand drifting."""
        rng, hand = self.rng, self.hand
        if rng.random() < 0.4:
            self.scroll(view)
            return
        self._approach(view)
        down = rng.random() < 0.6
        with self.labelled("scroll", direction="down" if down else "up"):
            for _ in range(rng.randint(1, 3)):
                hand.wheel(down)
                hand.glide((hand.at[0] + rng.gauss(0, 6), hand.at[1] + rng.gauss(0, 6)), rng.uniform(0.08, 0.25))

    def _mark(self, words: Element) -> None:
        left, top, _, height = words.box
        start = Element("document", "", (left + 10, top + min(height, 40) // 2 - 3, 60, 6))
        habit = self.rng.choices(["double_click", "drag", "right_click"], [3, 2, 1])[0]
        if habit == "drag":
            self.drag(start)
            return
        self.click(start, habit)
        if habit == "right_click":  # the browser's own menu leads out of the site
            self.look_around()
            self.hand.pause(0.6, 0.3)
            self.press_key("Escape")


class Watcher(WebUser):
    """Presses nothing. In half of the takes, the pointer now and then wanders over the page."""

    def take_turn(self) -> None:
        time.sleep(self.rng.uniform(1, 5))
        if self._restlessness > 0.375:
            self._loiter(self.rng.choice(self.find("everything")))
