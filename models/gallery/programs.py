"""Captures the menus and dialogs of GTK and Qt programs in several themes, labelled from their accessibility trees."""

import argparse
import json
import re
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

from lxml import etree

from models.common.programs import Display, display
from models.gallery.words import Words
from models.labelling import dataset
from screentell.vision import rects
from screentell.vision.rects import Rect

Node = Any
# None of them is among the programs that the narrator is scored on.
TRAINING = ("mousepad", "thunar", "galculator", "pluma", "featherpad", "kolourpaint", "speedcrunch", "kwrite")
TEST = ("xarchiver", "ristretto", "kcalc")
QT = ("featherpad", "kolourpaint", "speedcrunch", "kwrite", "kcalc")
THEMES = ("Adwaita", "Adwaita:dark", "Arc", "Arc-Dark", "Greybird", "Greybird-dark", "HighContrast")
SIZES = ((1024, 700), (1280, 800), (900, 680))
ROLES = {
    "push-button": "button", "toggle-button": "button", "link": "link", "page-tab": "tab", "slider": "slider",
    "check-box": "checkbox", "radio-button": "radio", "combo-box": "select", "text": "field", "entry": "field",
    "password-text": "field", "spin-button": "field", "menu": "menu_item", "menu-item": "menu_item",
    "check-menu-item": "menu_item", "radio-menu-item": "menu_item",
}  # fmt: skip
_DIALOGS_A_RUN = 6
_AT_ONCE = 4
# Qt gives a window's box without it.
_TITLE_BAR = 22
_OPENS_A_DIALOG = re.compile(r"(\.\.\.|…|Preferences|Properties)\s*$")
# A file chooser is the same in every program, and the others wait for a printer or a browser.
_LEFT_OUT = re.compile(r"Print|Help|Open|Save|Export|Bug|Terminal")


def box_of(node: Node) -> Rect:
    left, top, width, height = map(int, re.findall(r"-?\d+", node.get("screencoord", "0 0") + node.get("size", " 0 0")))
    return left, top, left + width, top + height


def items_of(menu: Node) -> list[Node]:
    return [node for node in menu.iterdescendants() if ROLES.get(node.tag) == "menu_item" and node.get("name").strip()]


def controls_in(node: Node, view: Rect | None = None) -> Iterator[Node]:
    """Those in sight. Qt calls a control showing even if it is scrolled away."""
    view = view or box_of(node)
    for child in node:
        box, is_editable = box_of(child), child.tag == "combo-box" and child.find(".//text") is not None
        if child.tag in ROLES and not is_editable:
            yield from [child] * (min(rects.size(box)) > 4 and rects.inside(box, view) > 0.9)
        # A tab holds its page.
        if child.tag not in ROLES or child.tag == "page-tab" or is_editable:
            clips = child.tag not in ("page-tab", "page-tab-list") and rects.area(box) > 0
            yield from controls_in(child, rects.clip(box, view) if clips else view)


def labels(top: Node, size: tuple[int, int], title_bar: int) -> dict[str, Any]:
    """Of an open menu or a dialog, with places in thousandths of the picture."""

    def placed(box: Rect) -> list[int]:
        return [round(1000 * min(max(value / side, 0), 1)) for value, side in zip(box, size * 2, strict=True)]

    is_menu = ROLES.get(top.tag) == "menu_item"
    nodes = items_of(top) if is_menu else list(controls_in(top))
    left, upper, right, bottom = rects.union(map(box_of, nodes)) if is_menu else box_of(top)
    panel = placed((left, upper - title_bar * (not is_menu), right, bottom))
    controls, filled = [], []
    for node in nodes:
        role, box = ROLES[node.tag], placed(box_of(node))
        states = ["disabled"] * (node.get("sensitive") is None)
        states += ["checked"] * (role in ("checkbox", "radio") and node.get("checked") is not None)
        states += ["selected"] * (role == "tab" and node.get("selected") is not None)
        if role == "field" and (node.text or "").strip():
            states.append("filled")
            filled.append(box)
        # Few trees name a field or a select by its label, so theirs is left unknown.
        name = "*" if role in ("field", "select", "slider") else node.get("name").strip()
        controls.append([role, box, name, *states])
    return {"menu" if is_menu else "dialog": panel, "controls": controls, "filled": filled}


