"""Phone apps build most of their buttons, tabs and menus out of plain text. This gives such text its role."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from screentell.privacy.neighbors import labeled_secrets
from screentell.privacy.shapes import is_odd
from screentell.privacy.values import Values
from screentell.schema.summary import State
from screentell.screens.hierarchy.scene import Scene
from screentell.screens.hierarchy.sentences import Part
from screentell.screens.screen import Role

_LONGEST_NAME = 32
# How far up to look for what is tapped.
_NEAR = 4


def give_roles(scene: Scene, parts: list[Part], values: Iterable[str], *, in_menu: bool) -> None:
    tabs = _tabs(scene)
    owners = [_owner(scene, index, tabs) for index, _ in parts]
    # A badge's count does not make a tab a card.
    worded = Counter(owner for owner, (_, e) in zip(owners, parts, strict=True) if any(map(str.isalpha, e.label)))
    # Less is masked in a control's name, so what may be a secret or a field's value stays text.
    secrets = labeled_secrets([(element.role, element.label, element.box) for _, element in parts])
    typed = Values(values)
    for place, (owner, (index, element)) in enumerate(zip(owners, parts, strict=True)):
        if element.role not in (Role.TEXT, Role.BUTTON) or not _is_name(element.label):
            continue
        if place in secrets or any(typed.find(element.label)) or typed.resembles(element.label):
            continue
        if owner in tabs and worded[owner] == 1:
            element.role = Role.TAB
            element.states |= scene.nodes[owner].states & {State.SELECTED}
        elif element.role == Role.TEXT and owner is not None and (owner == index or worded[owner] == 1):
            element.role = Role.MENU_ITEM if in_menu else Role.BUTTON
        elif element.role == Role.TEXT and in_menu and _is_row(scene, index):
            element.role = Role.MENU_ITEM
        else:
            continue
        element.clickable = True


def _is_name(label: str) -> bool:
    is_short = len(label) <= _LONGEST_NAME and any(map(str.isalpha, label))
    return is_short and not any(map(is_odd, label.split()))


def _owner(scene: Scene, index: int, tabs: set[int]) -> int | None:
    """What a tap on the node goes to."""
    for _ in range(_NEAR):
        if index < 0 or scene.nodes[index].role in (Role.LIST, Role.DIALOG, Role.DOCUMENT):
            break
        if index in tabs or scene.nodes[index].clickable:
            return index
        index = scene.nodes[index].parent
    return None


def _is_row(scene: Scene, index: int) -> bool:
    """A popup's list takes the taps itself, so its rows are not said to be clickable."""
    for _ in range(_NEAR + 1):
        if (index := scene.nodes[index].parent) < 0:
            break
        if scene.nodes[index].role == Role.LIST:
            return True
    return False


def _tabs(scene: Scene) -> set[int]:
    """Siblings side by side, of which one is selected and the others can be tapped."""
    children: defaultdict[int, list[int]] = defaultdict(list)
    for index, node in enumerate(scene.nodes):
        if scene.shown(index) and (node.clickable or State.SELECTED in node.states):
            children[node.parent].append(index)
    tabs: set[int] = set()
    for row in children.values():
        levels = {box and (box[1], box[3]) for box in (scene.boxes[index] for index in row)}
        if len(row) > 1 and len(levels) == 1 and sum(State.SELECTED in scene.nodes[i].states for i in row) == 1:
            tabs.update(row)
    return tabs
