"""Answers "what is on screen?" from AT-SPI, one JSON line per question. It runs in the sandbox, on the system's Python.

Walking a whole tree takes seconds, so the walk is in random order and stops at the first element of the wanted kind.
"""

import json
import random
import sys
import time
from collections.abc import Iterator
from typing import Any

import pyatspi

ROLES = {
    "button": "push button|toggle button|check box|radio button|page tab|combo box|table column header|column header",
    "menu": "menu",
    "menu_item": "menu item|check menu item|radio menu item",
    "field": "text|entry|spin button|paragraph",
    "secret": "password text",
    "item": "table cell|list item|tree item|icon",
    "slider": "slider|scroll bar",
    "canvas": "drawing area|document frame|canvas",
    "view": "table|tree table|tree|list|list box|layered pane|document text",
}
KINDS = {role: kind for kind, roles in ROLES.items() for role in roles.split("|")}
MOST_NODES = 110
PATIENCE_S = 0.8  # on a busy machine, settle for what has been found by then
Found = dict[str, Any]


def walk(node: Any, clip: list[int], in_popup: bool, parent_role: str = "") -> Iterator[Found | None]:
    """Yields None for each node that is no target, so that the caller can count the cost."""
    yield None
    states = node.getState()
    if not states.contains(pyatspi.STATE_SHOWING):
        return
    role = node.getRoleName()
    kind = KINDS.get(role)
    if kind == "menu_item" and parent_role == "menu bar":
        kind = "menu"
    if kind and states.contains(pyatspi.STATE_ENABLED) and (box := visible_box(node, clip)):
        if kind == "field" and not states.contains(pyatspi.STATE_EDITABLE):
            return
        if kind == "field" and (box[3] > 60 or role == "paragraph"):
            kind = "document"
        if kind == "menu" and parent_role != "menu bar":
            kind = "submenu"
        yield {"kind": kind, "name": label(node, role, kind), "box": box}
        if kind == "view":
            yield from cells(node, box, clip)
    if kind is None or role == "page tab" or (in_popup and (kind.endswith(("menu", "item")) or role == "combo box")):
        count = min(node.childCount, 60)
        children = [child for index in random.sample(range(count), count) if (child := node[index]) is not None]
        if in_popup and role != "menu":
            children.sort(key=lambda child: "menu" not in child.getRoleName())
        for child in children:
            yield from walk(child, clip, in_popup, role)


def cells(view: Any, box: list[int], clip: list[int]) -> Iterator[Found | None]:
    """A table may claim a billion children, so ask what lies at a few points."""
    for depth in (1, 0.6, 0.3, 0.15):
        x, y = box[0] + int(box[2] * random.random() * depth), box[1] + int(box[3] * random.random() * depth)
        cell = view.queryComponent().getAccessibleAtPoint(x, y, pyatspi.DESKTOP_COORDS)
        if cell is not None and cell != view:
            yield from walk(cell, clip, False)


def visible_box(node: Any, clip: list[int]) -> list[int] | None:
    x, y, width, height = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    left, top = max(x, clip[0]), max(y, clip[1])
    right, bottom = min(x + width, clip[0] + clip[2]), min(y + height, clip[1] + clip[3])
    return [left, top, right - left, bottom - top] if right - left > 7 and bottom - top > 7 else None


def label(node: Any, role: str, kind: str) -> str:
    if role == "table cell" and "Text" in pyatspi.listInterfaces(node):
        return str(node.queryText().getText(0, -1))  # a spreadsheet names its cells A1, B1 and so on
    return str(node.name).strip() if kind in ("button", "menu", "submenu", "menu_item", "item") else ""


def find(wanted: str, screen: list[int], popup: list[int] | None) -> list[Found]:
    windows = [window for program in pyatspi.Registry.getDesktop(0) if program for window in program if window]
    windows = [window for window in reversed(windows) if window.getState().contains(pyatspi.STATE_SHOWING)]
    if not popup:
        windows = [window for window in windows if window.getState().contains(pyatspi.STATE_ACTIVE)][:1]
    found: list[Found] = []
    budget, deadline = MOST_NODES, time.monotonic() + PATIENCE_S
    for window in windows:
        frame = visible_box(window, screen)
        if frame is None:
            continue
        in_dialog = window.getRoleName() != "frame" or window.getIndexInParent() > 0
        if not popup:
            found.append({"kind": "window", "name": "", "box": frame, "in_dialog": in_dialog})
        for element in walk(window, popup or frame, popup is not None):
            budget -= element is None
            if element and (not popup or element["kind"] in ("menu_item", "submenu")):
                found.append({**element, "in_dialog": in_dialog})
                if element["kind"] == wanted and (not popup or len(found) > 3):
                    return found
            if budget <= 0 or (len(found) > 2 and wanted != "everything" and time.monotonic() > deadline):
                return found
    return found


def main() -> None:
    pyatspi.setTimeout(1000, 1000)
    for line in sys.stdin:
        try:
            found = find(**json.loads(line))
        except Exception:  # widgets vanish in mid-walk, and each toolkit reports that in its own way
            found = []
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