class Explorer:
    """Opens a program's menus, and the dialogs that they lead to."""

    def __init__(self, screen: Display, random: Random) -> None:
        self._screen, self._random = screen, random
        self._words = Words(random, "train")

    def panels(self) -> Iterator[Node]:
        """Each is on show until the next is asked for."""
        menus = [menu.get("name") for menu in self._tree().xpath("//menu-bar/*")]
        if self._random.random() < 0.75:
            self._screen.xdotool("getactivewindow", "windowmove", "0", "0", "windowsize", "100%", "96%")
        leads = []
        for name in filter(lambda name: not _LEFT_OUT.search(name), menus):
            if items := items_of(menu := self._open(name)):
                if self._random.random() < 0.4:
                    yield menu
                leads += [(name, item) for item in items if _leads_to_dialog(item)]
            self._screen.xdotool("key", "Escape", "Escape")
        for name, item in self._random.sample(leads, min(_DIALOGS_A_RUN, len(leads))):
            self._open(name)
            self._click(item)
            for dialog in self._dialogs()[:1]:
                yield self._used(dialog)
                for tab in self._some(dialog, "tab", 2):
                    self._click(tab)
                    yield self._used(self._dialogs()[0])
                self._screen.xdotool("key", "alt+F4")
            self._screen.xdotool("key", "Escape")

    def _used(self, dialog: Node) -> Node:
        """With a box ticked, and something typed in some of its fields."""
        for box in self._some(dialog, "checkbox", 1):
            self._click(box)
        for field in self._some(dialog, "field", self._random.randint(0, 2)):
            self._click(field)
            self._screen.xdotool("type", self._random.choice([self._words.fake.word, self._words.fake.name])())
        return self._dialogs()[0]

    def _some(self, dialog: Node, role: str, count: int) -> list[Node]:
        found = [node for node in controls_in(dialog) if ROLES[node.tag] == role and node.tag != "spin-button"]
        return self._random.sample(found, min(count, len(found)))

    def _open(self, name: str) -> Node:
        self._click(self._tree().xpath("//menu-bar/*[@name=$name]", name=name)[0])
        return self._tree().xpath("//menu-bar/*[@name=$name]", name=name)[0]

    def _dialogs(self) -> list[Node]:
        return self._tree().xpath("/*/application/*[@active][not(.//menu-bar)]")

    def _click(self, node: Node) -> None:
        self._screen.xdotool("mousemove", *(str(int(at)) for at in rects.center(box_of(node))), "click", "1")
        time.sleep(0.3)

    def _tree(self) -> Node:
        return etree.fromstring(self._screen.capture())


def _leads_to_dialog(item: Node) -> bool:
    name = item.get("name")
    return bool(item.get("sensitive") and _OPENS_A_DIALOG.search(name) and not _LEFT_OUT.search(name))


def capture(program: str, run: int, folder: Path) -> Iterator[dict[str, Any]]:
    random = Random(f"{program} {run}")
    size, scale = random.choice(SIZES), random.choice([1, 1, 1.2])
    look = f"GTK_THEME={random.choice(THEMES)} GDK_DPI_SCALE={scale} QT_FONT_DPI={96 * scale:.0f}"
    look += f" QT_STYLE_OVERRIDE={random.choice(['Fusion', 'Fusion', 'Windows'])}"
    (folder / program).mkdir(parents=True, exist_ok=True)
    # A run ends where the program does something else than expected.
    with display(f"{look} {program}", size) as screen, suppress(TimeoutError, IndexError):
        for number, top in enumerate(Explorer(screen, random).panels()):
            name = f"{program}-{run}-{number:02}"
            files = {"image": f"{program}/{name}.png", "hierarchy": f"{program}/{name}.xml"}
            screen.screenshot(folder / files["image"])
            top.getroottree().write(folder / files["hierarchy"], encoding="utf-8")
            row = {"id": name, "app": program, "split": "test" if program in TEST else "train", "platform": "desktop"}
            yield row | files | labels(top, size, _TITLE_BAR * (program in QT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--programs", nargs="*", default=TRAINING + TEST)
    parser.add_argument("--runs", type=int, default=3, help="of each program, each in a theme of its own")
    args = parser.parse_args()
    if missing := [program for program in args.programs if not shutil.which(program)]:
        parser.error(f"install Debian's {' '.join(missing)}")
    index = args.cache / "gallery/index.jsonl"
    done = {row["id"].rpartition("-")[0] for row in dataset.rows(index)}
    runs = [(name, run) for run in range(args.runs) for name in args.programs if f"{name}-{run}" not in done]
    # Most of a run is waiting.
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for rows in pool.map(lambda run: list(capture(*run, index.parent)), runs):
            with index.open("a") as file:
                file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            print(f"{len(rows)} screens", flush=True)


if __name__ == "__main__":
    main()
