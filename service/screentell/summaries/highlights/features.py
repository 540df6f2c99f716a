"""A Screen as the highlights model takes it, whether it came from a tree or from pixels. Training uses this code."""

import math
import statistics
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.words import Words
from screentell.schema.summary import State
from screentell.screens.screen import INPUTS, Element, Role, Screen
from screentell.vision import rects
from screentell.vision.rects import Rect

MAX_ITEMS = 224
PIECES = 16
MEASURES = 48
NONE = -1
_MOST_ASIDE = 48
_STATES = (State.SELECTED, State.DISABLED, State.INVALID, State.FILLED)


def items_of(screen: Screen) -> list[Element]:
    """The screen as a whole, what its tree calls it, and then as many of its elements as fit."""
    whole = Element(screen.layer or Role.GROUP)
    names = [Element(Role.DIALOG if screen.layer else Role.WINDOW, name) for name in screen.names[:3]]
    if names and screen.desktop and screen.layer == Role.DIALOG:
        names[0].leads = True
    told = [element for element in screen.elements if element.label or element.role in INPUTS | {Role.KEYBOARD}]
    surplus = {id(element) for element in [e for e in told if e.aside][_MOST_ASIDE:]}
    told = [element for element in told if id(element) not in surplus]
    # A toast or a dialog's buttons can come after a long page.
    room = MAX_ITEMS - 1 - len(names)
    ranked = sorted(range(len(told)), key=lambda at: (told[at].role != Role.ALERT, at < len(told) - 16, at))
    return [whole, *names, *(told[at] for at in sorted(ranked[:room]))]


def predecessors(items: list[Element]) -> list[int]:
    """For each item, the one whose text it would go on from if they were one passage, or NONE."""
    found = [NONE] * len(items)
    for at, item in enumerate(items):
        if not _is_prose(item):
            continue
        for before in range(at - 1, max(0, at - 12), -1):
            other = items[before]
            if _is_prose(other) and (not item.box or not other.box or _adjoins(other.box, item.box)):
                found[at] = before
                break
    return found


def _is_prose(item: Element) -> bool:
    return bool(item.label) and item.role not in (Role.ICON, Role.WINDOW, Role.DIALOG)


def _adjoins(first: Rect, second: Rect) -> bool:
    height = min(first[3] - first[1], second[3] - second[1])
    below = -0.4 * height < second[1] - first[3] < 0.8 * height and second[0] < first[2] and first[0] < second[2]
    beside = abs(second[3] - first[3]) < 0.4 * height and -0.5 * height < second[0] - first[2] < height
    return below or beside


def features(screen: Screen, items: list[Element], roles: list[str], words: Words) -> dict[str, NDArray[Any]]:
    """A row for each item. `roles` are those that the model knows, and any other passes as text."""
    heights = [rects.size(item.box)[1] for item in items if item.box and item.label]
    unit = max(1.0, statistics.median(heights)) if heights else 1.0
    letters = [item.appearance.height for item in items if item.appearance and item.role != Role.ICON]
    usual, largest = (statistics.median(letters), max(letters)) if letters else (1.0, 1.0)
    repeats = Counter(item.label.lower() for item in items)
    names = " ".join(screen.names).lower()
    boxes, measures = [], []
    ranks: Counter[Role] = Counter()
    for at, (item, before) in enumerate(zip(items, predecessors(items), strict=True)):
        # With no boxes, items stand one under another.
        boxes.append(rects.scaled(item.box, 1 / unit) if item.box else (0, 1.5 * at, 4, 1.5 * at + 1))
        label = item.label.lower()
        order = [at / len(items), math.log1p(at) / 3, 1 / (1 + ranks[item.role]), math.log(len(items)) / 3]
        context = [repeats[label] > 1, len(label) > 2 and label in names, before != NONE]
        context += [bool(screen.layer), screen.desktop]
        flags = [item.aside, item.clickable, item.position is not None, *(state in item.states for state in _STATES)]
        look = _look(item, usual, largest)
        measures.append([*order, *context, *flags, *_place(item.box, screen.view, unit), *look, *_spelling(item.label)])
        ranks[item.role] += 1
    return {
        "pieces": words.pieces([item.label for item in items], PIECES),
        "roles": np.array([roles.index(item.role if item.role in roles else Role.TEXT) for item in items], np.int64),
        "measures": np.array(measures, np.float32),
        "boxes": np.array(boxes, np.float32),
    }


def _place(box: Rect | None, view: Rect | None, unit: float) -> list[float]:
    if not box or not view or not rects.area(view):
        return [0.0] * 11
    left, top, right, bottom = rects.moved(box, -view[0], -view[1])
    width, height = rects.size(view)
    # Of a full-page capture, the first screenful counts as the screen.
    height = min(height, 2.4 * width, 70 * unit)
    across = [left / width, right / width, abs((left + right) / width - 1)]
    lengths = [math.log1p(max(0.0, length) / unit) / 2 for length in (top, left, right - left, width)]
    size = math.log(max(1.0, bottom - top) / unit)
    return [1, *np.clip([*across, top / height], -0.2, 1.5), *lengths, 2 * min(size, 1.5), width > height]


def _look(item: Element, usual: float, largest: float) -> list[float]:
    if not (look := item.appearance):
        return [0.0] * 12
    colors = []
    for red, green, blue in (look.ink, look.background):
        # Tints are faint, so their square roots are taken.
        tints = [math.copysign(abs(tint) ** 0.5, tint) for tint in (red - green, green - blue)]
        colors += [(red + green + blue) / 1.5 - 1, *(2 * tint for tint in tints)]
    contrast = abs(sum(look.ink) - sum(look.background)) / 1.5
    size = [2 * math.log(look.height / usual), look.height / largest, look.height > 0.9 * largest]
    return [1, *colors, contrast, *size, 6 * (look.weight - 0.3)]


def _spelling(text: str) -> list[float]:
    return [
        *(math.log1p(len(text)) / 2, math.log1p(text.count(" ")), text.isupper(), text[:1].islower()),
        *(text.endswith(sign) for sign in ".?!:"),
        sum(map(str.isdigit, text)) / max(1, len(text)),
    ]
