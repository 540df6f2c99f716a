"""A scripted user: picks something on screen, does what people do to such things, and writes down what it did."""

import random
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from models.collector.desktop import Element
from models.collector.documents import phrase
from models.collector.hand import Hand, Point

Finder = Callable[[str], list[Element]]
# These end the take, leave the program, or open something that takes long.
AVOIDED = re.compile(
    r"quit|exit|^close (win|all|doc)|print|help|full ?screen|window|minimi|maximi|menu ?bar|online|donate|involved|"
    r"terminal|macro|detach|website|report|wiki|update|manual|root|wizard|^new$|inspector|extension|open with",
    re.IGNORECASE,
)
DISMISSING = re.compile(r"cancel|close|ok|no|done", re.IGNORECASE)
APPETITE = {
    "button": 14, "menu": 7, "item": 24, "field": 6, "secret": 1, "document": 18, "slider": 5, "canvas": 20,
    "view": 10, "handle": 7,
}  # fmt: skip


def _closes(target: Element, window: Element) -> bool:
    """A nameless button in the top right corner would close the document."""
    left, top, width, _ = window.box
    return window.kind == "window" and target.box[0] > left + width - 60 and target.box[1] < top + 30


class User:
    def __init__(self, hand: Hand, find: Finder, clock: Callable[[], float], rng: random.Random) -> None:
        self.hand, self.find, self.clock, self.rng = hand, find, clock, rng
        self.actions: list[dict[str, Any]] = []
        self.blind_turns = 0
        self._turns_in_dialog = 0
        self._restlessness = rng.uniform(0.15, 0.6)

    def take_turn(self) -> None:
        rng = self.rng
        leaving = self._turns_in_dialog > rng.randint(1, 5)
        wanted = "everything" if leaving else rng.choices(list(APPETITE), list(APPETITE.values()))[0]
        elements = [element for element in self._look(wanted) if not AVOIDED.search(element.name)]
        in_dialog = any(element.in_dialog for element in elements)
        self._turns_in_dialog = self._turns_in_dialog + 1 if in_dialog else 0
        self.blind_turns = 0 if elements else self.blind_turns + 1
        kinds = [kind for kind in APPETITE if any(element.kind == kind for element in elements)]
        if self.actions:
            self.actions[-1].setdefault("left_popup", bool(elements) and elements[0].kind == "popup")
        if elements and elements[0].kind == "popup":
            self._choose_from(elements[0], elements[1:])
        elif not kinds or (in_dialog and leaving):
            self._dismiss(elements)
        else:
            if rng.random() < 0.22:
                self._loiter(rng.choice(elements))
            kind = wanted if wanted in kinds else rng.choices(kinds, [APPETITE[kind] for kind in kinds])[0]
            target = rng.choice([element for element in elements if element.kind == kind])
            if elements[0].kind == "window" and rng.random() < (0.15 if in_dialog else 0.03):
                self._use_window(elements[0])
            elif in_dialog or not (DISMISSING.fullmatch(target.name) or _closes(target, elements[0])):
                self.use(target)

    def use(self, target: Element) -> None:
        luck, kind = self.rng.random(), target.kind
        if kind in ("button", "menu"):
            self.click(target, "right_click" if luck < 0.04 and kind == "button" else "left_click")
        elif kind == "item" and luck < 0.75:
            self.click(target, self.rng.choices(["left_click", "double_click", "right_click"], [4, 3, 3])[0])
        elif kind in ("item", "slider", "handle") or (kind == "canvas" and luck < 0.6):
            self.drag(target)
        elif kind in ("field", "secret"):
            self.click(target, "left_click")
            self.write(masked=kind == "secret")
        elif kind == "document" and luck < 0.7:
            self._edit(target)
        elif kind == "canvas" and luck < 0.9:
            self.click(target, "left_click" if luck < 0.8 else "right_click")
        else:
            self.scroll(target)

    def click(self, target: Element, kind: str) -> None:
        self._approach(target)
        with self.labelled(kind, target):
            if kind == "double_click":
                self.hand.click(held_s=0.07)
                self.hand.pause(0.08, 0.2)
            self.hand.click(3 if kind == "right_click" else 1)

    def drag(self, target: Element) -> None:
        rng, hand = self.rng, self.hand
        self._approach(target)
        left, top, width, height = target.box
        x, y = hand.at[0] + rng.choice([-1, 1]) * rng.uniform(35, 260), hand.at[1] + rng.gauss(0, 110)
        if target.kind == "canvas":
            x, y = left + width * rng.uniform(0.05, 0.95), top + height * rng.uniform(0.05, 0.95)
        elif target.kind == "document":
            y = hand.at[1] + rng.choice([0, rng.gauss(0, 50)])
        elif target.kind == "slider":
            along = rng.uniform(0.05, 0.95)
            x, y = (left + width * along, hand.at[1]) if width > height else (hand.at[0], top + height * along)
        with self.labelled("drag", target) as label:
            hand.press()
            hand.pause(0.12)
            for _ in range(rng.choice([0, 0, 0, 1, 2])):
                hand.reach((x + rng.gauss(0, 50), y + rng.gauss(0, 5 if target.kind == "slider" else 40)), 1.3)
                hand.pause(0.08)
            hand.reach((x, y), rng.uniform(1, 2.2))
            hand.pause(0.16)
            hand.release()
            label["x2"], label["y2"] = hand.at

    def scroll(self, target: Element) -> None:
        rng = self.rng
        self._approach(target)
        down = rng.random() < 0.65
        for _ in range(rng.choice([1, 1, 2])):
            with self.labelled("scroll", direction="down" if down else "up"):
                for burst in range(rng.choice([1, 1, 2, 3])):
                    self.hand.pause(0.25 if burst else 0, 0.3)
                    for _ in range(rng.randint(1, 6)):
                        self.hand.wheel(down)
                        self.hand.pause(0.05)
            self.hand.pause(0.7, 0.3)
            down = not down

    def write(self, masked: bool = False) -> None:
        rng, hand = self.rng, self.hand
        if rng.random() < 0.5:
            self._nudge(40)
        hand.pause(0.55)
        text = phrase(rng) if rng.random() < 0.85 else str(rng.randrange(10, 99999))
        with self.labelled("type", x=None, y=None, text=None if masked else text, masked=masked):
            hand.type(text)
        hand.pause(0.4)
        if rng.random() < 0.25:
            hand.pause(0.4, 0.3)
            self.press_key(rng.choice(["Return", "Return", "Tab"]))

    def press_key(self, *names: str) -> None:
        with self.labelled("key", x=None, y=None, key="+".join(names)):
            self.hand.key(*names)
        self.hand.pause(0.4)

    @contextmanager
    def labelled(self, kind: str, target: Element | None = None, **fields: Any) -> Iterator[dict[str, Any]]:
        label = {"type": kind, "start_s": self.clock(), "x": self.hand.at[0], "y": self.hand.at[1], **fields}
        if target:
            label |= {"element": target.name or None, "kind": target.kind, "box": target.box}
        yield label
        self.actions.append({**label, "end_s": self.clock()})

    def point_in(self, target: Element) -> Point:
        left, top, width, height = target.box
        if target.kind in ("document", "canvas", "view", "popup"):
            reach = 0.5 if target.kind == "document" else 0.9
            return left + width * self.rng.uniform(0.05, reach), top + height * self.rng.uniform(0.1, 0.9)
        if target.kind != "slider":
            width = min(width, 60 + 9 * len(target.name)) if target.kind != "button" else width
        return left + width * self.rng.triangular(0.1, 0.9), top + height * self.rng.triangular(0.15, 0.85)

    def _look(self, wanted: str) -> list[Element]:
        """People seldom freeze after a click, so the hand may drift while the program is asked."""
        self.hand.pause(0.1, 0.8)

        def ask() -> list[Element]:
            self.hand.pause(0.33, 0.2)
            return self.find(wanted)

        if self.rng.random() > self._restlessness:
            return ask()
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(ask)
            self._nudge(self.rng.choice([4, 15, 50]))
            return answer.result()

    def _approach(self, target: Element) -> None:
        self.hand.reach(self.point_in(target))
        self.hand.pause(0.17, 0.75)

    def _nudge(self, spread: float) -> None:
        x, y = self.hand.at
        self.hand.reach((x + self.rng.gauss(spread / 3, spread), y + self.rng.gauss(spread / 3, spread)))

    def _loiter(self, target: Element) -> None:
        """No action: hover long enough for a tooltip, or wave the pointer about as presenters do."""
        self.hand.reach(self.point_in(target), self.rng.uniform(1, 2))
        for _ in range(self.rng.choice([0, 0, 1, 3])):
            self._nudge(60)
        self.hand.pause(0.55, 0.8)

    def _choose_from(self, popup: Element, items: list[Element]) -> None:
        rng = self.rng
        if rng.random() < (0.08 if items else 0.4):
            self.hand.pause(0.5)
            self.press_key("Escape")
            return
        target = rng.choice(items or [popup])
        if len(items) > 1 and rng.random() < 0.3:
            self.hand.reach(self.point_in(rng.choice([item for item in items if item.kind != "submenu"] or [target])))
            self.hand.pause(0.25)
        if target.kind == "submenu":
            self._approach(target)
            self.hand.pause(0.4, 0.2)
            # Leave sideways, or the submenu closes.
            self.hand.glide((target.box[0] + target.box[2] - 8, self.hand.at[1]), 0.3)
        else:
            self.click(target, "left_click")

    def _dismiss(self, elements: list[Element]) -> None:
        buttons = [element for element in elements if element.in_dialog and DISMISSING.fullmatch(element.name)]
        if buttons and self.rng.random() < 0.85:
            self.click(self.rng.choice(buttons), "left_click")
        elif elements and elements[0].kind == "window" and elements[0].in_dialog and self._turns_in_dialog > 6:
            left, top, width, _ = elements[0].box
            self.click(Element("button", "", (left + width - 14, top - 14, 8, 8)), "left_click")
        else:
            self.hand.pause(0.4)
            self.press_key("Escape")

    def _use_window(self, window: Element) -> None:
        left, top, width, height = window.box
        if window.in_dialog:
            self.drag(Element("handle", "", (left + width // 3, max(top - 14, 2), 60, 8)))
        else:  # toolkits often leave a drawing surface out of the tree
            self.use(Element("canvas", "", (left + width // 4, top + height // 4, width // 2, height // 2)))

    def _edit(self, document: Element) -> None:
        habit = self.rng.choices(["write", "double_click", "right_click", "select"], [3, 3, 2, 2])[0]
        if habit == "write":
            self.click(document, "left_click")
            self.write()
        elif habit == "select":
            self.drag(document)
            if self.rng.random() < 0.3:
                self.hand.pause(0.7, 0.3)
                self.press_key(*self.rng.choice([["Delete"], ["Control_L", "a"], ["Control_L", "f"]]))
        else:
            self.click(document, habit)


class PhoneUser(User):
    def take_turn(self) -> None:
        rng, hand = self.rng, self.hand
        hand.pause(0.75, 0.35)
        elements = self.find("everything")
        self.blind_turns = 0 if elements else self.blind_turns + 1
        appetite = {
            "button": 5,
            "item": 5,
            "menu_item": 30,
            "view": 6,
            "pager": 4,
            "handle": 3,
            "field": 9,
            "secret": 3,
        }
        kinds = [kind for kind in appetite if any(element.kind == kind for element in elements)]
        if not kinds:
            return
        kind = rng.choices(kinds, [appetite[kind] for kind in kinds])[0]
        target = rng.choice([element for element in elements if element.kind == kind])
        hand.jump(self.point_in(target))
        if kind in ("view", "pager"):
            self._swipe(sideways=kind == "pager")
        elif kind == "handle":
            self._slide(target)
        elif kind == "item" and rng.random() < 0.3:
            self.hold(target)
        else:
            self.tap(target)
            if kind in ("field", "secret"):
                hand.pause(0.9, 0.3)
                text = phrase(rng, 2)
                with self.labelled(
                    "type", x=None, y=None, text=text if kind == "field" else None, masked=kind == "secret"
                ):
                    hand.type(text)

    def tap(self, target: Element) -> None:
        """The finger is already over it."""
        with self.labelled("tap", target):
            self.hand.click()

    def hold(self, target: Element) -> None:
        with self.labelled("long_press", target):
            self.hand.press()
            self.hand.pause(0.9, 0.1)
            self.hand.release()

    def _swipe(self, sideways: bool) -> None:
        rng, hand = self.rng, self.hand
        sign = -1 if rng.random() < 0.65 else 1
        direction = ("right", "left")[sign > 0] if sideways else ("down", "up")[sign > 0]
        along, aside = sign * rng.uniform(120, 300), rng.gauss(0, 12)
        with self.labelled("scroll", direction=direction):
            hand.press()
            hand.pause(0.04)
            to = (hand.at[0] + along, hand.at[1] + aside) if sideways else (hand.at[0] + aside, hand.at[1] + along)
            hand.glide(to, rng.uniform(0.3, 0.9), cut=rng.choice([0.65, 0.75, 1]))
            hand.release()
        hand.pause(0.5, 0.3)

    def _slide(self, target: Element) -> None:
        rng, hand = self.rng, self.hand
        distance = rng.choice([-1, 1]) * rng.uniform(70, 220)
        sideways = target.box[2] > target.box[3]
        with self.labelled("drag", target) as label:
            hand.press()
            hand.pause(0.2)
            hand.glide(
                (hand.at[0] + distance * sideways, hand.at[1] + distance * (not sideways)), rng.uniform(0.5, 1.3)
            )
            hand.pause(0.15)
            hand.release()
            label["x2"], label["y2"] = hand.at
