"""Which nodes say something of their own, and in what order a person reads them."""

import re
from collections import defaultdict

from screentell.screens.hierarchy.scene import Scene
from screentell.screens.screen import CONTAINERS, CONTROLS, INPUTS, TOGGLES, Role
from screentell.vision import rects
from screentell.vision.rects import Rect

_WORTH_NO_LABEL = INPUTS | {Role.BUTTON, Role.LINK, Role.IMAGE, Role.ICON, Role.PROGRESS, Role.CANVAS}
_NAMED_BY_CONTENT = TOGGLES | {Role.BUTTON, Role.LINK, Role.TAB, Role.MENU_ITEM, Role.HEADING}
# A control or a row with more nodes than this in it is a card or a page. It also keeps the time linear.
_SMALL_SUBTREE = 24
_MOST_KEYS = 300
_MOST_LABEL_PARTS = 3
_LONGEST_CAPTION = 32
# What some toggles give in place of a name.
_ONLY_STATE = re.compile(r"(?:(?:checkbox|radio|switch|toggle)[-_ ]?)?(?:on|off)", re.IGNORECASE)


def name_controls(scene: Scene) -> None:
    """Give a control with no name the text inside it, and a toggle the text of its row."""
    nodes = scene.nodes

    def texts(within: range) -> list[str]:
        return [nodes[i].label for i in within if nodes[i].drawn and nodes[i].label and scene.shown(i)]

    for index, node in enumerate(nodes):
        if node.role == Role.FIELD and scene.tree.phone and (node.named_by_id or not node.label):
            node.label = _caption(scene, index) or node.label
        # A radio button may really be called "Off".
        is_switch = node.role in TOGGLES and (node.role != Role.RADIO or len(node.label) > len("off"))
        if is_switch and scene.tree.phone and _ONLY_STATE.fullmatch(node.label):
            node.label, node.drawn = "", False
        if node.label or node.role not in _NAMED_BY_CONTENT or len(inner := scene.below(index)) > _SMALL_SUBTREE:
            continue
        parts = list(dict.fromkeys(texts(inner)))
        if 0 < len(parts) <= _MOST_LABEL_PARTS and not any(nodes[i].role in (Role.FIELD, Role.SELECT) for i in inner):
            node.label, node.drawn = " ".join(parts), True
        row = node.parent
        while node.role in TOGGLES and not node.label and row >= 0 and len(scene.below(row)) <= _SMALL_SUBTREE:
            if sum(nodes[i].role in INPUTS for i in scene.below(row)) > 1:
                break
            if len(parts := texts(scene.below(row))) > _MOST_LABEL_PARTS:
                break
            node.label, row = next(iter(parts), ""), nodes[row].parent


def _caption(scene: Scene, index: int) -> str:
    """The one text that shares a row or a small group with a field, and lies before it."""
    nodes, row, field = scene.nodes, scene.nodes[index].parent, scene.boxes[index]
    while field and row >= 0 and len(scene.below(row)) <= _SMALL_SUBTREE:
        others = [i for i in scene.below(row) if i != index and scene.shown(i)]
        others = [i for i in others if nodes[i].drawn or nodes[i].role in INPUTS]
        if others:
            text, box = nodes[others[0]], scene.boxes[others[0]]
            is_before = box and box[0] < field[2] and field[1] - rects.size(field)[1] < box[3] <= field[3]
            is_caption = text.role == Role.TEXT and not text.clickable and len(text.label) <= _LONGEST_CAPTION
            return text.label if len(others) == 1 and others[0] < index and is_before and is_caption else ""
        row = nodes[row].parent
    return ""


def speakers(scene: Scene, members: range) -> list[int]:
    """The nodes that say something of their own, and not only what their parent or children say."""
    nodes, kept = scene.nodes, []
    repeated: set[int] = set()
    speaks_below: set[int] = set()
    for index in reversed(members):
        node, shown = nodes[index], scene.shown(index)
        speaks = shown and bool(node.label) and node.role not in (Role.WINDOW, Role.DOCUMENT)
        if speaks or index in speaks_below:
            speaks_below.add(node.parent)
        if not shown:
            continue
        if node.role in CONTAINERS or node.role in (Role.LIST_ITEM, Role.TEXT, Role.ALERT):
            if speaks and index not in speaks_below and node.role not in CONTAINERS - {Role.GROUP}:
                kept.append(index)
        elif node.role == Role.KEYBOARD:
            # Its keys and suggestions are not the screen's own.
            kept.append(index)
            repeated.update(scene.below(index)[:_MOST_KEYS])
        elif speaks or (node.role in _WORTH_NO_LABEL and (node.role in INPUTS or index not in speaks_below)):
            kept.append(index)
            if speaks:
                repeated.update(i for i in scene.below(index)[:_SMALL_SUBTREE] if _repeats(scene, i, index))
    return [index for index in reversed(kept) if index not in repeated]


def _repeats(scene: Scene, index: int, above: int) -> bool:
    inner, outer = scene.nodes[index], scene.nodes[above]
    label = inner.label.strip()
    if inner.role in CONTROLS:
        # A control within another is one of its own, unless it has no other name and no other state.
        is_part = outer.role in CONTROLS and label in ("", outer.label.strip())
        return is_part and (inner.role not in INPUTS or outer.role in TOGGLES)
    return label in outer.label[:400]


def in_reading_order(scene: Scene, indices: list[int]) -> list[int]:
    """Siblings by row and then from the left, each with all that is in it, as screen readers go."""
    # A web page's own order is its reading order, while toolkits list their widgets in the order of drawing.
    if scene.tree.web or not scene.window:
        return indices
    wanted = set(indices)
    extents: dict[int, Rect | None] = {index: scene.boxes[index] for index in indices}
    children: defaultdict[int, list[int]] = defaultdict(list)
    for index in reversed(range(len(scene.nodes))):
        if index in extents:
            parent = scene.nodes[index].parent
            children[parent].append(index)
            boxes = [box for box in (extents.get(parent), extents[index]) if box]
            extents[parent] = rects.union(boxes) if boxes else None
    ordered, stack = [], [-1]
    while stack:
        index = stack.pop()
        ordered += [index] if index in wanted else []
        stack += reversed(_by_rows(children[index][::-1], extents))
    return ordered


def _by_rows(siblings: list[int], extents: dict[int, Rect | None]) -> list[int]:
    if len(siblings) <= 1:
        return siblings
    placed = [(box, index) for index in siblings if (box := extents[index])]
    rows: list[list[tuple[Rect, int]]] = []
    for box, index in sorted(placed, key=lambda pair: pair[0][1]):
        first = rows[-1][0][0] if rows else None
        beside = first and min(box[3], first[3]) - box[1] > 0.5 * min(rects.size(box)[1], rects.size(first)[1])
        # What floats over a sibling, such as an action button, is read after it.
        if not first or not beside or rects.inside(box, first) > 0.5:
            rows.append([])
        rows[-1].append((box, index))
    ordered = [index for row in rows for _, index in sorted(row, key=lambda pair: pair[0][0])]
    return ordered + [index for index in siblings if not extents[index]]
