"""Finds a screen's labels among the elements that were read of it, and makes screenshots look like trees."""

import math
import random
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.labelling.dataset import Row, likeness, overlap, placed
from screentell.schema.common import MessageKind
from screentell.schema.summary import Kind
from screentell.screens.screen import CONTROLS, INPUTS, Element, Role, Screen
from screentell.summaries.highlights import features
from screentell.summaries.highlights.features import NONE
from screentell.vision import rects
from screentell.vision.rects import Rect

CLASSES = {"role": [*map(str, Role)], "kind": [*map(str, Kind)], "message": ["none", *map(str, MessageKind)]}
UNKNOWN = -1
# Labels give only a long message's first words.
_CUT_AT_WORDS = 24


@dataclass(repr=False)
class Matched:
    """A screen whose labels point at its elements. An element is known by its `ref`, so that copies keep it."""

    screen: Screen
    kind: str | None
    # The title's elements: none if the screen has no title, and None if it has one that was not read.
    title: list[str] | None
    messages: list[tuple[str, list[str]]]
    action: list[str] | None
    choices: list[str]


def match(screen: Screen, label: Row, view: Rect | None) -> Matched:
    """`view` is the picture's, if the screen's boxes are in its pixels."""
    elements = [replace(element, ref=str(at)) for at, element in enumerate(screen.elements)]
    before = features.predecessors([Element(Role.GROUP), *elements])[1:]

    def passage(mark: Row) -> list[str]:
        return [str(at) for at in _passage(elements, [at - 1 for at in before], mark, view)]

    def buttons(text: str) -> list[str]:
        same = [e for e in elements if e.role not in INPUTS and likeness(e.label, text) >= 0.85]
        return [e.ref or "" for e in [e for e in same if e.role in CONTROLS] or same[-1:]]

    title = (passage(label["title"]) or None) if label.get("title") else []
    if title is None and any(likeness(name, label["title"]["text"]) >= 0.8 for name in screen.names):
        title = [next(name for name in screen.names if likeness(name, label["title"]["text"]) >= 0.8)]
    return Matched(
        replace(screen, elements=elements),
        label.get("kind"),
        title,
        [(mark["kind"], found) for mark in label.get("messages", []) if (found := passage(mark))],
        (buttons(label["action"]) or None) if label.get("action") else [],
        [ref for text in label.get("choices") or [] for ref in buttons(text)],
    )


def _passage(elements: list[Element], before: list[int], mark: Row, view: Rect | None) -> list[int]:
    text = mark["text"]

    def distance(at: int) -> float:
        box = elements[at].box
        if not box or not view:
            return -likeness(elements[at].label, text) - 0.1 * (elements[at].role in (Role.HEADING, Role.ALERT))
        x, y, *_ = placed(mark["point"], view)
        return math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3])) / view[2]

    def belongs(at: int) -> bool:
        label = elements[at].label
        if not label or elements[at].role == Role.ICON:
            return False
        is_personal = "*" in text and bool(elements[at].box and view) and distance(at) == 0
        holds_it = overlap(text, label) > 0.85 and (len(label) < 1.6 * len(text) or text.count(" ") >= _CUT_AT_WORDS)
        return is_personal or overlap(label, text) > 0.7 or holds_it

    start = min(filter(belongs, range(len(elements))), key=distance, default=None)
    if start is None or distance(start) > 0.08:
        return []
    found = [start]

    def is_short() -> bool:
        return sum(len(elements[at].label) + 1 for at in found) < 0.92 * len(text)

    while is_short() and before[found[0]] >= 0 and belongs(before[found[0]]):
        found.insert(0, before[found[0]])
    for at in range(start + 1, len(elements)):
        goes_on = text.count(" ") >= _CUT_AT_WORDS and not elements[found[-1]].label.endswith((".", "!", "?"))
        if before[at] == found[-1] and ((is_short() and belongs(at)) or goes_on):
            found.append(at)
    return found if sum(len(elements[at].label) for at in found) > 0.4 * len(text) else []


