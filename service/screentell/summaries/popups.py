"""Finds a menu that neither screen's reading called one, as most drop-downs are, by comparing the two."""

from collections.abc import Sequence

from screentell.privacy.masks import MASK
from screentell.schema.summary import State
from screentell.screens.screen import CONTROLS, INPUTS, Role
from screentell.summaries.matching import Item
from screentell.vision import rects
from screentell.vision.rects import Rect

_CHOICES = (Role.LINK, Role.BUTTON, Role.MENU_ITEM)
_LONGEST_CHOICE = 40
_MOST_CHOICES = 40
# Shares: of what stayed, that did not move; of what came, that is in the menu; of what left, that lies under it.
_STILL = 0.8
_IN_MENU = 0.6
_COVERED = 0.7
_MISREAD = 1
# In heights of a line: how far a menu's rows may be out of line or apart, and how far it reaches beyond its words.
_RAGGED = 1.5
_APART = 3
_MARGIN = 2


def is_menu(shown: Sequence[Item], covered: Sequence[Item], screen: Sequence[Item], *, noisy: bool) -> bool:
    """Whether `shown`, which only `screen` has, is a menu over it. `covered` is what only the other screen has."""
    shown = [item for item in shown if item.is_worded or MASK in item.element.label]
    stayed = [item for item in screen if item.partner and item.certain]
    if not 0 < len(shown) <= _MOST_CHOICES or sum(not item.moved for item in stayed) <= _STILL * len(stayed):
        return False
    opened = any(_was_expanded(item) for item in screen)
    if opened and not covered and all(item.element.role in _CHOICES for item in shown):
        return True

    column = _longest_column(shown)
    if len(column) < 2 or len(column) < _IN_MENU * len(shown):
        return False
    left, top, right, bottom = area = rects.union(column)
    line = min(rects.size(box)[1] for box in column)
    reach = (left - _MARGIN * line, top - _MARGIN * line, right + _MARGIN * line, bottom + _MARGIN * line)
    gone = [item.element.box for item in covered if item.element.box and item.is_worded]
    under = [box for box in gone if rects.inside(box, reach) > 0]
    if len(under) + _MISREAD < _COVERED * len(gone) or _same_slots(under, column, line):
        return False
    if not noisy:
        # A tree still lists what a menu lies on.
        return any(item.element.box and rects.inside(item.element.box, area) > 0 for item in stayed)
    above = (left, top - _APART * line, right, top)
    buttons = [item.element.box for item in stayed if item.element.role in CONTROLS - INPUTS]
    return bool(under) or any(box and rects.inside(box, above) > 0 for box in buttons)


def _was_expanded(item: Item) -> bool:
    return bool(item.partner and State.EXPANDED in set(item.element.states) - set(item.partner.element.states))


def _longest_column(items: Sequence[Item]) -> list[Rect]:
    """The boxes of short labels that stand close under one another."""
    choices = [item.element for item in items if item.element.role != Role.HEADING]
    boxes = [choice.box for choice in choices if choice.box and len(choice.label) <= _LONGEST_CHOICE]
    columns: list[list[Rect]] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        line = rects.size(box)[1]
        for column in columns:
            last = column[-1]
            if abs(box[0] - last[0]) <= _RAGGED * line and -line / 2 < box[1] - last[3] <= _APART * line:
                column.append(box)
                break
        else:
            columns.append([box])
    return max(columns, key=len, default=[])


def _same_slots(gone: Sequence[Rect], column: Sequence[Rect], line: float) -> bool:
    """Whether the column only took the places of other words, as a list's rows do when it is sorted."""
    taken = sum(any(max(abs(old[0] - new[0]), abs(old[1] - new[1])) < line / 3 for old in gone) for new in column)
    return taken > max(len(column), len(gone)) / 2
