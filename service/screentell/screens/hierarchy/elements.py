"""Turns the nodes that are in sight into elements."""

from itertools import accumulate

from screentell.privacy.screens import LONGEST_READ
from screentell.schema.summary import State
from screentell.schema.text import one_line
from screentell.screens.hierarchy.scene import Scene
from screentell.screens.hierarchy.sentences import Part, joined
from screentell.screens.hierarchy.tree import Node
from screentell.screens.screen import CONTROLS, INPUTS, Element, Role
from screentell.vision import rects

# Dozens of screenfuls. The rest of a longer page is far below the fold.
MOST_ELEMENTS = 5000
# Some apps make a whole page a live region. A message has few lines.
_MOST_ALERT_LINES = 6
_PLAIN = frozenset({Role.GROUP, Role.TEXT, Role.LIST_ITEM, Role.ALERT})
_LONGEST_BUTTON = 24
_LONGEST_REF = 200
# How far up to look for the row or button that a text belongs to.
_NEAR = 3


def elements(scene: Scene, indices: list[int], *, in_layer: bool) -> list[Part]:
    found: list[Part] = []
    for index, element in joined(scene, _each(scene, indices, in_layer)):
        _append(found, index, element)
        if error := one_line(scene.nodes[index].error[:LONGEST_READ]):
            alert = Element(Role.ALERT, error, element.box, aside=element.aside, position=element.position)
            found.append((index, alert))
    return found


def _each(scene: Scene, indices: list[int], in_layer: bool) -> list[Part]:
    nodes, count = scene.nodes, len(scene.nodes)
    in_alert = _in_alert(scene, indices)
    found: list[Part] = []
    for index in indices[:MOST_ELEMENTS]:
        node, lineage = nodes[index], _lineage(nodes, index)
        label = one_line(node.label[:LONGEST_READ])
        if node.role in _PLAIN and not label:
            continue
        role = Role.ALERT if in_alert[index] and _is_text(node) else _role(lineage, label, scene.tree.phone)
        # Text is acted on through the row or button that it is in.
        owners = (above for above in lineage if above.clickable or above.role == Role.LIST_ITEM)
        owner = next(owners, node) if node.role in _PLAIN else node
        ref = node.ref or owner.ref
        element = Element(
            role,
            label,
            scene.boxes[index],
            clickable=role in CONTROLS or any(above.clickable for above in lineage),
            states=node.states | (owner.states - {State.FOCUSED}),
            ref=one_line(ref) if 0 < len(ref) <= _LONGEST_REF else None,
            drawn=node.drawn,
            aside=scene.aside[index] and not in_layer,
            leads=node.leads or (role == Role.TAB and State.SELECTED in node.states and scene.in_main[index]),
            position=(index / count, (scene.ends[index] - 1 - node.depth) / count, node.depth),
        )
        found.append((index, element))
    return found


def _lineage(nodes: list[Node], index: int) -> list[Node]:
    lineage = [nodes[index]]
    while len(lineage) < _NEAR and lineage[-1].parent >= 0:
        lineage.append(nodes[lineage[-1].parent])
    return lineage


def _in_alert(scene: Scene, indices: list[int]) -> list[bool]:
    worded = {index for index in indices if _is_text(scene.nodes[index])}
    lines = [0, *accumulate(index in worded for index in range(len(scene.nodes)))]
    within: list[bool] = []
    for index, node in enumerate(scene.nodes):
        starts = node.role == Role.ALERT and lines[scene.ends[index]] - lines[index] <= _MOST_ALERT_LINES
        within.append(starts or (node.parent >= 0 and within[node.parent] and node.role != Role.DIALOG))
    return within


def _is_text(node: Node) -> bool:
    is_button = node.role == Role.GROUP and node.clickable
    return (node.role in _PLAIN or node.role == Role.HEADING) and not is_button


def _role(lineage: list[Node], label: str, phone: bool) -> Role:
    node = lineage[0]
    if node.role == Role.GROUP and node.clickable and len(label) <= _LONGEST_BUTTON:
        return Role.BUTTON
    if node.role not in (Role.GROUP, Role.TEXT, Role.ALERT):
        return node.role
    in_bar = phone and any(above.role == Role.TOOLBAR for above in lineage)
    return Role.HEADING if in_bar and node.drawn and not any(above.clickable for above in lineage[:2]) else Role.TEXT


def _append(found: list[Part], index: int, element: Element) -> None:
    """A control and its caption under the same name are one element, and so is a text said twice in one place."""
    last = found[-1][1] if found else None
    # The groups of a card number may well be alike.
    if (
        not last
        or not element.label
        or last.label != element.label
        or (element.label.isdigit() and last.role == element.role)
    ):
        found.append((index, element))
    elif last.role == Role.TEXT and element.role in INPUTS:
        found[-1] = index, element
    elif element.role != Role.TEXT or (last.role not in INPUTS and _apart(last, element)):
        found.append((index, element))


def _apart(one: Element, other: Element) -> bool:
    return bool(one.box and other.box and not rects.area(rects.clip(one.box, other.box)))
