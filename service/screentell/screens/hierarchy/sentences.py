"""Puts together the sentences that a web page's tree cuts at each link or stressed word."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from screentell.privacy.neighbors import labeled_secrets
from screentell.privacy.screens import LONGEST_READ
from screentell.screens.hierarchy.scene import Scene
from screentell.screens.screen import Element, Role
from screentell.vision import rects

_PROSE = frozenset({Role.TEXT, Role.LIST_ITEM, Role.ALERT})
# In CSS pixels. A plain element no taller than this is a line of text.
_ONE_LINE = 48
# The trees keep no spaces between the parts, so the punctuation has to tell where there were none.
_QUOTE = "[\"'“”„‘’«»]"
_OPENS = re.compile(rf"(?:[(\[¿¡]|(?:^|[\s(\[]){_QUOTE})$")
_CLOSES = re.compile(rf"[.,;:!?)\]%…](?!\w)|{_QUOTE}(?:s\b|(?!\w))")
_ENDS = (".", "!", "?", "。", "！", "？")

# A node's index, and the element that was made of it.
Part = tuple[int, Element]


def joined(scene: Scene, parts: list[Part]) -> Iterator[Part]:
    """`parts`, with each sentence as one element, and its links after it."""
    for block, group in groupby(parts, lambda part: _block(scene, part[0])):
        run = list(group)
        end = len(run)
        # Such as the "Undo" after a message.
        while end > 1 and run[end - 1][1].role == Role.LINK:
            end -= 1
        end = end if run[end - 1][1].label.endswith(_ENDS) else len(run)
        if block is not None and _is_sentence(scene, run[:end]):
            yield _sentence(run[:end])
            run = [part for part in run if part[1].role == Role.LINK]
        yield from run


def _block(scene: Scene, index: int) -> int | None:
    """The paragraph, list item or alert that a node is an inline part of."""
    nodes = scene.nodes
    if not nodes[index].inline:
        return None
    while index >= 0 and nodes[index].inline:
        index = nodes[index].parent
    if index < 0:
        return None
    block = nodes[index]
    is_line = block.box and rects.size(block.box)[1] <= _ONE_LINE
    is_alerts = block.parent >= 0 and nodes[block.parent].role == Role.ALERT
    return index if block.role in _PROSE or (block.role == Role.GROUP and (is_line or is_alerts)) else None


def _is_sentence(scene: Scene, run: list[Part]) -> bool:
    has_words = any(e.role != Role.LINK and any(map(str.isalpha, e.label)) for _, e in run)
    if len(run) < 2 or not has_words:
        return False
    # Some tools leave out the blocks round texts, so two bare texts in a row may be two lines.
    parents = [None if e.role == Role.LINK or scene.nodes[i].stressed else scene.nodes[i].parent for i, e in run]
    if any(one is not None and one == other for one, other in pairwise(parents)):
        return False
    # A secret that is known only by its label has to stay apart from it to be masked.
    items = [(str(e.role), e.label, e.box) for _, e in run]
    return not labeled_secrets(items)


def _sentence(run: list[Part]) -> Part:
    label = ""
    for _, element in run:
        if len(label) < LONGEST_READ:
            label += " " * _is_spaced(label, element.label) + element.label
    index, first = next(part for part in run if part[1].role != Role.LINK)
    boxes = [element.box for _, element in run if element.box]
    return index, replace(first, label=label[:LONGEST_READ], box=rects.union(boxes) if boxes else None)


def _is_spaced(before: str, after: str) -> bool:
    if not before or not after or _OPENS.search(before[-2:]) or _CLOSES.match(after):
        return False
    # Chinese and Japanese have no spaces, but Korean has.
    return not all(unicodedata.east_asian_width(c) in "WF" and not "가" <= c <= "힣" for c in (before[-1], after[0]))