def as_tree(matched: Matched, rng: random.Random) -> Matched:
    """What a tree might have given for a screenshot: whole sentences, roomy boxes or none, and better roles."""
    screen = matched.screen
    elements = {element.ref: element for element in screen.elements if not (screen.layer and element.aside)}
    semantic = rng.random()
    passages = [(matched.title or [], Role.HEADING, semantic < 0.7)]
    passages += [(refs, Role.ALERT, semantic < 0.35 or rng.random() < 0.15) for _, refs in matched.messages]
    for refs, role, is_marked in passages:
        if parts := [elements[ref] for ref in refs if ref in elements]:
            for part in parts[1:]:
                del elements[part.ref]
            box = rects.union(part.box for part in parts if part.box)
            label = " ".join(part.label for part in parts)
            elements[parts[0].ref] = replace(parts[0], role=role if is_marked else Role.TEXT, label=label, box=box)
    for ref in [*(matched.action or []), *matched.choices]:
        if ref in elements:
            elements[ref] = replace(elements[ref], role=Role.BUTTON, clickable=True)

    has_boxes = rng.random() < 0.55
    has_picture = rng.random() < 0.5
    nodes = []
    for at, element in enumerate(elements.values()):
        box = element.box if has_boxes or has_picture else None
        if box and has_boxes:
            height = min(rects.size(box))
            taller, wider = height * rng.uniform(-0.05, 0.25), height * rng.choice([0, 0, 0.5, 6 * rng.random()])
            box = (box[0], box[1] - taller, box[2] + wider, box[3] + taller)
        role = Role.TEXT if element.role == Role.HEADING and semantic >= 0.7 else element.role
        share = at / len(elements)
        look = element.appearance if has_picture else None
        position = (share, share, rng.randint(2, 12))
        nodes.append(replace(element, role=role, box=box, position=position, appearance=look))
    titles = [elements[ref] for ref in matched.title or [] if ref in elements]
    # A desktop's tree has the text of the title bar as the window's name, and not as an element.
    bar = next((element for element in elements.values() if element.drawn and element.label), None)
    is_wide = screen.view and screen.view[2] > screen.view[3]
    if bar and bar.box and is_wide and bar.box[1] < rects.size(bar.box)[1] and not screen.layer and rng.random() < 0.6:
        screen = replace(screen, elements=[e for e in nodes if e.ref != bar.ref], names=[bar.label], desktop=True)
        return replace(matched, screen=screen, title=[bar.label] if titles[:1] == [bar] else matched.title)
    names = _names(titles[0].label if titles else "", nodes, bool(screen.layer), rng)
    return replace(matched, screen=replace(screen, elements=nodes, names=names))


def _names(title: str, nodes: list[Element], in_layer: bool, rng: random.Random) -> list[str]:
    """A dialog is called by its title, and a page by its title and its site."""
    if not title or rng.random() < 0.6:
        return []
    site = rng.choice([node.label for node in nodes[:4] if node.label] or [title])
    return [title if in_layer else rng.choice([title, site, f"{title} {rng.choice('-|–·')} {site}"])]


def targets(matched: Matched, items: list[Element]) -> dict[str, NDArray[Any]]:
    """A row for each item. The title and the action are each the set of items that would be right."""
    index = {item.ref or item.label: at for at, item in enumerate(items) if at}

    def where(refs: list[str]) -> list[int]:
        return [index[ref] for ref in refs if ref in index]

    def pointer(refs: list[str] | None, twins: bool) -> NDArray[np.bool_]:
        right = np.zeros(len(items), bool)
        if refs == []:
            right[0] = True
        elif found := where(refs or []):
            text = " ".join(items[at].label for at in found)
            right[found] = True
            right |= [twins and item.role in _TITLES and item.label == text for item in items]
        return right

    message, choice = np.zeros(len(items), np.int64), np.zeros(len(items), np.float32)
    passage = np.zeros(len(items), np.int64)
    passage[where(matched.title or [])] = 1
    for number, (kind, refs) in enumerate(matched.messages, 2):
        message[where(refs)], passage[where(refs)] = CLASSES["message"].index(kind), number
    choice[where(matched.choices)] = 1
    continues = [
        UNKNOWN if before == NONE or not (passage[at] or passage[before]) else passage[at] == passage[before]
        for at, before in enumerate(features.predecessors(items))
    ]
    return {
        "kind": np.full(len(items), CLASSES["kind"].index(matched.kind) if matched.kind else UNKNOWN),
        "title": pointer(matched.title, twins=True),
        "action": pointer(matched.action, twins=False),
        "message": message,
        "choice": choice,
        "continues": np.array(continues, np.float32),
    }


_TITLES = (Role.HEADING, Role.WINDOW, Role.DIALOG)
