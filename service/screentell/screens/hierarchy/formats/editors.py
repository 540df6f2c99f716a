"""Code editors that draw their text as plain elements, beside a hidden field that takes the keys."""

import re

from screentell.schema.summary import State
from screentell.screens.hierarchy.tree import Node, subtree_end
from screentell.screens.screen import Role
from screentell.vision import rects

# What Ace and Monaco call that field.
_ACE = re.compile(r"Cursor at row \d")
_MONACO = re.compile(r"Editor content|The editor is not accessible")
# In CSS pixels. The field follows the caret. It is no wider than a letter, but in CodeMirror 5 it has a set width.
_WIDEST_CARET = 12
_CODEMIRROR_WIDTHS = (1000, 1006)
_TALLEST_LINE = 30
_SLACK = 4
# An editor has only a few parts, which keeps the time linear.
_MOST_PARTS = 12


def fold(nodes: list[Node], siblings: list[int]) -> None:
    """Make the text of each editor among `siblings` the value of its field, and its extent that field's box."""
    for place, index in enumerate(siblings):
        field = nodes[index]
        if field.role != Role.FIELD or not (_ACE.search(field.label) or _MONACO.match(field.label) or _is_caret(field)):
            continue
        if field.box:
            parts = _around(nodes, field, siblings[max(0, place - _MOST_PARTS) : place + _MOST_PARTS])
        else:
            parts = _after(nodes, siblings, place) if _ACE.search(field.label) else []
        _take(nodes, field, parts)


def _is_caret(field: Node) -> bool:
    if not field.box:
        return False
    width, height = rects.size(field.box)
    is_codemirror = not field.label and _CODEMIRROR_WIDTHS[0] <= width <= _CODEMIRROR_WIDTHS[1]
    return height <= _TALLEST_LINE and (width <= _WIDEST_CARET or is_codemirror)


def _is_plain(node: Node) -> bool:
    return not node.hidden and (node.role == Role.GROUP or (node.role == Role.TEXT and node.inline))


def _around(nodes: list[Node], field: Node, siblings: list[int]) -> list[int]:
    """The text that the caret is in, and the gutter beside it."""
    assert field.box
    x, y = field.box[:2]
    boxes = {index: box for index in siblings if _is_plain(nodes[index]) and (box := nodes[index].box)}
    if _ACE.search(field.label) or _MONACO.match(field.label):
        # Their caret may be scrolled out of sight.
        return list(boxes)
    level = {index: box for index, box in boxes.items() if box[1] - _SLACK <= y < box[3]}
    return list(level) if any(box[0] - _SLACK <= x < box[2] for box in level.values()) else []


def _after(nodes: list[Node], siblings: list[int], place: int) -> list[int]:
    end = place + 1
    while end < len(siblings) and _is_plain(nodes[siblings[end]]):
        end += 1
    return siblings[place + 1 : end]


def _take(nodes: list[Node], field: Node, parts: list[int]) -> None:
    boxes = [box for index in parts if (box := nodes[index].box)]
    if boxes and (outer := nodes[field.parent].box):
        field.box = rects.clip(rects.union(boxes), outer)
    lines = []
    for part in parts:
        for node in nodes[part : subtree_end(nodes, part)]:
            # Line numbers are not part of the text.
            lines += [node.label] if node.label and not node.label.isdigit() and not node.hidden else []
            node.label, node.box, node.hidden = "", None, True
    if lines:
        field.value = "\n".join(lines)
        field.states |= {State.FILLED}
