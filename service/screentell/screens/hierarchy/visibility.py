"""What a sighted person would see of a tree: on screen, uncovered, and in the top layer."""

from dataclasses import dataclass, field

from screentell.screens.hierarchy import content, fields, layers, tappable
from screentell.screens.hierarchy.elements import elements
from screentell.screens.hierarchy.scene import Scene
from screentell.screens.hierarchy.tree import Tree
from screentell.screens.screen import Element, Role
from screentell.vision import rects
from screentell.vision.rects import Rect


@dataclass(repr=False)
class Visible:
    """In the tree's own units. Nothing is masked yet."""

    elements: list[Element]
    # What the fields hold. It is kept only so that it can be struck out wherever else it turns up.
    values: list[str]
    # The window, and the part of it that the elements come from.
    window: Rect | None = None
    focus: Rect | None = None
    layer: Role | None = None
    # The names of the layer, page and window, innermost first.
    names: list[str] = field(default_factory=list)
    # Every field, covered or not, since OCR must stay out of them all.
    fields: list[Rect] = field(default_factory=list)
    # All the tree's text, in sight or not and with fields' values. It is only for looking up what OCR reads.
    text: str = ""


def visible(tree: Tree) -> Visible:
    if not tree.nodes:
        return Visible([], [])
    scene, nodes = Scene(tree), tree.nodes
    text = "".join(f"{node.label}{node.value}{node.hint}" for node in nodes)
    values = fields.seal(scene)
    content.name_controls(scene)

    top = layers.top_layer(scene)
    layer = Role.DIALOG if layers.is_popup(scene) else None
    if top is not None and nodes[top].role != Role.WINDOW:
        layer = nodes[top].role
    members = range(len(nodes)) if top is None else range(top, scene.ends[top])
    indices = content.in_reading_order(scene, scene.uncovered(content.speakers(scene, members)))
    parts = elements(scene, indices, in_layer=bool(layer))
    found = [element for _, element in parts]
    only_text = all(element.role in (Role.TEXT, Role.IMAGE) for element in found)
    if layer and top is None and only_text and any(node.role == Role.LIST for node in nodes):
        layer = Role.MENU
    if tree.phone:
        tappable.give_roles(scene, parts, values, in_menu=layer == Role.MENU)

    named = [] if top is None else [nodes[top]]
    if not layer:
        named += [nodes[i] for i in members if nodes[i].role in (Role.DOCUMENT, Role.WINDOW) and scene.shown(i)][:9]
        named.sort(key=lambda node: node.role != Role.DOCUMENT)
    names = [name for name in [*(node.label for node in named), *tree.names] if name]
    boxes = [node.box for node in nodes if node.role == Role.FIELD and node.box and rects.area(node.box)]
    # A menu's own box may be only that of its name in the menu bar.
    items = [element.box for element in found if element.box] if layer == Role.MENU else []
    focus = rects.union(items) if items else (top is not None and scene.boxes[top]) or scene.window
    return Visible(found, values, scene.window, focus, layer, names, boxes, text)
