"""Takes what was typed out of a tree."""

from screentell.privacy.labels import is_form_wording
from screentell.schema.summary import State
from screentell.screens.hierarchy.scene import Scene
from screentell.screens.screen import CONTROLS, Role


def seal(scene: Scene) -> list[str]:
    """Take every value out of the tree, with the copies that a field's parents and children hold."""
    nodes, values, sealed_to = scene.nodes, [], 0
    cleared: set[int] = set()
    for index, node in enumerate(nodes):
        if index < sealed_to:
            # The text in a field is its value, unless it is plainly the hint.
            if node.role not in CONTROLS and not is_form_wording(node.label):
                values.append(node.label)
            values.append(node.value)
            node.hidden = True
            continue
        if node.role == Role.SELECT and State.EXPANDED not in node.states:
            # Its options are not on show, and an editable one holds a field.
            for inner in nodes[index + 1 : scene.ends[index]]:
                inner.hidden |= inner.role not in (Role.FIELD, Role.MENU, Role.MENU_ITEM)
        if node.role not in (Role.FIELD, Role.SELECT):
            continue
        values.append(node.value)
        if node.label.strip() == node.value.strip() and not is_form_wording(node.label):
            node.label = ""
        if node.role == Role.FIELD:
            sealed_to = scene.ends[index]
            hints = (inner.label for inner in nodes[index + 1 : sealed_to] if not inner.drawn or node.value)
            node.label = node.label or next(filter(_is_hint, hints), "")
        parent = node.parent
        while parent >= 0 and parent not in cleared:
            cleared.add(parent)
            if nodes[parent].role not in (Role.DIALOG, Role.WINDOW, Role.DOCUMENT):
                nodes[parent].label = ""
            parent = nodes[parent].parent
    return values


def _is_hint(text: str) -> bool:
    # A password's dots have no words at all.
    return any(map(str.isalpha, text)) and is_form_wording(text)
